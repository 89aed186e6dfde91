package providers_test

import (
	"reflect"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers"
)

func anthropic(t *testing.T, rules ...rule) (*fake, providers.Config) {
	t.Helper()
	server := serve(t, append(append([]rule{only("/v1/messages"), anthropicRules}, rules...), always(ok(anthropicAnswer)))...)
	return server, providers.Config{Provider: "anthropic", Model: "claude-sonnet-5-6", BaseURL: server.URL, APIKey: testKey}
}

func TestAnthropicAcceptsTheFirstTry(t *testing.T) {
	for _, path := range []string{"", "/v1/", "/v1/messages"} {
		server, cfg := anthropic(t)
		cfg.BaseURL, cfg.Temperature = server.URL+path, new(0.0)
		got := ask(t, connect(t, cfg), planRequest())
		want := providers.Reply{Text: "hello", Thinking: "hm", Stop: providers.Finished, Usage: providers.Usage{Input: 1000, Output: 50}}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		server.wantPosts(t, 1)
		server.last().want(t, map[string]any{
			"system": "You drive a desktop.", "messages.0.content.0.type": "image", "messages.0.content.1.text": "Press Apply.",
			"output_config.format.type": "json_schema",
			"output_config.format.schema.properties.actions.items.properties.direction.enum": []any{"up", "down", nil},
		})
		wantSchemaOrder(t, server.last())
	}
}

func TestAnthropicGetsNoBoundsInASchema(t *testing.T) {
	server, cfg := anthropic(t)
	ask(t, connect(t, cfg), providers.Request{Prompt: "Count.", Schema: []byte(`{
		"type": "object", "additionalProperties": false, "required": ["maximum"],
		"properties": {"maximum": {"type": "array", "minItems": 2, "maxItems": 5, "items": {"type": "integer", "minimum": 1}}}}`)})
	server.wantPosts(t, 1)
	server.last().want(t, map[string]any{"output_config.format.schema.properties.maximum.items.type": "integer"})
}

func TestAnOlderClaudeGetsNoEffortOrSchema(t *testing.T) {
	server, cfg := anthropic(t, rejecting("output_config.format", "Schemas contains too many parameters with union types"))
	cfg.Model = "claude-haiku-4-5"
	client := connect(t, cfg)
	ask(t, client, planRequest())
	ask(t, client, planRequest())
	server.wantPosts(t, 4)
	server.last().want(t, map[string]any{"output_config": nil})
}

func TestAnthropicStopReasons(t *testing.T) {
	for reason, want := range map[string]providers.Stop{"max_tokens": providers.CutOff, "refusal": providers.Refused} {
		_, cfg := anthropic(t, always(ok(`{"content":[],"stop_reason":"`+reason+`"}`)))
		if got := ask(t, connect(t, cfg), planRequest()).Stop; got != want {
			t.Errorf("%s: got %s, want %s", reason, got, want)
		}
	}
}

func TestAnthropicFaults(t *testing.T) {
	server, cfg := anthropic(t, always(ok(chatAnswer)))
	wantFault(t, failureOf(t, cfg), fault.Provider, "cannot be read", "--provider anthropic")
	cfg.Model = "sonnet"
	wantFault(t, failureOf(t, cfg), fault.Provider, `no model "sonnet"`)
	cfg.APIKey = "sk-wrong"
	wantFault(t, failureOf(t, cfg), fault.Provider, "rejected the API key", "ANTHROPIC_API_KEY")
	server.wantPosts(t, 3)
}
