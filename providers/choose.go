package providers

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/ollama"
)

// ErrNoModel is wrapped by the error of [Resolve] when nothing is set up.
var ErrNoModel = errors.New("no model")

// choose picks the service that cfg names or implies, or else the one at hand.
func (env environment) choose(ctx context.Context, cfg *Config) (*service, error) {
	if cfg.BaseURL != "" {
		u, err := parseBaseURL(cfg.BaseURL)
		if err != nil {
			return nil, err
		}
		return env.serviceAt(u, cfg.Provider), nil
	}
	svc := firstService(func(s *service) bool {
		return s.provider == cfg.Provider || cfg.Provider == "" && s.offers(cfg.Model)
	})
	switch {
	case svc == nil:
		return env.discover(ctx, cfg)
	case svc == openAIService && !env.isSetUp(openAIService) && env.isSetUp(azureService):
		return azureService, nil
	}
	return svc, nil
}

// serviceAt returns the service at u. The provider may be empty.
func (env environment) serviceAt(u *url.URL, provider string) *service {
	allowed := func(s *service) bool { return provider == "" || provider == s.provider }
	if allowed(azureService) && (isAzure(u) || env.isHome(azureService, u)) {
		return azureService
	}
	if provider != "" {
		return serviceFor(provider, u)
	}
	if home := firstService(func(s *service) bool { return s != ollamaService && env.isHome(s, u) }); home != nil {
		return home
	}
	ollamaServer := u.Port() == ollama.Port || env.isHome(ollamaService, u)
	switch {
	case strings.HasSuffix(u.Path, "/v1/messages"):
		return anthropicService
	case strings.HasSuffix(u.Path, "/api/chat"), ollamaServer && !strings.Contains(u.Path, "/v1"):
		return ollamaService
	}
	return openAIService
}

func (env environment) isSetUp(svc *service) bool {
	hasKey, hasURL := env.first(svc.keyVars...) != "", env.first(svc.urlVars...) != ""
	switch svc {
	case openAIService:
		return hasKey || hasURL // a compatible server needs no key
	case azureService:
		return hasKey && hasURL
	}
	return hasKey
}

// discover finds a service when cfg points at none.
func (env environment) discover(ctx context.Context, cfg *Config) (*service, error) {
	// Nothing says whose key this is, so it is sent to nobody.
	strayKey := cfg.APIKey != ""
	cfg.APIKey = ""

	address := ollama.Address(env)
	server, err := ollama.Connect(address)
	running := err == nil && server.Running(ctx)
	if running && cfg.Model == "" {
		if cfg.Model = bestOllamaModel(ctx, address); cfg.Model != "" {
			return ollamaService, nil
		}
	}
	named := running && cfg.Model != ""
	if named && server.Has(ctx, cfg.Model) {
		return ollamaService, nil
	}
	if svc := firstService(env.isSetUp); svc != nil {
		return svc, nil
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case named:
		return ollamaService, nil // New will say how to pull it
	}
	return nil, noModel(address, running, strayKey)
}

// bestOllamaModel returns "" if there is none, or no telling.
func bestOllamaModel(ctx context.Context, address string) string {
	server, err := ollama.Connect(address)
	if err != nil {
		return ""
	}
	models, err := server.VisionModels(ctx)
	if err != nil || len(models) == 0 {
		return ""
	}
	return models[0]
}

func noModel(ollamaAddress string, running, strayKey bool) error {
	local := "no Ollama answers at " + ollamaAddress
	if running {
		local = "Ollama at " + ollamaAddress + " has no vision model"
	}
	var keyVars []string
	for _, s := range services {
		keyVars = append(keyVars, s.keyVars...)
	}
	keys := "no key in " + strings.Join(keyVars, ", ")
	if strayKey {
		keys = "an API key is set, but no provider to send it to"
	}
	return fault.New(fault.Provider, "%w is set up", ErrNoModel).WithEvidence(local, keys).
		WithHint("run `run-task setup`, or name one with --provider, --model and --base-url")
}
