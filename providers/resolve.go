package providers

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/ollama"
)

// Resolve fills what cfg leaves empty, from each provider's usual variables and
// from defaults.
//
// With no provider it goes by the base URL, then by the model's name. Failing
// those it takes a running Ollama that has a vision model, then a provider whose
// key is in the environment; else the error wraps [ErrNoModel].
//
// A key from the environment goes to its provider's own hosts, and to the URL in
// its provider's own variable. It goes elsewhere only if cfg names the provider.
func Resolve(ctx context.Context, cfg Config, getenv func(string) string) (Config, error) {
	cfg.Provider = strings.ToLower(strings.TrimSpace(cfg.Provider))
	cfg.BaseURL, cfg.APIKey = strings.TrimSpace(cfg.BaseURL), strings.TrimSpace(cfg.APIKey)
	if err := cfg.validate(); err != nil {
		return Config{}, err
	}
	env := environment(getenv)
	svc, err := env.choose(ctx, &cfg)
	if err != nil {
		return Config{}, err
	}
	return env.complete(ctx, cfg, svc)
}

type environment func(name string) string

// first returns the value of the first of the variables that is set.
func (env environment) first(names ...string) string {
	for _, name := range names {
		if value := strings.TrimSpace(env(name)); value != "" {
			return value
		}
	}
	return ""
}

func (env environment) baseURL(svc *service) string {
	if svc == ollamaService {
		return ollama.Address(env)
	}
	return cmp.Or(env.first(svc.urlVars...), svc.baseURL)
}

// isHome reports whether u is where svc's key is meant to go.
func (env environment) isHome(svc *service, u *url.URL) bool {
	return svc.owns(u) || sameServer(u, env.baseURL(svc))
}

func (env environment) complete(ctx context.Context, cfg Config, svc *service) (Config, error) {
	cfg.BaseURL = cmp.Or(cfg.BaseURL, env.baseURL(svc))
	u, err := parseBaseURL(cfg.BaseURL)
	if err != nil {
		return Config{}, err
	}
	if cfg.APIKey == "" {
		cfg.APIKey = env.key(svc, u, cfg.Provider != "")
	}
	if svc == azureService || svc == openAIService && isAzure(u) {
		svc = azureService
		cfg.BaseURL = withAzureVersion(*u, env.first("AZURE_OPENAI_API_VERSION", "OPENAI_API_VERSION")).String()
	}
	if cfg.Model == "" && svc == ollamaService {
		cfg.Model = bestOllamaModel(ctx, cfg.BaseURL)
	}
	cfg.Provider = svc.provider
	cfg.Model = cmp.Or(cfg.Model, azureDeployment(u), env.first(svc.modelVars...), svc.model)

	switch {
	case ctx.Err() != nil:
		return Config{}, ctx.Err()
	case cfg.APIKey == "" && svc.owns(u):
		return Config{}, fault.New(fault.Provider, "no API key for %s", u.Hostname()).
			WithHint("put it in %s, or run `run-task setup`", svc.keyPlaces())
	case cfg.Model == "":
		return Config{}, fault.New(fault.Usage, "no Azure deployment is named").
			WithHint("name it with --model or AZURE_OPENAI_DEPLOYMENT")
	}
	return cfg, nil
}

// key returns the key in the environment that may be sent to u, or "".
func (env environment) key(svc *service, u *url.URL, providerNamed bool) string {
	own := env.first(svc.keyVars...)
	if own != "" && env.isHome(svc, u) {
		return own
	}
	// One provider's client can be pointed at another's host, which has its own key.
	if owner := firstService(func(s *service) bool { return s.owns(u) }); owner != nil {
		return env.first(owner.keyVars...)
	}
	if providerNamed {
		return own
	}
	return ""
}
