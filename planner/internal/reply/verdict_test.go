package reply

import "testing"

func TestReadVerdict(t *testing.T) {
	type verdict struct {
		holds bool
		why   string
	}
	for text, want := range map[string]verdict{
		`{"seen":"a chart","holds":true}`:                {true, "a chart"},
		"```\n{'seen': 'a form', 'holds': False}\n```":   {false, "a form"},
		`{"seen":"says \"holds\":true","holds":"false"}`: {false, `says "holds":true`},
		"YES":                                   {true, ""},
		"**Yes**, it is saved.":                 {true, "it is saved."},
		"<think>Yes.</think>\nNo - it is blank": {false, "it is blank"},
	} {
		holds, why, err := ReadVerdict(said(text))
		if got := (verdict{holds, why}); err != nil || got != want {
			t.Errorf("%s\n got %v, %v; want %v", text, got, err, want)
		}
	}
}

func TestUnclearVerdictsAreErrors(t *testing.T) {
	for _, text := range []string{
		"", "Probably.", "No errors are shown.", "Yes and No buttons show.", "Yesterday's file.", "Yes?",
		`{"seen":"a chart"}`, `{"holds":null}`, `{"holds":1}`, `{"holds":tru`,
		`{"holds":true} {"holds":false}`, `Yes. {"holds":false}`,
	} {
		if holds, _, err := ReadVerdict(said(text)); holds || err == nil {
			t.Errorf("%s: got %v, %v; want an error", text, holds, err)
		}
	}
	if holds, _, err := ReadVerdict(thought("Yes, let me look.")); holds || err == nil {
		t.Errorf("a yes in the thinking field: got %v, %v; want an error", holds, err)
	}
}
