package loop

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/trace"
)

// A history is what has happened, as the model is told it: the last lines in full, and of the rest, some of its notes.
type history trace.History

func (h *history) add(line string) {
	h.Recent = append(h.Recent, trace.Line{After: h.Steps, Text: excerpt.Cut(line, 900)})
}

func (h *history) note(note string) {
	if note != "" {
		h.Recent = append(h.Recent, trace.Line{After: h.Steps, Text: note, IsNote: true})
	}
}

func (h *history) step(s Step) {
	h.Steps++
	h.add(fmt.Sprintf("%d. %s", h.Steps, describeStep(s)))
}

// within folds the history until its lines fit in room bytes, and returns them. The notes
// take their share out of that room, so that a request stops growing once folding has begun.
func (h *history) within(room int) []string {
	h.thin(room)
	for size := sizeOf(h.recentLines()); len(h.Recent) > 1 && size+sizeOf(h.foldedLines()) > room; {
		oldest := h.Recent[0]
		h.Recent, h.Folded, size = h.Recent[1:], oldest.After, size-len(recentLine(oldest))-1
		if oldest.IsNote {
			h.Notes = append(slices.DeleteFunc(h.Notes, func(n trace.Line) bool { return n.Text == oldest.Text }), oldest)
			h.thin(room)
		}
	}
	lines := slices.Concat(h.foldedLines(), h.recentLines())
	if excess := sizeOf(lines) - room; excess > 0 { // one long step must not cost the notes
		last := &lines[len(lines)-1]
		*last = strings.ToValidUTF8((*last)[:max(0, len(*last)-excess-len("…"))], "") + "…"
	}
	return lines
}

func (h *history) recentLines() (lines []string) {
	for _, line := range h.Recent {
		lines = append(lines, recentLine(line))
	}
	return lines
}

func recentLine(line trace.Line) string {
	if line.IsNote {
		return "Your note: " + excerpt.Quote(line.Text, 400)
	}
	return line.Text
}

func (h *history) foldedLines() (lines []string) {
	if h.Folded > 0 {
		lines = []string{fmt.Sprintf("(%d earlier steps are folded away.)", h.Folded)}
	}
	for _, note := range h.Notes {
		lines = append(lines, fmt.Sprintf("Note at step %d: %s", note.After+1, excerpt.Quote(note.Text, 400)))
	}
	return lines
}

func sizeOf(lines []string) (size int) {
	for _, line := range lines {
		size += len(line) + 1
	}
	return size
}

// thin drops notes until they fit their share of the room, which is larger for those to be remembered.
func (h *history) thin(room int) {
	for len(h.Notes) > 0 {
		i, share := h.leastNeeded(), room*2/5
		if isToRemember(h.Notes[i]) {
			share = room * 3 / 5
		}
		if sizeOf(h.foldedLines()) <= share {
			return
		}
		h.Notes = slices.Delete(h.Notes, i, i+1)
	}
}

// leastNeeded takes a note that is much like another first, and one to be remembered
// last. Among equals it takes the one that leaves the smallest gap for its age.
func (h *history) leastNeeded() (least int) {
	const repeated, single, toRemember = 0, 1, 2
	alike := map[string]int{}
	for _, note := range h.Notes {
		alike[gistOf(note)]++
	}
	var lowest []float64
	for i, note := range h.Notes {
		rank, gap := single, math.Inf(1)
		if isToRemember(note) {
			rank = toRemember
		} else if alike[gistOf(note)] > 1 {
			rank = repeated
		}
		if i > 0 && i < len(h.Notes)-1 {
			gap = float64(h.Notes[i+1].After-h.Notes[i-1].After) / math.Sqrt(float64(h.Folded-note.After+1))
		}
		if need := []float64{float64(rank), gap}; i == 0 || slices.Compare(need, lowest) < 0 {
			least, lowest = i, need
		}
	}
	return least
}

func isToRemember(note trace.Line) bool { return beginsWith(note.Text, "remember:") }

func beginsWith(text, lowerCase string) bool {
	return strings.HasPrefix(strings.ToLower(text), lowerCase)
}

// gistOf is the same for notes that differ only in numbers, case and punctuation.
func gistOf(note trace.Line) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(note.Text), func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

func describeStep(s Step) string {
	var outcome []string
	switch {
	case s.Effect == action.NotSent:
		outcome = []string{"NOT DONE"}
	case s.Effect == action.Unknown:
		outcome = []string{"it is unknown whether this took effect"}
	case s.Action == action.Zoom:
		outcome = []string{"it was shown enlarged"}
	case s.Effect == action.Unchanged && s.Action != action.Read:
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
