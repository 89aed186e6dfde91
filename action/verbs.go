// Package action holds verbs, targets, checks and effects, as data.
//
// [Verbs] is the one table of what can be done, [Action.Validate] holds an
// action to it, and a [Check] is what must be true at the end.
package action

import "slices"

// A Verb is something that can be done.
type Verb string

// The verbs. [Verbs] says what each does and takes.
const (
	Click       Verb = "click"
	DoubleClick Verb = "double_click"
	RightClick  Verb = "right_click"
	Hover       Verb = "hover"
	Drag        Verb = "drag"
	Scroll      Verb = "scroll"
	Type        Verb = "type"
	SetValue    Verb = "set_value"
	Select      Verb = "select"
	Press       Verb = "press"
	Read        Verb = "read"
	SaveAs      Verb = "save_as"
	Launch      Verb = "launch"
	Focus       Verb = "focus"
	Wait        Verb = "wait"
	Zoom        Verb = "zoom"
	Ask         Verb = "ask"
	Done        Verb = "done"
	Fail        Verb = "fail"
)

// A Spec describes a verb. Fields have their JSON names.
type Spec struct {
	Verb     Verb
	Required []string
	Optional []string
	Help     string
}

// Takes reports whether the verb has any use for a field.
func (s Spec) Takes(field string) bool {
	return slices.Contains(s.Required, field) || slices.Contains(s.Optional, field)
}

// Verbs returns every verb.
func Verbs() []Spec {
	of := func(fields ...string) []string { return fields }
	return []Spec{
		{Click, of("target"), of("keys"), "click it; keys may hold ctrl, shift or alt, to select several"},
		{DoubleClick, of("target"), nil, "double-click it"},
		{RightClick, of("target"), nil, "open its context menu"},
		{Hover, of("target"), nil, "rest the pointer on it"},
		{Drag, of("to"), of("target", "via"), "drag from the target to the other place; via is [[x, y], ...] to pass on the way"},
		{Scroll, of("direction"), of("target", "amount"), "turn the wheel up, down, left or right, by amount notches (3 if left out, 30 at most)"},
		{Type, of("text"), of("target"), `type at the keyboard focus, or into the target; it adds to what is there and replaces only selected text; \n presses Enter and \t Tab`},
		{SetValue, of("target"), of("text"), "replace all that a field, cell or slider holds"},
		{Select, of("target", "text"), nil, "choose the option with that text in a list, dropdown or autocomplete; it need not be open, nor the option in sight"},
		{Press, of("keys"), nil, "press one key or chord, such as enter, escape, f2 or ctrl+s"},
		{Read, of("target", "as"), of("text"), "keep all the text of a field, list, table or page under a name, rows out of sight included; for a sheet, text may give a range such as A1:C9"},
		{SaveAs, of("path"), of("overwrite"), "save the document at an absolute path; it answers the Save dialog, opening it if need be, and checks the file"},
		{Launch, of("app"), of("text"), "open an installed app by name; text may give a document or URL"},
		{Focus, of("window"), nil, "bring forward the window with that title"},
		{Wait, nil, of("amount"), "wait until the window changes, for amount seconds at most (3 if left out, 30 at most)"},
		{Zoom, of("target"), nil, "show that place enlarged in the next picture"},
		{Ask, of("text"), nil, "ask the person for something that only they can know"},
		{Done, nil, of("text"), "the task is complete; text is the answer, if one was asked for"},
		{Fail, nil, of("text"), "the task cannot be done; text says why"},
	}
}

// Acts reports whether the verb does something to the desktop, and does not only look, wait or speak.
func (v Verb) Acts() bool {
	return !slices.Contains([]Verb{Read, Wait, Zoom, Ask, Done, Fail}, v)
}

// Spec returns the verb's row of the table, if it has one.
func (v Verb) Spec() (Spec, bool) {
	for _, spec := range Verbs() {
		if spec.Verb == v {
			return spec, true
		}
	}
	return Spec{}, false
}
