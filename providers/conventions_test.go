package providers_test

import (
	"testing"

	"github.com/runtask/runtask/providers"
)

func TestAModelsNameGivesItsConvention(t *testing.T) {
	_, cfg := compatible(t)
	for want, models := range map[providers.Coordinates][]string{
		providers.Pixels:      {"gpt-6.1-terra", "o3", "openai/o4-mini", "claude-sonnet-5-6"},
		providers.Thousandths: {"qwen3-vl:8b-instruct", "qwen3.5:9b", "qwen3.7-plus", "Qwen/Qwen2-VL-7B", "UI-TARS-7B-DPO", "doubao-1.5-ui-tars", "gemini-3-pro", "Holo2-8B", "glm-4.5v"},
		providers.Resized:     {"qwen2.5vl:7b", "Qwen/Qwen2.5-VL-7B-Instruct", "UI-TARS-1.5-7B", "Holo1.5-7B", "OpenCUA-7B"},
		providers.Fractions:   {"kimi-k2.6", "moonshotai/Kimi-K3"},
	} {
		for _, cfg.Model = range models {
			if got := connect(t, cfg).Traits(); got.Coordinates != want || got.Assumed {
				t.Errorf("got %+v, want %s", got, want)
			}
		}
	}
}

func TestAnUnknownModelsConventionIsAssumedUnlessGiven(t *testing.T) {
	_, cfg := compatible(t)
	want := providers.Traits{Provider: "openai", Model: "my-alias", URL: cfg.BaseURL, Coordinates: providers.Pixels, Assumed: true}
	if got := providers.TraitsOf(connect(t, cfg)); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	cfg.Model, cfg.Coordinates = "gpt-5", providers.Fractions
	if got := connect(t, cfg).Traits(); got.Coordinates != providers.Fractions || got.Assumed {
		t.Errorf("got %+v, want the override", got)
	}
}
