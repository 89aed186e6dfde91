package som

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
)

// Limits on what is quoted from the screen, in characters.
const (
	maxName     = 100
	maxValue    = 200
	maxDocument = 1500
	maxOthers   = 15
)

// Describe lists the frame for a model, in about limit bytes at most: the
// marks, the other text, and the other windows. All that comes from the screen is quoted.
func (f *Frame) Describe(limit int) string {
	var b strings.Builder
	if f.Window.ID == 0 {
		b.WriteString("No window of this task is open.\n")
	} else {
		fmt.Fprintf(&b, "Window: %s\n", f.title())
	}
	if caveat := f.Caveat(); caveat != "" {
		fmt.Fprintf(&b, "Note: %s.\n", caveat)
	}
	others := f.otherWindows()
	list(&b, "Marks", f.markLines(limit*3/4-b.Len()), limit)
	list(&b, "Other text in the window, line by line", f.TextLines(), limit-len(strings.Join(others, "\n")))
	list(&b, "Other open windows", others, limit+maxName)
	return b.String()
}

// Caveat says why the marks may be incomplete or wrong, or returns "".
func (f *Frame) Caveat() string {
	const fromPixels = "read from the picture, so a name may be misread, plain text may have a mark, and a control may have none"
	switch {
	case f.HasDrawn() && f.Gap != "":
		return "the marks are " + fromPixels + ": " + string(f.Gap)
	case f.HasDrawn():
		return "some marks are " + fromPixels
	case f.Gap != "":
		return "controls may lack marks: " + string(f.Gap)
	}
	return ""
}

// list writes as many lines as keep b within limit.
func list(b *strings.Builder, heading string, lines []string, limit int) {
	for i, line := range lines {
		if i == 0 {
			b.WriteString(heading + ":\n")
		}
		if b.Len()+len(line) > limit {
			fmt.Fprintf(b, "(%d more, left out for length)\n", len(lines)-i)
			return
		}
		b.WriteString(line + "\n")
	}
}

func (f *Frame) title() string {
	title := describeWindow(f.Window)
	if owner, ok := windowByID(f.Shown, f.Window.Owner); ok {
		title += ", a dialog of " + excerpt.Quote(owner.Title, maxName) + ", which has no marks meanwhile"
	}
	return title
}

func describeWindow(w platform.Window) string {
	text := excerpt.Quote(w.Title, maxName)
	if w.App != "" {
		text += " of app " + excerpt.Quote(w.App, maxName)
	}
	if w.Hidden {
		text += " (minimised)"
	}
	return text
}

func (f *Frame) otherWindows() (lines []string) {
	for _, w := range f.Others[:min(len(f.Others), maxOthers)] {
		lines = append(lines, describeWindow(w))
	}
	return lines
}

// markLines leaves out the least needed marks, where not all fit in limit bytes.
func (f *Frame) markLines(limit int) (lines []string) {
	told := map[int]string{}
	for _, i := range slices.SortedStableFunc(slices.Values(f.Marks), func(a, b int) int { return f.rank(&f.Elements[a]) - f.rank(&f.Elements[b]) }) {
		e := &f.Elements[i]
		if line := fmt.Sprintf("[%d] %s%s%s", e.Mark, e, e.Status(), f.cellsInSight(e)); len(line) < limit {
			told[i], limit = line, limit-len(line)-1
		}
	}
	var window platform.WindowID
	for _, i := range f.Marks {
		w := f.WindowOf(&f.Elements[i])
		switch {
		case told[i] == "":
			continue
		case w.ID != window && w.Kind == platform.Popup:
			lines = append(lines, "(in an open menu or list)")
		case w.ID != window && (window != 0 || w.ID != f.Window.ID):
			lines = append(lines, "(in window "+excerpt.Quote(w.Title, maxName)+")")
		}
		lines, window = append(lines, told[i]), w.ID
	}
	if left := len(f.Marks) - len(told); left > 0 {
		lines = append(lines, fmt.Sprintf("(%d more, left out for length)", left))
	}
	return lines
}

// String is the element's role and name.
func (e *Element) String() string {
	text := string(e.Role)
	if e.Name != "" {
		text += " " + excerpt.Quote(e.Name, maxName)
	} else if e.ID != "" {
		text += " with id " + excerpt.Quote(e.ID, maxName/2)
	}
	if e.Near != "" {
		text += " near " + excerpt.Quote(e.Near, maxName/2)
	}
	return text
}

// Status is the element's value and states, to be written after its name.
func (e *Element) Status() (text string) {
	switch {
	case e.State.Has(platform.Multiline) && len([]rune(e.Value)) > maxDocument:
		// Work mostly goes on at the end of a document.
		runes := []rune(e.Value)
		text = " = " + excerpt.Quote(string(runes[:maxDocument/2])+" … "+string(runes[len(runes)-maxDocument/2:]), 2*maxDocument)
	case e.State.Has(platform.Multiline) && e.Role == platform.RoleTextbox:
		text = " = " + excerpt.Quote(e.Value, maxDocument)
	case e.Value != "" || e.Role == platform.RoleTextbox || e.Role == platform.RoleCombobox && e.State.Has(platform.Editable):
		text = " = " + excerpt.Quote(e.Value, maxValue)
	}
	if states := append(e.States(), e.caret()...); len(states) > 0 {
		text += " (" + strings.Join(states, ", ") + ")"
	}
	return text
}

// caret says where typing would go, which a picture may not show.
func (e *Element) caret() []string {
	const context = 24
	value := []rune(e.Value)
	switch {
	case e.Role != platform.RoleTextbox || !e.State.Has(platform.Focused) || !e.State.Has(platform.Editable) ||
		e.State.Has(platform.Selected) || len(value) == 0 || e.Caret < 0 || e.Caret > len(value):
		return nil
	case e.Caret == len(value):
		return []string{"caret at the end"}
	case e.Caret == 0:
		return []string{"caret at the start"}
	}
	return []string{"caret after " + excerpt.Quote(string(value[max(0, e.Caret-context):e.Caret]), context)}
}

// States names the states that are worth telling.
func (e *Element) States() (words []string) {
	note := func(holds bool, word string) {
		if holds {
			words = append(words, word)
		}
	}
	isTextbox := e.Role == platform.RoleTextbox
	note(e.State.Has(platform.Focused), "focused")
	note(e.State.Has(platform.Checked), "checked")
	note(!e.State.Has(platform.Checked) && isTicked(e), "unchecked")
	note(e.State.Has(platform.Selected) && !isTextbox, "selected")
	note(e.State.Has(platform.Selected) && isTextbox, "some or all of its text is selected")
	note(e.State.Has(platform.Expanded), "expanded")
	note(!e.State.Has(platform.Editable) && isTextbox, "read-only")
	note(e.State.Has(platform.Overflows), "more is out of sight")
	note(e.State.Has(platform.Disabled), "disabled")
	return words
}

func (f *Frame) cellsInSight(sheet *Element) string {
	if sheet.Role != platform.RoleSheet {
		return ""
	}
	var names []string
	for i := range f.Elements {
		if cell := &f.Elements[i]; cell.Visible() && f.Parent(cell) == sheet {
			names = append(names, cell.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return fmt.Sprintf(` showing %s to %s; each of these cells is a target by its address, as in "target": %[1]q`, names[0], names[len(names)-1])
}

// TextLines returns, quoted, what can be read in the window and is not in the list of marks.
func (f *Frame) TextLines() (lines []string) {
	var texts []*Element
	for i := range f.Elements {
		e := &f.Elements[i]
		readable := e.Control || e.Role == platform.RoleText || e.Role == platform.RoleProgress || f.isLeaf(i) && e.Role != platform.RoleGroup &&
			(e.Role == platform.RoleHeader || e.Role == platform.RoleItem || e.Role == platform.RoleCell && f.Parent(e).Role != platform.RoleSheet)
		if readable && e.Visible() && e.Mark == 0 && !e.spoken && e.Name+e.Value != "" && !f.repeatsParent(e) {
			texts = append(texts, e)
		}
	}
	for _, row := range f.lines(texts) {
		var parts []string
		for _, e := range row {
			part := excerpt.Quote(e.Name, 3*maxValue)
			if e.Value != "" {
				part += "=" + excerpt.Quote(e.Value, maxValue)
			}
			parts = append(parts, part)
		}
		lines = append(lines, strings.Join(parts, " "))
	}
	return lines
}

func (f *Frame) isLeaf(i int) bool { return i+1 == len(f.Elements) || f.Elements[i+1].Parent != i }

// repeatsParent reports whether e is part of a text that is already told, as a heading's words are.
func (f *Frame) repeatsParent(e *Element) bool {
	parent := f.Parent(e)
	return parent != nil && parent.Role == platform.RoleText && strings.Contains(parent.Name, e.Name)
}

// Texts returns all that a person could read in the window: each name and
// value, and each line whose words are split over several elements.
func (f *Frame) Texts() (texts []string) {
	var words []*Element
	for i := range f.Elements {
		e := &f.Elements[i]
		if !e.Visible() || e.Role == platform.RoleWindow {
			continue
		}
		texts = append(texts, e.Value)
		isAddress := e.Role == platform.RoleCell && f.Parent(e).Role == platform.RoleSheet
		if !isAddress && !e.IsArea() && e.Role != platform.RoleImage && !e.IsRemembered {
			texts = append(texts, e.Name)
		}
		if e.Role == platform.RoleText && e.Name != "" && !e.IsRemembered && !f.repeatsParent(e) {
			words = append(words, e)
		}
	}
	for _, row := range f.lines(words) {
		line := ""
		for _, e := range row {
			line += e.Name + " "
		}
		texts = append(texts, line)
	}
	return append(texts, paragraphs(slices.DeleteFunc(words, func(e *Element) bool { return !e.IsDrawn() }))...)
}

// paragraphs joins the drawn lines that one text has been wrapped into. They must come from the top down.
func paragraphs(lines []*Element) (texts []string) {
	const shortestFull = 8 // heights of a line, which few rows of a list reach
	textUpTo := map[*Element]string{}
	for i, e := range lines {
		textUpTo[e] = e.Name
		for _, above := range lines[:i] {
			a, b := above.Bounds, e.Bounds
			isClose := a.Max.Y <= b.Min.Y && b.Min.Y-a.Max.Y < a.Dy() && a.Min.X < b.Max.X && b.Min.X < a.Max.X
			if isClose && a.Dx() >= shortestFull*a.Dy() {
				textUpTo[e] = textUpTo[above] + " " + e.Name
				texts = append(texts, textUpTo[e])
			}
		}
	}
	return texts
}
