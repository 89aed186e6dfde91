package providers

import (
	"errors"
	"net/http"

	"github.com/runtask/runtask/providers/internal/wire"
)

// features is a set of the parts of a request that it can do without. What a
// server takes cannot be told from a model's name, which may be any alias, so
// a part that the server complains of is left out from then on.
type features uint32

const (
	usualLimitField features = 1 << iota // without it, the token limit goes by its other name
	temperature
	lowEffort
	thinkingOff
	originalDetail
	structuredOutput
)

// fallbacks is searched in order, so the loosest phrases come last.
var fallbacks = []struct {
	feature features
	phrases []string
	name    string
}{
	{usualLimitField, []string{"max_tokens", "max_completion_tokens"}, "the usual name of the token limit"},
	{temperature, []string{"temperature"}, "a temperature"},
	{lowEffort, []string{"effort"}, "a reasoning effort"},
	{thinkingOff, []string{"think"}, "turning thinking off"},
	{originalDetail, []string{"detail"}, "a picture's detail level"},
	{structuredOutput, []string{"response_format", "response format", "json_object", "schema", "grammar", "output_config", "output format", "structured output"}, "structured output"},
}

func (f features) has(feature features) bool { return f&feature != 0 }

// blamedFor returns the one of f that err complains of, and its name; or 0.
func (f features) blamedFor(err error) (features, string) {
	failure, ok := errors.AsType[*wire.Error](err)
	if !ok || causeOf(failure) != unexplained {
		return 0, ""
	}
	switch failure.Status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity,
		http.StatusInternalServerError: // as Ollama and llama-server answer a schema they cannot compile
		for _, fallback := range fallbacks {
			if f.has(fallback.feature) && failure.Mentions(fallback.phrases...) {
				return fallback.feature, fallback.name
			}
		}
	}
	return 0, ""
}
