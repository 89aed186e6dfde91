package providers_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers"
)

const chatPath = "/v1/chat/completions"

// compatible starts a server with nothing but a chat endpoint, which answers
// unless one of the rules does.
func compatible(t *testing.T, rules ...rule) (*fake, providers.Config) {
	t.Helper()
	server := serve(t, append(append([]rule{only(chatPath), chatRules}, rules...), always(ok(chatAnswer)))...)
	return server, providers.Config{Provider: "openai", Model: "my-alias", BaseURL: server.URL + "/v1", APIKey: testKey}
}

func TestEachDialectIsAcceptedAtTheFirstTry(t *testing.T) {
	const detail = "messages.1.content.0.image_url.detail"
	for _, tc := range []struct {
		provider, model string
		rules           rule
		sent            map[string]any
	}{
		{"openai", "gpt-6.1-terra", openAIRules, map[string]any{"max_completion_tokens": 2048, "reasoning_effort": "low", detail: "original", "response_format.json_schema.strict": true}},
		{"openai", "gpt-6-luna", openAIRules, map[string]any{"temperature": nil}},
		{"openai", "o3", openAIRules, map[string]any{detail: nil}},
		{"openai", "gpt-4.1", openAIRules, map[string]any{"temperature": 0}},
		{"openai", "Qwen/Qwen3-VL-8B-Instruct", always(nil), map[string]any{"max_tokens": 2048, "max_completion_tokens": nil, "temperature": 0, "reasoning_effort": nil}},
		{"qwen", "qwen3.7-plus", qwenRules, map[string]any{"response_format.type": "json_object", "temperature": 0, "max_tokens": 2048}},
		{"kimi", "kimi-k2.6", kimiRules, map[string]any{"thinking.type": "disabled", "max_completion_tokens": 2048, "response_format.type": "json_object"}},
		{"kimi", "kimi-k3", kimiRules, map[string]any{"reasoning_effort": "low"}},
	} {
		t.Run(tc.model, func(t *testing.T) {
			server, cfg := compatible(t, bearer, tc.rules)
			cfg.Provider, cfg.Model, cfg.Temperature = tc.provider, tc.model, new(0.0)
			reply := ask(t, connect(t, cfg), planRequest())
			want := providers.Reply{Text: "hello", Stop: providers.Finished, Usage: providers.Usage{Input: 1000, Output: 50}}
			if !reflect.DeepEqual(reply, want) {
				t.Errorf("got %+v, want %+v", reply, want)
			}
			server.wantPosts(t, 1)
			server.last().want(t, tc.sent)
			if agent := server.last().UserAgent(); agent != "run-task" {
				t.Errorf("User-Agent is %q", agent)
			}
		})
	}
}

func TestAPlainQuestionSendsNothingOptional(t *testing.T) {
	server, cfg := compatible(t)
	cfg.APIKey = ""
	ask(t, connect(t, cfg), providers.Request{Prompt: "Hello?", MaxTokens: 10})
	server.last().want(t, map[string]any{"messages.0.content": "Hello?", "messages.1": nil, "response_format": nil, "temperature": nil, "max_tokens": 10})
	if got := server.last().Header.Values("Authorization"); got != nil {
		t.Errorf("sent Authorization %q without a key", got)
	}
}

func TestAJPEGIsLabelledAsOne(t *testing.T) {
	var data bytes.Buffer
	if err := jpeg.Encode(&data, image.NewGray(image.Rect(0, 0, 16, 16)), nil); err != nil {
		t.Fatal(err)
	}
	_, cfg := compatible(t)
	ask(t, connect(t, cfg), providers.Request{Prompt: "What is this?", Image: data.Bytes()})
}

func wantSchemaOrder(t *testing.T, sent call) {
	t.Helper()
	if note := strings.Index(sent.raw, `"note":`); note < 0 || note > strings.Index(sent.raw, `"actions":`) {
		t.Errorf("the schema lost its order: %s", sent.raw)
	}
}

func TestASchemaKeepsItsOrder(t *testing.T) {
	server, cfg := compatible(t)
	ask(t, connect(t, cfg), planRequest())
	wantSchemaOrder(t, server.last())
}

func TestEveryFormOfABaseURLWorks(t *testing.T) {
	for _, path := range []string{"", "/", "/v1", "/v1/", chatPath, chatPath + "/", "/v1?tenant=a"} {
		server, cfg := compatible(t)
		cfg.BaseURL = server.URL + path
		client := connect(t, cfg)
		ask(t, client, planRequest())
		server.wantPosts(t, 1)
		if _, query, _ := strings.Cut(path, "?"); server.last().URL.RawQuery != query || client.Traits().URL != server.URL+"/v1" {
			t.Errorf("%q: sent to %s, shown as %s", path, server.last().URL, client.Traits().URL)
		}
	}
}

func TestAnEndpointIsUsedAsWritten(t *testing.T) {
	server := serve(t, only("/chat/completions"), always(ok(chatAnswer)))
	ask(t, connect(t, providers.Config{Provider: "openai", Model: "m", BaseURL: server.URL + "/chat/completions"}), planRequest())
}

func TestAnAzureDeploymentKeepsItsDots(t *testing.T) {
	server := serve(t, azureRules, chatRules, openAIRules, always(ok(chatAnswer)))
	for name, cfg := range map[string]providers.Config{
		"from the environment": {},
		"from the portal":      {BaseURL: server.URL + "/openai/deployments/vision-3.5-eu/chat/completions?api-version=2025-01-01"},
		"by flags":             {Provider: "openai", BaseURL: server.URL + "/openai/", Model: "vision-3.5-eu"},
	} {
		t.Run(name, func(t *testing.T) {
			cfg, err := resolve(t, cfg, vars{"AZURE_OPENAI_ENDPOINT": server.URL + "/", "AZURE_OPENAI_API_KEY": testKey, "AZURE_OPENAI_DEPLOYMENT": "vision-3.5-eu"})
			if err != nil {
				t.Fatal(err)
			}
			ask(t, connect(t, cfg), planRequest())
		})
	}
	server.wantPosts(t, 3)
	err := failureOf(t, providers.Config{Provider: "openai", Model: "typo", BaseURL: server.URL + "?api-version=1", APIKey: testKey})
	wantFault(t, err, fault.Provider, `no model "typo"`, "--model")
}

func rejecting(field, message string) rule {
	return func(c call) *response {
		if c.has(field) {
			return badRequest(message)
		}
		return nil
	}
}

func TestARejectedFeatureIsLeftOutFromThenOn(t *testing.T) {
	for name, tc := range map[string]struct {
		model string
		rule  rule
		sent  map[string]any
	}{
		"max_tokens":            {"my-alias", rejecting("max_tokens", "Use 'max_completion_tokens' instead."), map[string]any{"max_completion_tokens": 2048}},
		"max_completion_tokens": {"gpt-5-alias", rejecting("max_completion_tokens", "Unrecognized request argument supplied: max_completion_tokens"), map[string]any{"max_tokens": 2048}},
		"response_format":       {"my-alias", rejecting("response_format", "response_format is not supported"), map[string]any{"temperature": 0}},
		"temperature":           {"my-alias", rejecting("temperature", "Unsupported value: 'temperature'"), map[string]any{"response_format.type": "json_schema"}},
		"reasoning_effort":      {"gpt-5-chat", rejecting("reasoning_effort", "Invalid 'reasoning_effort' for non-reasoning model"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			var heard notices
			server, cfg := compatible(t, tc.rule)
			cfg.Model, cfg.Temperature, cfg.Notify = tc.model, new(0.0), heard.add
			client := connect(t, cfg)
			ask(t, client, planRequest())
			server.wantPosts(t, 2)
			ask(t, client, planRequest())
			server.wantPosts(t, 3)
			server.last().want(t, tc.sent)
			heard.want(t, "does not take")
		})
	}
}

func TestAFallbackThatDoesNotHelpIsForgotten(t *testing.T) {
	tooLarge := always(badRequest("max_tokens is too large"))
	server, cfg := compatible(t, inTurn(tooLarge, tooLarge))
	client := connect(t, cfg)
	_, err := client.Ask(t.Context(), planRequest())
	wantFault(t, err, fault.Provider, "max_tokens is too large")
	ask(t, client, planRequest())
	server.wantPosts(t, 3)
	server.last().want(t, map[string]any{"max_tokens": 2048})
}

func TestAClientServesSeveralGoroutines(t *testing.T) {
	_, cfg := compatible(t, rejecting("response_format", "no response_format here"))
	client := connect(t, cfg)
	var askers sync.WaitGroup
	for range 8 {
		askers.Go(func() {
			if _, err := client.Ask(t.Context(), planRequest()); err != nil {
				t.Error(err)
			}
		})
	}
	askers.Wait()
}

func TestShapesOfAChatReply(t *testing.T) {
	for choice, want := range map[string]providers.Reply{
		`"message":{"content":null,"tool_calls":[{"type":"function","function":{"name":"computer","arguments":"{\"x\":1}"}}]},"finish_reason":"tool_calls"`: {
			ToolCalls: []providers.ToolCall{{Name: "computer", Arguments: `{"x":1}`}}, Stop: providers.Finished,
		},
		`"message":{"content":"","reasoning":"Perhaps 2, or"},"finish_reason":"length"`: {Thinking: "Perhaps 2, or", Stop: providers.CutOff},
		`"message":{"content":"","reasoning_content":"mark 9"},"finish_reason":"stop"`:  {Thinking: "mark 9", Stop: providers.Finished},
		`"message":{"content":null,"refusal":"No."},"finish_reason":"stop"`:             {Text: "No.", Stop: providers.Refused},
		`"message":{"content":"Sorry.","refusal":null},"finish_reason":null`:            {Text: "Sorry.", Stop: providers.Finished},
		`"message":{},"finish_reason":"content_filter"`:                                 {Stop: providers.Refused},
		`"message":{"content":[{"type":"text","text":"a"},{"type":"text","text":"b"}]}`: {Text: "ab", Stop: providers.Finished},
	} {
		server, cfg := compatible(t, always(ok(`{"choices":[{`+choice+`}],"error":null}`)))
		got := ask(t, connect(t, cfg), planRequest())
		got.Usage = providers.Usage{}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", choice, got, want)
		}
		server.wantPosts(t, 1)
	}
}

func TestMissingCountsAreEstimated(t *testing.T) {
	_, cfg := compatible(t, always(ok(`{"choices":[{"message":{"content":"合計 42"}}]}`)))
	got := ask(t, connect(t, cfg), providers.Request{Prompt: strings.Repeat("word", 100), Image: picture(1344, 756)}).Usage
	if want := (providers.Usage{Input: 100 + 1296, Output: 3, Estimated: true}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestABadRequestIsNotSent(t *testing.T) {
	server, cfg := compatible(t)
	client := connect(t, cfg)
	for _, req := range []providers.Request{{}, {Prompt: "p", Image: []byte("BM")}, {Prompt: "p", Schema: []byte("{")}, {Prompt: "p", MaxTokens: -1}} {
		if _, err := client.Ask(t.Context(), req); fault.CodeOf(err) != fault.Usage {
			t.Errorf("%+v: got %v, want a usage fault", req, err)
		}
	}
	server.wantPosts(t, 0)
}
