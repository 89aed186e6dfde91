package planner

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
)

// A field is a property of a schema. Models write properties in the schema's order, so a map will not do.
type field struct{ name, schema string }

func nullable(name, kind string) field { return field{name, `{"type":["` + kind + `","null"]}`} }

// object is as strict servers want one: every property required, and no others.
func object(fields ...field) string {
	var properties, required []string
	for _, f := range fields {
		properties, required = append(properties, fmt.Sprintf("%q:%s", f.name, f.schema)), append(required, `"`+f.name+`"`)
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(required, ","))
}

// planSchema has one flat object for all verbs, since not every server takes a choice of shapes.
func planSchema() json.RawMessage {
	var verbs []string
	var fields []field
	for _, spec := range action.Verbs() {
		verbs = append(verbs, `"`+string(spec.Verb)+`"`)
		for _, name := range slices.Concat(spec.Required, spec.Optional) {
			for _, f := range fieldsFor(name) {
				if !slices.Contains(fields, f) {
					fields = append(fields, f)
				}
			}
		}
	}
	fields = append(fields, nullable("guard", "string"))
	step := object(slices.Insert(fields, 0, field{"action", `{"type":"string","enum":[` + strings.Join(verbs, ",") + `]}`})...)
	return json.RawMessage(object(field{"note", `{"type":"string"}`}, field{"actions", `{"type":"array","items":` + step + `}`}))
}

func fieldsFor(name string) []field {
	place := func(prefix string) []field {
		return []field{nullable(prefix+"mark", "integer"), nullable(prefix+"target", "string"), nullable(prefix+"x", "number"), nullable(prefix+"y", "number")}
	}
	switch name {
	case "target":
		return place("")
	case "to":
		return place("to_")
	case "amount":
		return []field{nullable(name, "integer")}
	case "path": // Anthropic takes 16 nullable fields, and the others are that many
		return []field{{name, `{"type":"string"}`}}
	case "via":
		return []field{{name, `{"type":"array","items":{"type":"array","items":{"type":"number"}}}`}}
	case "overwrite":
		return []field{{name, `{"type":"boolean"}`}}
	}
	return []field{nullable(name, "string")}
}

func placeSchema() json.RawMessage {
	return json.RawMessage(object(nullable("mark", "integer"), nullable("x", "number"), nullable("y", "number")))
}

func verdictSchema(more ...field) json.RawMessage {
	return json.RawMessage(object(append([]field{{"seen", `{"type":"string"}`}, {"holds", `{"type":"boolean"}`}}, more...)...))
}
