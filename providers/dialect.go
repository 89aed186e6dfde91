package providers

import (
	"net/url"
	"regexp"
	"strings"
)

// A dialect is how one server and model differ from plain chat completions.
type dialect struct {
	wanted      features
	temperature float64
	// The token limit has two names, and a server may reject or ignore either.
	limitField, otherLimitField string
	// thinkingField set to thinkingValue turns thinking off.
	thinkingField string
	thinkingValue any
	// schemaless is set where JSON can be asked for, but not reliably a schema.
	schemaless bool
}

var (
	reasoningGPT      = regexp.MustCompile(`^(gpt-[5-9]|o\d\b)`)
	originalDetailGPT = regexp.MustCompile(`^gpt-(5\.[4-9]|[6-9])`)
	switchableKimi    = regexp.MustCompile(`k2\.[56]`) // later ones always think
)

func dialectOf(cfg Config, svc *service, root *url.URL) dialect {
	d := dialect{wanted: usualLimitField | structuredOutput, limitField: "max_tokens", otherLimitField: "max_completion_tokens"}
	if cfg.Temperature != nil {
		d.wanted |= temperature
		d.temperature = *cfg.Temperature
	}
	model := strings.ToLower(cfg.Model)
	reasons := reasoningGPT.MatchString(model)
	if reasons || svc == kimiService || svc == azureService || openAIService.owns(root) {
		d.limitField, d.otherLimitField = d.otherLimitField, d.limitField
	}
	switch {
	case svc == qwenService:
		d.wanted |= thinkingOff // its JSON mode does not work while it thinks
		d.schemaless, d.thinkingField, d.thinkingValue = true, "enable_thinking", false
	case svc == kimiService && switchableKimi.MatchString(model):
		d.wanted = d.wanted&^temperature | thinkingOff
		d.schemaless, d.thinkingField, d.thinkingValue = true, "thinking", map[string]string{"type": "disabled"}
	case svc == kimiService:
		d.wanted = d.wanted&^temperature | lowEffort // the default is the highest
		d.schemaless = true
	case reasons:
		d.wanted = d.wanted&^temperature | lowEffort
	}
	if originalDetailGPT.MatchString(model) {
		d.wanted |= originalDetail
	}
	return d
}

func (d dialect) features() features { return d.wanted }

// extraFields returns the fields that go-openai lacks, or would veto by the
// model's name whatever the server.
func (d dialect) extraFields(req Request, use features) map[string]any {
	fields := map[string]any{}
	if use.has(usualLimitField) {
		fields[d.limitField] = req.MaxTokens
	} else {
		fields[d.otherLimitField] = req.MaxTokens
	}
	if use.has(temperature) {
		fields["temperature"] = d.temperature
	}
	if use.has(lowEffort) {
		fields["reasoning_effort"] = "low"
	}
	if use.has(thinkingOff) {
		fields[d.thinkingField] = d.thinkingValue
	}
	return fields
}
