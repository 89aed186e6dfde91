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

func (h *history) step(number int, s Step) { h.add(fmt.Sprintf("%d. %s", number, describeStep(s))) }

func describeStep(s Step) string {
	var outcome []string
	switch {
	case s.Effect == action.NotSent:
		outcome = []string{"NOT DONE"}
	case s.Effect == action.Unknown:
		outcome = []string{"it is unknown whether this took effect"}
	case s.Effect == action.Unchanged && s.Action != action.Read && s.Action != action.Zoom:
		outcome = []string{"nothing visibly changed"}
	case len(s.Seen) == 0:
		outcome = []string{"the window changed"}
	}
	outcome = append(outcome, s.Seen...)
	for _, divergence := range s.Divergence {
		outcome = append(outcome, "("+strings.ReplaceAll(string(divergence), "_", " ")+")")
	}
	return s.Description + " -> " + strings.Join(outcome, "; ")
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
