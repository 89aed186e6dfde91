package gate

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

var saveWord = regexp.MustCompile(`(?i)\b(save|export|eksport|speichern|enregistrer|guardar|salva|opslaan|zapisz|spara)|сохран|экспорт|保存|另存|儲存`)

func isDialog(f *som.Frame) bool {
	return f.Window.Owner != 0 || slices.ContainsFunc(dialogsIn(f), func(e *som.Element) bool { return e.Role == platform.RoleWindow })
}

// isChooser reports whether a dialog is made as a file dialog is, be it to save or to open.
func isChooser(f *som.Frame) bool {
	return isDialog(f) && nameField(f) != nil && len(listsOf(f)) > 0 || isMacPanel(f)
}

// isSaveDialog needs a word, except in GTK and on a Mac: other toolkits lay out Open and Save alike.
func isSaveDialog(f *som.Frame) bool {
	button := defaultButton(f)
	return isChooser(f) && (isGTKSave(f) || isMacPanel(f) || saveWord.MatchString(f.Window.Title) || button != nil && saveWord.MatchString(button.Name))
}

// isGTKSave knows a chooser by its name field, which stands above both the places and the files.
func isGTKSave(chooser *som.Frame) bool {
	lists, field := listsOf(chooser), nameField(chooser)
	return len(lists) > 1 && !slices.ContainsFunc(lists, func(list *som.Element) bool { return list.Bounds.Min.Y < field.Bounds.Max.Y })
}

// nameField returns the line of text that has the keyboard, or else the only one.
func nameField(f *som.Frame) *som.Element {
	switch lines := linesOf(f); {
	case slices.Contains(lines, f.Focused()):
		return f.Focused()
	case len(lines) == 1:
		return lines[0]
	}
	return nil
}

// answerTo returns the button that takes the save on, or nil if a dialog is none that it knows.
func (s *save) answerTo(dialog *som.Frame) *som.Element {
	buttons := buttonsOf(dialog)
	isOffice := strings.HasPrefix(dialog.Window.Program, "soffice")
	odf := slices.IndexFunc(buttons, func(e *som.Element) bool { return strings.Contains(e.Name, "ODF") })
	switch {
	case s.asksToReplace(dialog):
		// The app may mean another file, having added an extension.
		if s.file.existed() && s.namesFile(dialog) {
			return s.replaceButton(dialog)
		}
	case isOffice && len(buttons) == 2 && odf >= 0: // ODF, or the format that the path asks for?
		return buttons[1-odf]
	case isOffice && strings.EqualFold(filepath.Ext(s.file.path), ".csv") && len(linesOf(dialog)) > 1: // which delimiters?
		return first(buttons, func(e *som.Element) bool { return policy.Agrees(e.Name) })
	}
	return nil
}

func (s *save) asksToReplace(dialog *som.Frame) bool { return s.replaceButton(dialog) != nil }

// replaceButton goes by the policy's words. In other languages it knows GTK's question, whose second button is the yes.
func (s *save) replaceButton(dialog *som.Frame) *som.Element {
	buttons := buttonsOf(dialog)
	replaces := first(buttons, func(e *som.Element) bool {
		control, _ := policy.Irreversible(dialog, e)
		return control.Deed == policy.Replace
	})
	if replaces == nil && len(buttons) == 2 && dialog.Window.Owner == s.chooser.Window.ID && isGTKSave(s.chooser) && s.namesFile(dialog) {
		return buttons[1]
	}
	return replaces
}

// namesFile reports whether a dialog has the file's whole name. That of "A" is not in "A.ods", nor in GTK's "A file named".
func (s *save) namesFile(dialog *som.Frame) bool {
	const quote = `["'\p{Pi}\p{Pf}„‚「」]`
	name := regexp.QuoteMeta(spelling.Plain(s.Veil.Redact(filepath.Base(s.file.path))))
	pattern := `(` + quote + ` ?|[/\\])` + name + ` ?` + quote
	if !isGTKSave(s.chooser) { // Qt does not quote it
		pattern += `|(^|[ /\\])` + name + `( |$)`
	}
	return regexp.MustCompile(pattern).MatchString(spelling.Plain(strings.Join(wordsOf(dialog), " ")))
}

func first(elements []*som.Element, fits func(*som.Element) bool) *som.Element {
	if i := slices.IndexFunc(elements, fits); i >= 0 {
		return elements[i]
	}
	return nil
}

// partsOf returns what shows of the front window itself in some roles. It leaves out what was read from the picture, by which no file is overwritten.
func partsOf(f *som.Frame, roles ...platform.Role) []*som.Element {
	return f.Where(func(e *som.Element) bool {
		return e.Window == f.Window.ID && e.Visible() && !e.IsDrawn() && slices.Contains(roles, e.Role)
	})
}

func buttonsOf(f *som.Frame) []*som.Element { return partsOf(f, platform.RoleButton) }
func listsOf(f *som.Frame) []*som.Element   { return partsOf(f, platform.RoleList, platform.RoleTable) }
func showsProgress(f *som.Frame) bool       { return len(partsOf(f, platform.RoleProgress)) > 0 }

func defaultButton(f *som.Frame) *som.Element {
	return first(buttonsOf(f), func(e *som.Element) bool { return e.State.Has(platform.Default) })
}

func linesOf(f *som.Frame) []*som.Element {
	return slices.DeleteFunc(partsOf(f, platform.RoleTextbox), func(e *som.Element) bool { return !e.TakesText() || e.State.Has(platform.Multiline) })
}

// wordsOf returns what a window says, apart from its buttons.
func wordsOf(f *som.Frame) (texts []string) {
	buttons := buttonsOf(f)
	for _, e := range partsOf(f, platform.RoleText) {
		if e.Name != "" && !slices.ContainsFunc(buttons, func(button *som.Element) bool { return f.Inside(e, button) }) {
			texts = append(texts, e.Name)
		}
	}
	return texts
}

// newWords is evidence from apps that tell of a failure in a banner, and not in a dialog.
func newWords(was, now *som.Frame) (lines []string) {
	const most = 3
	old := wordsOf(was)
	for _, text := range wordsOf(now) {
		if len(lines) < most && !slices.Contains(old, text) {
			lines = append(lines, "the window says "+excerpt.Quote(excerpt.Line(text), longestMessage))
		}
	}
	return lines
}

const longestMessage = 300

func quoteDialog(f *som.Frame) string {
	return excerpt.Quote(excerpt.Line(f.Window.Title+" "+strings.Join(wordsOf(f), " ")), longestMessage)
}

func quoteButtons(f *som.Frame) string {
	var names []string
	for _, button := range buttonsOf(f) {
		names = append(names, excerpt.Quote(button.Name, longestQuote))
	}
	return strings.Join(names, ", ")
}
