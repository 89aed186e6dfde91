package providers

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/ollama"
)

const (
	providerOpenAI    = "openai"
	providerAnthropic = "anthropic"
	providerQwen      = "qwen"
	providerKimi      = "kimi"
	providerOllama    = "ollama"
)

var providerNames = []string{providerOpenAI, providerAnthropic, providerQwen, providerKimi, providerOllama}

// A service is somewhere to get a model from, with its customary settings.
type service struct {
	provider string
	baseURL  string
	model    string
	// The environment variables that its own tools read, in order.
	keyVars, urlVars, modelVars []string
	// domains are where its key belongs.
	domains []string
	// models matches the names that only this service offers.
	models *regexp.Regexp
}

var (
	openAIService = &service{
		provider: providerOpenAI,
		baseURL:  "https://api.openai.com/v1",
		model:    "gpt-6.1-terra",
		keyVars:  []string{"OPENAI_API_KEY"},
		urlVars:  []string{"OPENAI_BASE_URL"},
		domains:  []string{"api.openai.com"},
		models:   regexp.MustCompile(`^(ft:|(gpt-\d|chatgpt-|o\d(-|$))[^:]*$)`),
	}
	azureService = &service{
		provider:  providerOpenAI,
		keyVars:   []string{"AZURE_OPENAI_API_KEY"},
		urlVars:   []string{"AZURE_OPENAI_ENDPOINT"},
		modelVars: []string{"AZURE_OPENAI_DEPLOYMENT", "AZURE_OPENAI_DEPLOYMENT_NAME"},
		domains:   []string{"openai.azure.com", "cognitiveservices.azure.com", "services.ai.azure.com"},
	}
	anthropicService = &service{
		provider: providerAnthropic,
		baseURL:  "https://api.anthropic.com/v1",
		model:    "claude-sonnet-5-6",
		keyVars:  []string{"ANTHROPIC_API_KEY"},
		urlVars:  []string{"ANTHROPIC_BASE_URL"},
		domains:  []string{"api.anthropic.com"},
		models:   regexp.MustCompile(`^claude-[^:]*$`),
	}
	qwenService = &service{
		provider: providerQwen,
		baseURL:  "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
		model:    "qwen3.7-plus",
		keyVars:  []string{"DASHSCOPE_API_KEY"},
		urlVars:  []string{"DASHSCOPE_BASE_URL"},
		// Not all of aliyuncs.com: anyone can rent a name there.
		domains: []string{"dashscope.aliyuncs.com", "dashscope-intl.aliyuncs.com", "dashscope-us.aliyuncs.com", "maas.aliyuncs.com"},
		models:  regexp.MustCompile(`^qwen[^:/]*-(plus|max|flash|turbo)[^:]*$`),
	}
	kimiService = &service{
		provider: providerKimi,
		baseURL:  "https://api.moonshot.ai/v1",
		model:    "kimi-k2.6",
		keyVars:  []string{"MOONSHOT_API_KEY", "KIMI_API_KEY"},
		urlVars:  []string{"MOONSHOT_BASE_URL", "KIMI_BASE_URL"},
		domains:  []string{"api.moonshot.ai", "api.moonshot.cn", "api.kimi.com"},
		models:   regexp.MustCompile(`^(kimi-(k\d|for-|latest)|moonshot-)[^:]*$`),
	}
	ollamaService = &service{
		provider: providerOllama,
		model:    ollama.DefaultModel,
		models:   regexp.MustCompile(`:`), // a tag
	}

	// services is in order of preference.
	services = []*service{openAIService, azureService, anthropicService, qwenService, kimiService, ollamaService}
)

// serviceFor returns the service behind a valid provider name. The URL may be nil.
func serviceFor(provider string, u *url.URL) *service {
	if provider == providerOpenAI && u != nil && isAzure(u) {
		return azureService
	}
	return firstService(func(s *service) bool { return s.provider == provider })
}

func firstService(matches func(*service) bool) *service {
	if i := slices.IndexFunc(services, matches); i >= 0 {
		return services[i]
	}
	return nil
}

func (s *service) owns(u *url.URL) bool {
	host := "." + strings.ToLower(u.Hostname())
	return slices.ContainsFunc(s.domains, func(domain string) bool { return strings.HasSuffix(host, "."+domain) })
}

func (s *service) offers(model string) bool {
	return s.models != nil && s.models.MatchString(strings.ToLower(model))
}

// keyPlaces names the variables in which a person can put the key.
func (s *service) keyPlaces() string {
	return strings.Join(append([]string{"RUN_TASK_API_KEY"}, s.keyVars...), " or ")
}
