package desktest

import (
	"encoding/json"
	"testing"
)

// An Answer has the fields of any tool's answer that tests look at.
type Answer struct {
	OK, Found, Done, Holds, Stable                 bool
	Action, Detail, Effect, Method, Answer, Result string
	ForegroundTitle                                string `json:"foreground_title"`
	TaskID                                         string `json:"task_id"`
	Divergence                                     []string
	Error                                          struct{ Code, Message string }

	Text                   any
	Element                Element
	Elements, Candidates   []Element
	Window                 Window
	Windows, Modals, Parts []Window
	Apps                   []struct {
		Name    string
		Running bool
		Aliases []string
	}
	Width, Height, Quality int
	Scale                  float64
	Screenshot             *Answer
	Results                []Answer
	Entries                []struct{ Action, Source, Effect string }

	// JSON is all of it, as it came.
	JSON string `json:"-"`
}

// An Element is one of an [Answer].
type Element struct {
	ID          int
	Name, Value string
	ControlType string `json:"control_type"`
	BBox        [4]int
	Center      [2]int
}

// A Window is one of an [Answer].
type Window struct {
	ID                uint64
	Kind, Title, Text string
	Origin            [2]int
	Minimized         bool
}

// ParseAnswer reads a tool's answer.
func ParseAnswer(t testing.TB, data []byte) Answer {
	t.Helper()
	answer := Answer{JSON: string(data)}
	if err := json.Unmarshal(data, &answer); err != nil {
		t.Fatalf("%v: %s", err, data)
	}
	return answer
}

// Named returns the first of its elements with a name.
func (a Answer) Named(t testing.TB, name string) Element {
	t.Helper()
	for _, e := range a.Elements {
		if e.Name == name {
			return e
		}
	}
	t.Fatalf("no element is called %q in %s", name, a.JSON)
	return Element{}
}
