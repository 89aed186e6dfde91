package providers

import (
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
)

const (
	hostedTimeout = 2 * time.Minute
	localTimeout  = 10 * time.Minute // loading a model and reading a picture on a CPU is slow
)

// A Config says which model to ask, and how. [Resolve] fills what is left empty.
type Config struct {
	// Provider is "openai" (also for Azure and any compatible server),
	// "anthropic", "qwen", "kimi" or "ollama".
	Provider string
	// Model is the model's name, or on Azure the deployment's.
	Model string
	// BaseURL may be a bare host, the root of the API, or its chat endpoint.
	BaseURL string
	APIKey  string
	// Coordinates overrides the convention that the model's name implies.
	Coordinates Coordinates
	// Timeout bounds each request. Zero means two minutes, or ten for a server
	// on this machine or its network.
	Timeout time.Duration
	// ContextTokens is the context to ask Ollama for. For other servers it
	// states the context that they were started with.
	ContextTokens int
	// Temperature is sent if it is set, unless the model forbids it.
	Temperature *float64
	// Notify, which may be nil, hears of retries, fallbacks and a context that
	// is nearly full. It is called on the goroutine that is asking.
	Notify func(message string)
}

// validate checks the fields that are set.
func (c Config) validate() error {
	if c.Provider != "" && !slices.Contains(providerNames, c.Provider) {
		return fault.New(fault.Usage, "unknown provider %q", c.Provider).
			WithHint("--provider takes %s; use openai with --base-url for Azure or any compatible server", strings.Join(providerNames, ", "))
	}
	switch c.Coordinates {
	case "", Pixels, Thousandths, Resized, Fractions:
	default:
		return fault.New(fault.Usage, "unknown coordinate convention %q", c.Coordinates).
			WithHint("--coordinates takes %s, %s, %s, %s", Pixels, Thousandths, Resized, Fractions)
	}
	switch {
	case c.Timeout < 0:
		return fault.New(fault.Usage, "the request time-out is negative").WithHint("give --request-timeout a duration such as 90s")
	case c.ContextTokens < 0:
		return fault.New(fault.Usage, "the context size is negative").WithHint("give --context-tokens a number such as 16384")
	case c.Temperature != nil && !(*c.Temperature >= 0 && *c.Temperature <= 2):
		return fault.New(fault.Usage, "the temperature %v is not from 0 to 2", *c.Temperature)
	}
	return nil
}

func (c Config) notify(message string) {
	if c.Notify != nil {
		c.Notify(message)
	}
}
