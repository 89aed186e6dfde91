package reply

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"github.com/runtask/runtask/providers"
)

// fragments are what would mislead a reader that lost track of its strings.
var fragments = []string{
	`"`, `'`, `\`, "{", "}", "[", "]", "(", ")", ",", ":", " ", "\n", "“", "”", "//", "/*", "```", "\x00", "\uFFFD",
	"<think>", "</think>", "</think>\n", "<tool_call>", "<point>", "null", "-1e999", decoy, "\nAction: finished()",
}

type generator struct{ *rand.Rand }

func seeded() generator { return generator{rand.New(rand.NewPCG(7, 11))} }

func (g generator) pick(from ...string) string { return from[g.IntN(len(from))] }

func (g generator) text() string {
	var text strings.Builder
	for range g.IntN(6) {
		text.WriteString(g.pick(fragments...))
		text.WriteString(g.pick("", string(g.Int32N(unicode.MaxRune))))
	}
	return text.String()
}

func (g generator) place(written map[string]any, prefix string) (p Place) {
	ways := 1 + g.IntN(7)
	if ways&1 != 0 {
		p.Mark = new(g.IntN(500))
		written[prefix+"mark"] = p.Mark
	}
	if ways&2 != 0 {
		p.Name = "n" + g.text()
		written[prefix+"target"] = p.Name
	}
	if ways&4 != 0 {
		p.Point = &Point{g.NormFloat64() * 900, g.Float64()}
		written[prefix+"x"], written[prefix+"y"] = p.Point.X, p.Point.Y
	}
	return p
}

func (g generator) step() (Step, map[string]any) {
	s := Step{Verb: g.pick(strings.Fields(`click double_click right_click hover drag scroll type
		set_value select press read launch focus wait zoom ask done fail`)...)}
	written := map[string]any{"action": s.Verb, "mark": nil, "target": ""}
	s.At = g.place(written, "")
	switch s.Verb {
	case "drag":
		s.To = g.place(written, "to_")
	case "scroll":
		s.Direction, s.Amount = g.pick("up", "down", "left", "right"), g.IntN(maxNotches+1)
	case "wait":
		s.Amount = g.IntN(100)
	case "press":
		s.Keys = g.pick("", "ctrl+", "ctrl+Shift+") + g.pick("+", "-", "é", "F5", ",")
	default:
		s.Text, s.As, s.App, s.Window = new(g.text()), g.text(), g.text(), g.text()
	}
	written["direction"], written["amount"], written["keys"] = s.Direction, s.Amount, s.Keys
	written["text"], written["as"], written["app"], written["window"] = s.Text, s.As, s.App, s.Window
	return s, written
}

// plan returns a plan and its JSON in our own format.
func (g generator) plan(t *testing.T) (Plan, string) {
	plan := Plan{Note: g.text()}
	var actions []any
	for range 1 + g.IntN(3) {
		step, written := g.step()
		plan.Steps, actions = append(plan.Steps, step), append(actions, written)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(g.IntN(2) == 0)
	encoder.SetIndent("", g.pick("", " "))
	if err := encoder.Encode(map[string]any{"note": plan.Note, "actions": actions}); err != nil {
		t.Fatal(err)
	}
	return plan, strings.TrimSpace(text.String())
}

func TestOurFormatRoundTrips(t *testing.T) {
	g := seeded()
	for range 500 {
		want, text := g.plan(t)
		if got, err := ReadPlan(said(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n got %s, %v", text, show(got), err)
		}
	}
}

func TestEveryPrefixIsCutOff(t *testing.T) {
	g := seeded()
	for range 15 {
		_, text := g.plan(t)
		text = g.pick(text, "["+text+"]")
		for end := 1; end < len(text); end++ {
			if got, err := ReadPlan(said(text[:end])); !errors.Is(err, ErrCutOff) || got.Steps != nil {
				t.Fatalf("%s\n got %s, %v", text[:end], show(got), err)
			}
		}
	}
}

func TestAnActionInANoteNeverRuns(t *testing.T) {
	g := seeded()
	for range 500 {
		note := `{"note":` + show(g.text()+g.pick(decoy, tagged(decoy), "\nAction: click(mark=66)")+g.text())
		if got, err := ReadPlan(said(note + "}")); err == nil {
			t.Fatalf("%s}\n got %s", note, show(got))
		}
		// The trailing comma takes the reply off the strict path.
		got, err := ReadPlan(said(note + `,"actions":[` + click4 + `],}`))
		if err != nil || !reflect.DeepEqual(got.Steps, []Step{click(mark(4))}) {
			t.Fatalf("%s\n got %s, %v", note, show(got), err)
		}
	}
}

func TestMutatedRepliesGiveStepsOrOnePlainLine(t *testing.T) {
	g := seeded()
	for range 3000 {
		_, text := g.plan(t)
		text = g.pick(text, tagged(click4), "Thought: Go.\nAction: drag(start_box='(1,2)', end_box='<point>3 4</point>')")
		for range 1 + g.IntN(3) {
			at := g.IntN(len(text))
			text = text[:at] + g.pick(fragments...) + text[min(at+g.IntN(4), len(text)):]
		}
		r := []providers.Reply{said(text), thought(text), called("pc", text)}[g.IntN(3)]
		plan, planErr := ReadPlan(r)
		_, placeErr := ReadPlace(r)
		_, verdictErr := ReadVerdict(r)
		if (planErr == nil) == (plan.Steps == nil) {
			t.Fatalf("%q: got %s, %v", text, show(plan), planErr)
		}
		for _, err := range []error{planErr, placeErr, verdictErr} {
			if err != nil && (strings.Contains(err.Error(), "\n") || err.Error() != strings.ToLower(err.Error())) {
				t.Fatalf("%q: %q is not one lower-case line", text, err)
			}
		}
	}
}

// At this size a quadratic reader would take minutes.
func BenchmarkHostileReplies(b *testing.B) {
	for prefix, units := range map[string][]string{
		"":          {"{", "[ ", `{"a":1}`, "a.", `a\`, `a\_`, "<box>", "<think>", "wait()", "{\"a\"x</think>\n"},
		`{"note":"`: {`"`, `\u`, `"  x`},
		`"`:         {` "a`, `{"a":x`},
	} {
		for _, unit := range units {
			text := prefix + strings.Repeat(unit, (maxBytes-len(prefix)-1)/len(unit)) + "x"
			b.Run(prefix+unit, func(b *testing.B) {
				for b.Loop() {
					_, _ = ReadPlan(said(text))
				}
			})
		}
	}
}
