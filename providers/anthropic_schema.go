package providers

import (
	"bytes"
	"encoding/json"
	"slices"
)

// anthropicSchema rewrites a schema without what Anthropic rejects: bounds, and
// a list of types beside an enum, whose values say the same anyway.
func anthropicSchema(schema json.RawMessage) json.RawMessage {
	keywords := membersOf(schema)
	if keywords == nil {
		return schema
	}
	isEnum := slices.ContainsFunc(keywords, func(m member) bool { return m.name == "enum" })
	var kept []member
	for _, keyword := range keywords {
		switch keyword.name {
		case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "maxItems":
			continue
		case "minItems":
			if string(keyword.value) != "0" {
				keyword.value = json.RawMessage("1")
			}
		case "type":
			if isEnum && keyword.value[0] == '[' {
				continue
			}
		case "items":
			keyword.value = anthropicSchema(keyword.value)
		case "properties":
			properties := membersOf(keyword.value)
			for i := range properties {
				properties[i].value = anthropicSchema(properties[i].value)
			}
			keyword.value = objectOf(properties)
		}
		kept = append(kept, keyword)
	}
	return objectOf(kept)
}

// A member is one entry of a JSON object. A map would lose their order, which
// is the order in which the model writes its answer.
type member struct {
	name  string
	value json.RawMessage
}

// membersOf returns nil for anything but an object.
func membersOf(object json.RawMessage) []member {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil
	}
	var members []member
	for decoder.More() {
		var m member
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&m.value) != nil {
			return nil
		}
		m.name, _ = name.(string)
		members = append(members, m)
	}
	return members
}

func objectOf(members []member) json.RawMessage {
	entries := make([][]byte, len(members))
	for i, m := range members {
		name, _ := json.Marshal(m.name) // a string always marshals
		entries[i] = slices.Concat(name, []byte(":"), m.value)
	}
	return slices.Concat([]byte("{"), bytes.Join(entries, []byte(",")), []byte("}"))
}
