package goal

import (
	"maps"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/notation"
)

// A schema is one of JSON Schema's, of draft 7, which editors know best.
type schema map[string]any

func ref(name string) schema         { return schema{"$ref": "#/definitions/" + name} }
func anyOf(choices ...schema) schema { return schema{"anyOf": choices} }
func listOf(item schema) schema      { return schema{"type": "array", "items": item} }
func oneOrMore(item schema) schema   { return anyOf(item, listOf(item)) }
func mapOf(value schema) schema      { return schema{"type": "object", "additionalProperties": value} }

func object(properties schema, required ...string) schema {
	s := schema{"type": "object", "properties": properties, "additionalProperties": false}
	if len(required) > 0 {
		s["required"] = required
	}
	return s
}

func described(s schema, description string) schema {
	if s["$ref"] != nil { // which hides all beside it
		s = schema{"allOf": []schema{s}}
	}
	s = maps.Clone(s)
	s["description"] = description
	return s
}

// Schema returns the JSON Schema of a goal. Its verbs and their fields come from the verb table.
func Schema() []byte {
	text, command, variable := ref("text"), ref("command"), schema{"type": "string", "pattern": `\$\{`}
	commands := oneOrMore(anyOf(command, ownStepSchema("run")))
	root := object(schema{
		"$schema": schema{"type": "string"}, "version": schema{"const": version}, "name": text, "description": text,
		"vars":     described(mapOf(anyOf(text, schema{"type": "null"})), "values for ${name}; one with none must come from --var"),
		"launch":   described(oneOrMore(anyOf(command, ref("app"))), "the app to start"),
		"window":   described(oneOrMore(text), "the title of an open window to work in"),
		"setup":    described(commands, "commands to run before the app starts"),
		"teardown": described(commands, "commands to run at the end, whatever has happened"),
		"task":     described(text, "a sentence for the model, in place of steps"),
		"steps":    listOf(ref("step")),
		"expect":   described(oneOrMore(ref("check")), "what must be true at the end"),
		"limits":   object(schema{"steps": ref("number"), "tokens": ref("number"), "timeout": ref("time")}),
		"allow":    described(oneOrMore(text), "what the model may do unasked: app:NAME, control:LABEL, site:HOST or irreversible"),
		"secrets":  described(oneOrMore(text), "environment variables whose values are typed for {{NAME}}, and never shown"),
	})
	root["$schema"], root["title"], root["patternProperties"] = "http://json-schema.org/draft-07/schema#", "A goal of run-task", schema{"^x-": true}
	root["definitions"] = schema{
		"text":    schema{"type": []string{"string", "number", "boolean"}},
		"number":  anyOf(schema{"type": "integer", "minimum": 0}, variable),
		"flag":    anyOf(schema{"type": "boolean"}, variable),
		"time":    described(schema{"type": []string{"string", "number"}}, "such as 90s or 5m; a number is seconds"),
		"command": described(anyOf(schema{"type": "string"}, listOf(text)), "a command line or a list of words; no shell is used"),
		"role":    schema{"enum": notation.Roles()},
		"in":      described(text, "a window or a group around it"),
		"near":    described(text, "a label beside it, or a text in its row"),
		"guard":   described(anyOf(ref("check"), schema{"type": "string"}), "nothing is sent unless this holds at that moment"),
		"target":  anyOf(text, object(targetProperties())),
		"app":     object(schema{"command": command, "env": mapOf(text), "cwd": text}, "command"),
		"check":   checkSchema(),
		"step":    stepSchema(),
	}
	return indented(root)
}

func targetProperties() schema {
	text := ref("text")
	return schema{"role": ref("role"), "name": text, "id": text, "in": ref("in"), "near": ref("near")}
}

func checkSchema() schema {
	text := ref("text")
	kind := func(key string, value schema, help string, others schema) schema {
		properties := schema{key: described(value, help), "timeout": ref("time")}
		maps.Copy(properties, others)
		return object(properties, key)
	}
	return anyOf(
		kind("text", text, "these words show in the run's windows", nil),
		kind("element", ref("target"), "it shows", schema{"value": text, "checked": ref("flag"), "enabled": ref("flag"), "count": ref("number")}),
		kind("gone", ref("target"), "it does not show", nil),
		kind("window", text, "a window with this title is open", nil),
		kind("file", text, "it exists", schema{"equals": text, "contains": text, "matches": text}),
		kind("command", ref("command"), "it exits 0", schema{"contains": text}),
		kind("looks", text, "the model judges so", nil),
		kind("not", ref("check"), "it is known to be false", nil),
	)
}

func stepSchema() schema {
	steps := []schema{{"const": action.Wait}, object(schema{"launch": ref("app")}, "launch")}
	for _, name := range slices.Sorted(maps.Keys(ownSteps)) {
		steps = append(steps, ownStepSchema(name))
	}
	for _, spec := range notation.Verbs() {
		properties := propertiesOf(besideVerbs)
		properties[string(spec.Verb)] = described(verbSchema(spec), spec.Help)
		steps = append(steps, object(properties, string(spec.Verb)))
	}
	return anyOf(steps...)
}

func ownStepSchema(name string) schema {
	properties := propertiesOf(ownSteps[name])
	properties[name] = map[string]schema{
		"do":       described(ref("text"), "a sentence for the model"),
		"expect":   described(oneOrMore(ref("check")), "what must be true now"),
		"run":      ref("command"),
		"for_each": described(ref("text"), "a CSV file, or ${name} for what read has kept"),
	}[name]
	if name == "for_each" {
		return object(properties, name, "steps")
	}
	return object(properties, name)
}

func verbSchema(spec action.Spec) schema {
	properties := propertiesOf(slices.Concat(spec.Required, spec.Optional, besideVerbs))
	if spec.Takes("target") {
		maps.Copy(properties, targetProperties())
	}
	forms := []schema{object(properties, slices.DeleteFunc(slices.Clone(spec.Required), func(field string) bool { return field == "target" })...)}
	switch main := notation.Shorthand(spec); main {
	case "":
	case "target":
		forms = append(forms, ref("text"))
	default:
		forms = append(forms, fieldSchema(main))
	}
	if len(spec.Required) == 0 {
		forms = append(forms, schema{"type": "null"})
	}
	return anyOf(forms...)
}

func propertiesOf(fields []string) schema {
	properties := schema{}
	for _, field := range fields {
		properties[field] = fieldSchema(field)
	}
	return properties
}

func fieldSchema(field string) schema {
	switch field {
	case "target", "to":
		return ref("target")
	case "optional", "overwrite", "header":
		return ref("flag")
	case "amount":
		return ref("number")
	case "timeout":
		return ref("time")
	case "app":
		return ref("command")
	case "guard":
		return ref("guard")
	case "steps":
		return listOf(ref("step"))
	}
	return ref("text")
}
