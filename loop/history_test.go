package loop

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/trace"
)

const testRoom = 3000

// live takes 300 steps with a note for each, and returns what the model is told after each.
func (h *history) live(noteOf func(step int) string) (told []string) {
	for step := 1; step <= 300; step++ {
		h.note(noteOf(step))
		h.step(Step{Action: action.Click, Description: `click {role: button, name: "Save"}`, Seen: []string{fmt.Sprintf(`new text "Order %d has been saved"`, step)}})
		told = append(told, strings.Join(h.within(testRoom), "\n"))
	}
	return told
}

func unlikeAnyOther(step int) string {
	return fmt.Sprintf("Now I enter the order of the customer %c%c", 'a'+step/26, 'a'+step%26)
}

func TestALongHistoryStaysFlatAndCoversTheRun(t *testing.T) {
	var h history
	told := h.live(unlikeAnyOther)
	for i, text := range told[20:] {
		if len(text) > testRoom || len(text) < testRoom*9/10 {
			t.Fatalf("step %d takes %d bytes", i+21, len(text))
		}
	}
	if last := told[299]; !strings.Contains(last, fmt.Sprintf("(%d earlier steps", h.Folded)) || !strings.Contains(last, fmt.Sprintf("\n%d. click", h.Folded+1)) {
		t.Errorf("steps fall between the count and the recent lines:\n%s", last)
	}
	var perSixth [6]int
	for _, note := range h.Notes {
		perSixth[note.After/50]++
	}
	if slices.Contains(perSixth[:], 0) || perSixth[0] >= perSixth[5] {
		t.Errorf("the notes are spread as %v", perSixth)
	}
}

func TestRepeatsAreDroppedFirstAndFactsLast(t *testing.T) {
	const fact, single = "Remember: the invoice is 4711", "The list is sorted by date"
	noting := func(other func(int) string) func(int) string {
		return func(step int) string {
			if note, isSpecial := map[int]string{7: fact, 8: single}[step]; isSpecial {
				return note
			}
			return other(step)
		}
	}
	amongRepeats := new(history).live(noting(func(step int) string { return fmt.Sprint("Entering row ", step) }))[299]
	if !strings.Contains(amongRepeats, single) {
		t.Errorf("a repeat was kept in the place of a single note:\n%s", amongRepeats)
	}
	if amongSingles := new(history).live(noting(unlikeAnyOther))[299]; !strings.Contains(amongSingles, fact) || strings.Contains(amongSingles, single) {
		t.Errorf("want only the fact to outlast its stretch:\n%s", amongSingles)
	}
	onlyFacts := new(history).live(func(step int) string { return fmt.Sprint("Remember: 第", step, strings.Repeat("很长", 100)) })[299]
	if len(onlyFacts) > testRoom || !strings.Contains(onlyFacts, "300. click") {
		t.Errorf("facts have crowded out the last step, in %d bytes", len(onlyFacts))
	}
}

func TestTheOldestPinsGoFirst(t *testing.T) {
	var p pursuit
	for i := range 100 {
		p.pinMessage(trace.Message{Text: fmt.Sprint("<", i, ">", strings.Repeat(" word", 100))})
	}
	if task := p.wholeTask(); len(task) > 6000 || !strings.Contains(task, "<98>") || !strings.Contains(task, "<99>") {
		t.Errorf("in %d bytes:\n%s", len(task), task)
	}
}
