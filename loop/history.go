package loop

import (
	"fmt"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
)

// A history is the last lines of what happened, as the model is told it.
type history []string

func (h *history) add(line string) {
	const mostLines = 60 // more than a request has room for
	*h = append((*h)[max(0, len(*h)-mostLines):], excerpt.Cut(line, 900))
}

func (h *history) note(note string) {
	if note != "" {
		h.add("Your note: " + excerpt.Quote(note, 400))
	}
}

func (h *history) step(number int, s Step) {
	var outcome []string
	switch effect := gate.Effect(s.Effect); {
	case effect == gate.NotSent:
		outcome = []string{"NOT DONE"}
	case effect == gate.Unknown:
		outcome = []string{"it is unknown whether this took effect"}
	case effect == gate.None && s.Action != string(action.Read) && s.Action != string(action.Zoom):
		outcome = []string{"nothing visibly changed"}
	case len(s.Seen) == 0:
		outcome = []string{"the window changed"}
	}
	h.add(fmt.Sprintf("%d. %s -> %s", number, s.Description, strings.Join(append(outcome, s.Seen...), "; ")))
}

// describeKept shows most of what was read last, and the start of the rest.
func describeKept(kept []gate.Keepsake) (lines []string) {
	for i, k := range kept {
		shown := 600
		if i == len(kept)-1 {
			shown = 4000
		}
		line := excerpt.Quote(k.Name, 60) + " = " + excerpt.Quote(k.Text, shown)
		if runes := []rune(k.Text); len(runes) > shown {
			line += fmt.Sprintf(" (%d lines in all, which end with %s)", strings.Count(k.Text, "\n")+1, excerpt.Quote(string(runes[len(runes)-200:]), 200))
		}
		lines = append(lines, line)
	}
	return lines
}
