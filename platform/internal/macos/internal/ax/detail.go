package ax

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/cf"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// maxShownText is about what fits in a window.
const maxShownText = 6000

// describe asks for what only some roles have.
func (f facts) describe(in place) platform.Element {
	e := platform.Element{Role: f.portable, Name: f.ownName(), State: f.state(), ID: f.id()}
	switch {
	case e.Role == platform.RoleRadio && in.parent == "AXTabGroup":
		e.Role = platform.RoleTab
	case f.kind == "AXTextField" && e.Role == platform.RoleTextbox && in.inRow && !in.onPage && !e.State.Has(platform.Focused):
		e.Role = platform.RoleText // as a file's name is, until it is renamed
	}
	switch e.Role {
	case platform.RoleText:
		e.Name = cmp.Or(firstText(f.get("AXValue")), e.Name)
	case platform.RoleDocument:
		e.URL = f.get("AXURL").Text()
	case platform.RoleGroup, platform.RoleImage:
		if f.kind == "AXHeading" {
			e.Name = "" // it is the text inside
		}
		if f.kind != "AXScrollArea" && (in.onPage || f.kind != "AXGroup") && f.canPress() {
			e.State |= platform.Clickable
		}
	case platform.RoleCell, platform.RoleHeader:
		if !in.onPage { // there, most are only layout
			e.State |= platform.Clickable
		}
	case platform.RoleRow, platform.RoleList, platform.RoleTable, platform.RoleScrollbar:
	default:
		e.Name = cmp.Or(e.Name, f.otherName())
		f.describeValue(&e)
	}
	if (in.parent == "AXList" || in.parent == "AXGrid") && (e.Role == platform.RoleText || e.Role == platform.RoleGroup) && f.subkind != "AXSectionList" {
		if e.Role = platform.RoleItem; !in.onPage || f.isSettable("AXSelected") {
			e.State |= platform.Clickable
		}
	}
	return e
}

// id leaves out the numbers that AppKit makes up, which change with each version of an app.
func (f facts) id() string {
	if id := firstText(f.values["AXDOMIdentifier"], f.values["AXIdentifier"]); !strings.HasPrefix(id, "_NS:") {
		return id
	}
	return ""
}

// otherName looks further for a control that has no name of its own.
func (f facts) otherName() (name string) {
	if label := f.q.element(f.values["AXTitleUIElement"]); label.Exists() {
		about := label.facts()
		if name = about.ownName(); about.portable == platform.RoleText {
			name = cmp.Or(firstText(label.get("AXValue")), name)
		}
	}
	return cmp.Or(name, windowButtons[f.subkind], firstText(f.values["AXPlaceholderValue"], f.values["AXHelp"]))
}

func (f facts) describeValue(e *platform.Element) {
	switch e.Role {
	case platform.RoleCheckbox, platform.RoleRadio, platform.RoleToggle:
		if f.get("AXValue").Int() == 1 { // 2 is mixed
			e.State |= platform.Checked
		}
	case platform.RoleTab:
		if f.get("AXValue").IsTrue() {
			e.State |= platform.Selected
		}
	case platform.RoleMenuItem:
		if f.get("AXMenuItemMarkChar").Text() != "" {
			e.State |= platform.Checked
		}
	case platform.RoleSlider, platform.RoleSpinner, platform.RoleProgress:
		e.Value = written(f.get("AXValue"), maxShownText)
	case platform.RolePassword:
		e.State |= platform.Editable
	case platform.RoleCombobox, platform.RoleTextbox:
		if f.kind == "AXPopUpButton" {
			e.Value = written(f.get("AXValue"), maxShownText)
			return
		}
		f.describeText(e)
	}
}

// written returns a text or a number as a person would write it.
func written(value cf.Value, most int) string {
	if number, ok := value.Number(); ok {
		return strconv.FormatFloat(number, 'g', 7, 64)
	}
	return value.TextUpTo(most)
}

// describeText takes all of a short text, and of a long one the part from the top of the window.
func (f facts) describeText(e *platform.Element) {
	values := f.getAll("AXNumberOfCharacters", "AXSelectedTextRange", "AXVisibleCharacterRange")
	length := values["AXNumberOfCharacters"].Int()
	if shown, ok := values["AXVisibleCharacterRange"].Range(); ok && length > maxShownText && shown.Location >= 0 && shown.Location < length {
		e.Value = f.textIn(native.Range{Location: shown.Location, Length: min(maxShownText, length-shown.Location)}).TextUpTo(maxShownText)
	}
	if e.Value == "" {
		e.Value = written(f.get("AXValue"), maxShownText)
	}
	if f.isSettable("AXValue") || f.isSettable("AXSelectedText") {
		e.State |= platform.Editable
	}
	if f.kind == "AXTextArea" {
		e.State |= platform.Multiline
	}
	if e.State &^= platform.Selected; !e.State.Has(platform.Focused) {
		return
	}
	selection, ok := values["AXSelectedTextRange"].Range()
	if ok && selection.Length > 0 {
		e.State |= platform.Selected
	}
	units, end := utf16.Encode([]rune(e.Value)), selection.Location+selection.Length
	if e.Caret = -1; ok && len(units) == length && end >= 0 && end <= length {
		e.Caret = len(utf16.Decode(units[:end]))
	}
}
