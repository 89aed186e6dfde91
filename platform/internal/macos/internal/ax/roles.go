package ax

import (
	"cmp"
	"image"
	"strings"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/cf"
)

// roles is looked up by subrole, and then by role.
var roles = map[string]platform.Role{
	"AXButton": platform.RoleButton, "AXMenuButton": platform.RoleButton, "AXColorWell": platform.RoleButton,
	"AXToggle": platform.RoleToggle, "AXSwitch": platform.RoleToggle, "AXDisclosureTriangle": platform.RoleToggle,
	"AXCheckBox": platform.RoleCheckbox, "AXRadioButton": platform.RoleRadio, "AXTabButton": platform.RoleTab,
	"AXTextField": platform.RoleTextbox, "AXTextArea": platform.RoleTextbox, "AXDateField": platform.RoleTextbox,
	"AXTimeField": platform.RoleTextbox, "AXSecureTextField": platform.RolePassword,
	"AXIncrementor": platform.RoleSpinner, "AXSlider": platform.RoleSlider,
	"AXPopUpButton": platform.RoleCombobox, "AXComboBox": platform.RoleCombobox,
	"AXMenuBarItem": platform.RoleMenu, "AXMenu": platform.RoleMenu, "AXMenuItem": platform.RoleMenuItem,
	"AXLink": platform.RoleLink, "AXRow": platform.RoleRow, "AXCell": platform.RoleCell, "AXSortButton": platform.RoleHeader,
	"AXList": platform.RoleList, "AXGrid": platform.RoleList, "AXTable": platform.RoleTable, "AXOutline": platform.RoleTable,
	"AXWebArea": platform.RoleDocument, "AXStaticText": platform.RoleText, "AXImage": platform.RoleImage,
	"AXScrollBar": platform.RoleScrollbar, "AXProgressIndicator": platform.RoleProgress,
	"AXBusyIndicator": platform.RoleProgress, "AXLevelIndicator": platform.RoleProgress,
}

// windowButtons names the three buttons of a title bar, which have no names of their own.
var windowButtons = map[string]string{
	"AXCloseButton": "Close", "AXMinimizeButton": "Minimize", "AXZoomButton": "Zoom", "AXFullScreenButton": "Full Screen",
}

// facts is what is asked of every element. Its value is not among them, because it may be a password.
type facts struct {
	element
	kind, subkind string
	portable      platform.Role
	bounds        image.Rectangle
	values        map[string]cf.Value
}

func (e element) facts() facts {
	values := e.getAll("AXRole", "AXSubrole", "AXTitle", "AXDescription", "AXPosition", "AXSize", "AXEnabled", "AXFocused",
		"AXSelected", "AXExpanded", "AXDisclosing", "AXIdentifier", "AXDOMIdentifier", "AXTitleUIElement", "AXPlaceholderValue", "AXHelp")
	f := facts{element: e, kind: values["AXRole"].Text(), subkind: values["AXSubrole"].Text(), values: values}
	f.portable, f.bounds = cmp.Or(roles[f.subkind], roles[f.kind], platform.RoleGroup), cf.Frame(values["AXPosition"], values["AXSize"])
	return f
}

func (f facts) ownName() string { return firstText(f.values["AXTitle"], f.values["AXDescription"]) }

func (f facts) state() (state platform.State) {
	for attribute, meaning := range map[string]platform.State{
		"AXFocused": platform.Focused, "AXSelected": platform.Selected, "AXExpanded": platform.Expanded, "AXDisclosing": platform.Expanded,
	} {
		if f.values[attribute].IsTrue() {
			state |= meaning
		}
	}
	if f.values["AXEnabled"].IsFalse() && f.portable != platform.RoleGroup { // AppKit's containers may say so of themselves alone
		state |= platform.Disabled
	}
	if f.kind == "AXSheet" || strings.HasSuffix(f.subkind, "Dialog") {
		state |= platform.Dialog
	}
	return state
}

// isNoise reports whether an element shows nothing of its own. A column has the same cells as the rows.
func (f facts) isNoise() bool {
	isSeparator := f.kind == "AXMenuItem" && f.ownName() == "" && f.values["AXEnabled"].IsFalse()
	return f.kind == "" || f.kind == "AXColumn" || f.kind == "AXSplitter" || f.kind == "AXListMarker" || isSeparator
}

// isLeaf reports whether an element's children are only its workings.
func (f facts) isLeaf() bool {
	switch f.portable {
	case platform.RolePassword, platform.RoleScrollbar, platform.RoleSlider, platform.RoleSpinner, platform.RoleText:
		return true
	}
	return f.kind == "AXTextArea" || windowButtons[f.subkind] != ""
}

func firstText(values ...cf.Value) string {
	for _, value := range values {
		if text := strings.TrimSpace(value.TextUpTo(maxShownText)); text != "" {
			return text
		}
	}
	return ""
}
