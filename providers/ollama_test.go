package providers_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers"
)

func fakeOllama(t *testing.T, answer string) (*fake, providers.Config) {
	t.Helper()
	server := serve(t, ollamaRules("qwen3.5:9b", "text:1b"), always(ok(answer)))
	return server, providers.Config{Provider: "ollama", Model: "qwen3.5:9b", BaseURL: server.URL}
}

func TestOllamaIsAskedByItsOwnAPI(t *testing.T) {
	for _, path := range []string{"", "/v1/", "/api/chat"} {
		server, cfg := fakeOllama(t, ollamaAnswer)
		cfg.BaseURL += path
		got := ask(t, connect(t, cfg), planRequest())
		if want := (providers.Reply{Text: "hello", Stop: providers.Finished, Usage: providers.Usage{Input: 1000, Output: 50}}); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		server.last().want(t, map[string]any{
			"options.num_ctx": 16384, "options.num_predict": 2048, "options.temperature": 0,
			"stream": false, "truncate": false, "shift": false, "think": false, "messages.0.role": "system",
		})
		wantSchemaOrder(t, server.last())
	}
}

func TestOllamaContextIsWhatWasAskedIfTheModelHasIt(t *testing.T) {
	for asked, want := range map[int]int{4096: 4096, 16384: 16384, 100000: 32768} {
		server, cfg := fakeOllama(t, ollamaAnswer)
		cfg.ContextTokens = asked
		client := connect(t, cfg)
		ask(t, client, planRequest())
		server.last().want(t, map[string]any{"options.num_ctx": want})
		if got := client.Traits().ContextTokens; got != want {
			t.Errorf("asked for %d: the traits say %d, want %d", asked, got, want)
		}
	}
}

func TestAFullContextIsWarnedOfOnce(t *testing.T) {
	var heard notices
	_, cfg := fakeOllama(t, ollamaAnswer)
	cfg.ContextTokens, cfg.Notify = 4096, heard.add
	client := connect(t, cfg)
	ask(t, client, planRequest())
	heard.want(t)
	for range 2 {
		ask(t, client, providers.Request{Prompt: strings.Repeat("word", 9000)})
	}
	heard.want(t, "about 9000 tokens")
}

func TestShapesOfAnOllamaReply(t *testing.T) {
	for answer, want := range map[string]providers.Reply{
		`{"message":{"content":"","thinking":"mark 9"},"done":true,"done_reason":"stop"}`: {Thinking: "mark 9", Stop: providers.Finished},
		`{"message":{"thinking":"Perhaps"},"done":true,"done_reason":"length"}`:           {Thinking: "Perhaps", Stop: providers.CutOff},
		`{"message":{"content":"0000"},"done":false}`:                                     {Text: "0000", Stop: providers.CutOff},
		`{"message":{"content":"a"}}` + "\n" + `{"message":{"content":"b"},"done":true}`:  {Text: "ab", Stop: providers.Finished},
		`{"message":{"tool_calls":[{"function":{"name":"computer","arguments":{"x":1}}}]},"done":true}`: {
			ToolCalls: []providers.ToolCall{{Name: "computer", Arguments: `{"x":1}`}}, Stop: providers.Finished,
		},
	} {
		_, cfg := fakeOllama(t, answer)
		got := ask(t, connect(t, cfg), planRequest())
		got.Usage = providers.Usage{}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", answer, got, want)
		}
	}
}

func TestAnUnfitOllamaModelIsRefusedBeforeAnyStep(t *testing.T) {
	for _, provider := range []string{"ollama", "openai"} {
		_, cfg := fakeOllama(t, ollamaAnswer)
		cfg.Provider, cfg.Model = provider, "text:1b"
		_, err := providers.New(t.Context(), cfg)
		wantFault(t, err, fault.Provider, "text-only", "--model")
		cfg.Model = "nope:1b"
		_, err = providers.New(t.Context(), cfg)
		wantFault(t, err, fault.Provider, `no model "nope:1b"`, "ollama pull nope:1b")
	}
}

func TestOllamaBehindV1HasASmallContext(t *testing.T) {
	var heard notices
	server, cfg := fakeOllama(t, chatAnswer)
	cfg.Provider, cfg.Notify = "openai", heard.add
	client := connect(t, cfg)
	ask(t, client, planRequest())
	server.last().want(t, map[string]any{"max_tokens": 2048, "temperature": 0})
	heard.want(t, "--provider ollama")
	if got := client.Traits().ContextTokens; got != 4096 {
		t.Errorf("the traits say a context of %d", got)
	}
}

func TestAStoppedOllamaSaysHowToStartOne(t *testing.T) {
	url := closedURL(t)
	_, err := providers.New(t.Context(), providers.Config{Provider: "ollama", Model: "m", BaseURL: url})
	wantFault(t, err, fault.Provider, "cannot reach", url+"/api/show", "OLLAMA_HOST", "install Ollama")
}

func TestListenEverywhereMeansLoopbackAndSkipsTheProxy(t *testing.T) {
	server, _ := fakeOllama(t, ollamaAnswer)
	cfg, err := resolve(t, providers.Config{}, vars{"OLLAMA_HOST": strings.Replace(server.URL, "http://127.0.0.1", "0.0.0.0", 1)})
	if err != nil {
		t.Fatal(err)
	}
	ask(t, connect(t, cfg), planRequest())
}
