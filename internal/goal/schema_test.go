package goal

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v4"

	"github.com/runtask/runtask/internal/desktest"
)

func TestThePublishedSchemaIsCurrent(t *testing.T) {
	if published, err := os.ReadFile("../../docs/goal.schema.json"); err != nil || !bytes.Equal(published, Schema()) {
		t.Errorf("run: run-task goal --schema > docs/goal.schema.json (%v)", err)
	}
}

const everyKey = `
version: 1
name: All
description: Each key once
x-mine: 1
vars: {a: 1}
launch: [mousepad, {command: [a, b], env: {A: b}, cwd: c}]
window: Notes
setup: [make seed, {run: a, optional: true, timeout: 5}]
teardown: a
limits: {steps: 5, tokens: 100, timeout: 1m}
allow: irreversible
secrets: [PIN]
steps:
  - {click: a, optional: true, timeout: 2s, guard: it is Ada's}
  - double_click: {role: button, name: a, id: b, in: c, near: d}
  - right_click: {target: {name: a}, guard: {text: a}}
  - hover: a
  - drag: {target: a, to: b}
  - scroll: {direction: up, amount: 2}
  - type: a
  - set_value: {target: a, text: 1}
  - select: {target: a, text: b}
  - press: ctrl+s
  - read: {target: a, as: kept, text: "A1:B2"}
  - save_as: {path: a, overwrite: true}
  - launch: {app: a, text: b}
  - launch: {command: a, env: {A: b}}
  - focus: a
  - wait: 2
  - wait
  - {do: a, timeout: 1m}
  - {for_each: "${kept}", as: r, header: false, steps: [{run: [a, "${r.1}"]}]}
expect:
  - {element: a, value: b, checked: true, enabled: false, count: "${a}", timeout: 1}
  - {file: a, equals: a, contains: a, matches: a}
  - {command: a, contains: a}
  - {not: {gone: a}}
  - {window: a}
  - {looks: a}
`

func TestTheSchemaAndTheReaderAgree(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(Schema(), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	verdicts := map[string]bool{
		everyKey: true, Starter(): true,
		"lauch: a" + checked: false, "steps: [{clik: a}]" + checked: false, "steps: [{type: {target: a}}]" + checked: false,
		"steps: [{click: a, type: b}]" + checked: false, "steps: [{done: a}]" + checked: false, "expect: {text: a, file: b}": false,
		"steps: [{click: {role: buton}}]" + checked: false,
	}
	examples, _ := filepath.Glob("../../examples/*.yaml")
	for _, example := range examples {
		text, _ := os.ReadFile(example)
		verdicts[string(text)] = true
	}
	for text, isValid := range verdicts {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		_, mistakes := Load(desktest.File(t, "g.yaml", text), Given{})
		if err := resolved.Validate(document); (err == nil) != isValid || (mistakes == nil) != isValid {
			t.Errorf("the schema says %.300v, and the reader %v, of\n%s", err, mistakes, text)
		}
	}
}
