package providers

import (
	"regexp"
	"strings"
)

// conventions is searched in order: a fine-tune comes before the model that it
// was made from, since its name may hold both.
var conventions = []struct {
	models      *regexp.Regexp
	coordinates Coordinates
}{
	{regexp.MustCompile(`doubao`), Thousandths},
	{regexp.MustCompile(`ui-?tars[-_]?1[._]5|opencua|holo-?1`), Resized},
	{regexp.MustCompile(`ui-?tars|gui-owl-?1\.5|holo-?[23]`), Thousandths},
	{regexp.MustCompile(`qwen-?2[._]5-?vl`), Resized},
	{regexp.MustCompile(`qwen-?(2-?vl|3-?vl|3[._][5-9])`), Thousandths},
	{regexp.MustCompile(`gemini|gemma-?4|internvl|glm-[\d.]+v`), Thousandths},
	{regexp.MustCompile(`kimi-(k\d|for-coding)|^k3\b`), Fractions},
	{regexp.MustCompile(`claude|gpt-\d|(^|/)o\d\b`), Pixels},
}

// conventionOf returns how a model names points, and whether that is a guess.
func conventionOf(cfg Config) (coordinates Coordinates, assumed bool) {
	if cfg.Coordinates != "" {
		return cfg.Coordinates, false
	}
	name := strings.ToLower(cfg.Model)
	for _, c := range conventions {
		if c.models.MatchString(name) {
			return c.coordinates, false
		}
	}
	switch cfg.Provider {
	case providerQwen:
		return Thousandths, true
	case providerKimi:
		return Fractions, true
	}
	return Pixels, true
}
