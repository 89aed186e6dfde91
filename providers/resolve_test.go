package providers_test

import (
	"cmp"
	"context"
	"errors"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers"
)

type (
	vars   = map[string]string
	config = providers.Config
)

// resolve finds no Ollama, unless env names one. Resolve contacts nothing else.
func resolve(t *testing.T, cfg config, env vars) (config, error) {
	t.Helper()
	ollamaHost := cmp.Or(env["OLLAMA_HOST"], serve(t).URL)
	return providers.Resolve(t.Context(), cfg, func(name string) string {
		if name == "OLLAMA_HOST" {
			return ollamaHost
		}
		return env[name]
	})
}

func TestResolve(t *testing.T) {
	const (
		openAI    = "https://api.openai.com/v1"
		claude    = "https://api.anthropic.com/v1"
		dashScope = "https://dashscope-intl.aliyuncs.com/compatible-mode/v1"
		moonshot  = "https://api.moonshot.ai/v1"
		azure     = "https://acme.openai.azure.com"
		other     = "https://llm.example/v1"
	)
	seeing := serve(t, ollamaRules("text:1b", "llava", "qwen3.5:2b")).URL
	blind := serve(t, ollamaRules("text:1b")).URL
	keys := func(ollamaHost string) vars {
		return vars{"OPENAI_API_KEY": "o", "ANTHROPIC_API_KEY": "a", "DASHSCOPE_API_KEY": "d", "MOONSHOT_API_KEY": "m", "AZURE_OPENAI_API_KEY": "z", "OLLAMA_HOST": ollamaHost}
	}
	type resolved struct{ provider, model, url, key string }

	for name, tc := range map[string]struct {
		cfg  config
		env  vars
		want resolved
	}{
		"Ollama before any key":     {config{}, keys(seeing), resolved{"ollama", "qwen3.5:2b", seeing, ""}},
		"a key if Ollama is blind":  {config{}, keys(blind), resolved{"openai", "gpt-6.1-terra", openAI, "o"}},
		"Anthropic's key":           {config{}, vars{"ANTHROPIC_API_KEY": " a\n"}, resolved{"anthropic", "claude-sonnet-5-6", claude, "a"}},
		"DashScope's key":           {config{}, vars{"DASHSCOPE_API_KEY": "d"}, resolved{"qwen", "qwen3.7-plus", dashScope, "d"}},
		"Kimi's key":                {config{}, vars{"KIMI_API_KEY": "k"}, resolved{"kimi", "kimi-k2.6", moonshot, "k"}},
		"a key and its URL":         {config{}, vars{"ANTHROPIC_API_KEY": "a", "ANTHROPIC_BASE_URL": other}, resolved{"anthropic", "claude-sonnet-5-6", other, "a"}},
		"a URL without a key":       {config{Model: "m"}, vars{"OPENAI_BASE_URL": other}, resolved{"openai", "m", other, ""}},
		"Azure's variables":         {config{Model: "gpt-5"}, vars{"AZURE_OPENAI_API_KEY": "z", "AZURE_OPENAI_ENDPOINT": azure, "OPENAI_API_VERSION": "7"}, resolved{"openai", "gpt-5", azure + "?api-version=7", "z"}},
		"a named provider":          {config{Provider: " Kimi"}, keys(seeing), resolved{"kimi", "kimi-k2.6", moonshot, "m"}},
		"settings before variables": {config{Provider: "qwen", Model: "m", BaseURL: other, APIKey: "mine"}, keys(""), resolved{"qwen", "m", other, "mine"}},
		"Ollama's best":             {config{Provider: "ollama"}, keys(seeing), resolved{"ollama", "qwen3.5:2b", seeing, ""}},
		"Ollama's default":          {config{Provider: "ollama"}, keys(blind), resolved{"ollama", "qwen3.5:9b", blind, ""}},

		"a GPT":                     {config{Model: "gpt-4.1"}, keys(seeing), resolved{"openai", "gpt-4.1", openAI, "o"}},
		"a Claude":                  {config{Model: "claude-haiku-5-5"}, keys(seeing), resolved{"anthropic", "claude-haiku-5-5", claude, "a"}},
		"a hosted Qwen":             {config{Model: "qwen3-vl-plus"}, keys(seeing), resolved{"qwen", "qwen3-vl-plus", dashScope, "d"}},
		"a Kimi":                    {config{Model: "kimi-k3"}, keys(seeing), resolved{"kimi", "kimi-k3", moonshot, "m"}},
		"a tagged name":             {config{Model: "gpt-oss:20b"}, keys(blind), resolved{"ollama", "gpt-oss:20b", blind, ""}},
		"a name that Ollama has":    {config{Model: "llava"}, keys(seeing), resolved{"ollama", "llava", seeing, ""}},
		"a name that Ollama lacks":  {config{Model: "llava"}, keys(blind), resolved{"openai", "llava", openAI, "o"}},
		"a name and only an Ollama": {config{Model: "llava"}, vars{"OLLAMA_HOST": blind}, resolved{"ollama", "llava", blind, ""}},

		"a provider's other region": {config{BaseURL: "https://api.moonshot.cn/v1"}, keys(""), resolved{"kimi", "kimi-k2.6", "https://api.moonshot.cn/v1", "m"}},
		"Azure's host":              {config{BaseURL: azure + "/openai/v1", Model: "d"}, keys(""), resolved{"openai", "d", azure + "/openai/v1", "z"}},
		"Ollama's address":          {config{BaseURL: seeing}, keys(seeing), resolved{"ollama", "qwen3.5:2b", seeing, ""}},
		"Ollama's /v1":              {config{BaseURL: seeing + "/v1", Model: "m"}, keys(seeing), resolved{"openai", "m", seeing + "/v1", ""}},

		"no key for an unrelated host":   {config{BaseURL: other, Model: "gpt-4.1"}, keys(""), resolved{"openai", "gpt-4.1", other, ""}},
		"nor for a look-alike":           {config{BaseURL: "https://api.openai.com.example", Model: "m"}, keys(""), resolved{"openai", "m", "https://api.openai.com.example", ""}},
		"nor for Anthropic's route":      {config{BaseURL: other + "/messages", Model: "m"}, keys(""), resolved{"anthropic", "m", other + "/messages", ""}},
		"nor for Azure's form":           {config{BaseURL: other + "?api-version=1", Model: "m"}, keys(""), resolved{"openai", "m", other + "?api-version=1", ""}},
		"unless its variable names it":   {config{BaseURL: other, Model: "m"}, vars{"OPENAI_API_KEY": "o", "OPENAI_BASE_URL": other}, resolved{"openai", "m", other, "o"}},
		"or the provider is named":       {config{Provider: "openai", BaseURL: other, Model: "m"}, keys(""), resolved{"openai", "m", other, "o"}},
		"another's host gets its own":    {config{Provider: "openai", BaseURL: dashScope, Model: "m"}, keys(""), resolved{"openai", "m", dashScope, "d"}},
		"a key of nobody's goes nowhere": {config{APIKey: "whose"}, keys(""), resolved{"openai", "gpt-6.1-terra", openAI, "o"}},
	} {
		t.Run(name, func(t *testing.T) {
			cfg, err := resolve(t, tc.cfg, tc.env)
			if got := (resolved{cfg.Provider, cfg.Model, cfg.BaseURL, cfg.APIKey}); err != nil || got != tc.want {
				t.Errorf("got %+v, %v; want %+v", got, err, tc.want)
			}
		})
	}
}

func TestResolveFaults(t *testing.T) {
	for name, tc := range map[string]struct {
		cfg  config
		code fault.Code
		want string
	}{
		"provider":       {config{Provider: "gemini"}, fault.Usage, "--provider takes openai"},
		"coordinates":    {config{Coordinates: "percent"}, fault.Usage, "--coordinates takes pixels"},
		"time-out":       {config{Timeout: -1}, fault.Usage, "--request-timeout"},
		"context":        {config{ContextTokens: -1}, fault.Usage, "--context-tokens"},
		"no scheme":      {config{BaseURL: "localhost:8000"}, fault.Usage, "given localhost:8000"},
		"another scheme": {config{BaseURL: "ftp://me:password@llm.example"}, fault.Usage, "--base-url"},
		"no deployment":  {config{BaseURL: "https://acme.openai.azure.com", APIKey: testKey}, fault.Usage, "AZURE_OPENAI_DEPLOYMENT"},
		"no key":         {config{Provider: "anthropic"}, fault.Provider, "ANTHROPIC_API_KEY"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := resolve(t, tc.cfg, nil)
			wantFault(t, err, tc.code, tc.want)
		})
	}
}

func TestResolveWithNothingSetUp(t *testing.T) {
	for evidence, host := range map[string]string{"no Ollama answers": closedURL(t), "has no vision model": serve(t, ollamaRules("text:1b")).URL} {
		_, err := resolve(t, config{}, vars{"OLLAMA_HOST": host})
		wantFault(t, err, fault.Provider, "no model", evidence, "OPENAI_API_KEY", "run-task setup")
		if !errors.Is(err, providers.ErrNoModel) {
			t.Errorf("%v does not wrap ErrNoModel", err)
		}
	}
}

func TestResolveReturnsTheContextsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	env := vars{"OLLAMA_HOST": serve(t).URL, "OPENAI_API_KEY": "o"}
	if _, err := providers.Resolve(ctx, config{}, func(name string) string { return env[name] }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
