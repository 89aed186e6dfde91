package reply

import "testing"

func TestReadVerdict(t *testing.T) {
	for text, want := range map[string]Verdict{
		`{"seen":"a chart","holds":true}`:                {Holds: true, Seen: "a chart"},
		`{"seen":"a sum","holds":true,"answer":437}`:     {Holds: true, Seen: "a sum", Answer: "437"},
		"```\n{'seen': 'a form', 'holds': False}\n```":   {Seen: "a form"},
		`{"seen":"says \"holds\":true","holds":"false"}`: {Seen: `says "holds":true`},
		"YES":                                   {Holds: true},
		"**Yes**, it is saved.":                 {Holds: true, Seen: "it is saved."},
		"<think>Yes.</think>\nNo - it is blank": {Seen: "it is blank"},
	} {
		if got, err := ReadVerdict(said(text)); err != nil || got != want {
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
		if got, err := ReadVerdict(said(text)); got.Holds || err == nil {
			t.Errorf("%s: got %v, %v; want an error", text, got, err)
		}
	}
	if got, err := ReadVerdict(thought("Yes, let me look.")); got.Holds || err == nil {
		t.Errorf("a yes in the thinking field: got %v, %v; want an error", got, err)
	}
}
