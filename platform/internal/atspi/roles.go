package atspi

import (
	"cmp"

	"github.com/runtask/runtask/platform"
)

// A role is AT-SPI's number for one. Numbers agree between toolkits, where names do not.
type role uint32

const (
	roleAlert         role = 2
	roleCanvas        role = 6
	roleCheckMenuItem role = 8
	roleComboBox      role = 11
	roleDialog        role = 16
	roleDrawingArea   role = 18
	roleFrame         role = 23
	roleMenu          role = 33
	roleMenuBar       role = 34
	roleMenuItem      role = 35
	rolePageTab       role = 37
	rolePopupMenu     role = 41
	roleRadioMenuItem role = 45
	roleScrollPane    role = 49
	roleSeparator     role = 50
	roleTable         role = 55
	roleTerminal      role = 60
	roleViewport      role = 68
	roleSpreadsheet   role = 92
	roleWebDocument   role = 95
	roleStatic        role = 116
)

var roles = map[role]platform.Role{
	43: platform.RoleButton, 129: platform.RoleButton, // push button, menu button
	62: platform.RoleToggle, 130: platform.RoleToggle, // toggle button, switch
	7: platform.RoleCheckbox, 44: platform.RoleRadio, 40: platform.RolePassword,
	61: platform.RoleTextbox, 79: platform.RoleTextbox, 77: platform.RoleTextbox, // text, entry, edit bar
	52: platform.RoleSpinner, 51: platform.RoleSlider, 15: platform.RoleSlider, // spin button, slider, dial
	roleComboBox: platform.RoleCombobox, 76: platform.RoleCombobox, // autocomplete
	roleMenu: platform.RoleMenu, roleMenuItem: platform.RoleMenuItem,
	roleCheckMenuItem: platform.RoleMenuItem, roleRadioMenuItem: platform.RoleMenuItem,
	rolePageTab: platform.RoleTab, 88: platform.RoleLink,
	32: platform.RoleItem, 91: platform.RoleItem, // list item, tree item
	56: platform.RoleCell, 90: platform.RoleRow,
	10: platform.RoleHeader, 47: platform.RoleHeader, 57: platform.RoleHeader, 58: platform.RoleHeader,
	31: platform.RoleList, 98: platform.RoleList, 65: platform.RoleList, // list, list box, tree
	roleTable: platform.RoleTable, 66: platform.RoleTable, // tree table
	82: platform.RoleDocument, 94: platform.RoleDocument, roleWebDocument: platform.RoleDocument, // frame, text
	29: platform.RoleText, roleStatic: platform.RoleText, 81: platform.RoleText, // label, caption
	73: platform.RoleText, 83: platform.RoleText, roleTerminal: platform.RoleText, // paragraph, heading
	26: platform.RoleImage, 27: platform.RoleImage,
	48: platform.RoleScrollbar, 42: platform.RoleProgress, 103: platform.RoleProgress,
}

func (r role) portable() platform.Role { return cmp.Or(roles[r], platform.RoleGroup) }

// implied is the state that says what the portable role does not.
func (r role) implied() platform.State {
	switch r {
	case roleAlert, roleDialog:
		return platform.Dialog
	case roleTerminal:
		return platform.Terminal
	case roleCanvas, roleDrawingArea:
		return platform.Canvas
	}
	return 0
}

// mayBeDisguised reports whether such a node could take clicks, or scroll, without its role saying so.
func (r role) mayBeDisguised(kit toolkit) bool {
	switch r.portable() {
	case platform.RoleGroup, platform.RoleImage, platform.RoleRow:
		return true
	case platform.RoleText:
		return kit == browser && r != roleStatic
	case platform.RoleItem, platform.RoleCell, platform.RoleHeader, platform.RoleList, platform.RoleTable:
		return kit == browser
	}
	return false
}

type states uint64

const (
	stateBusy               states = 1 << 3
	stateChecked            states = 1 << 4
	stateEditable           states = 1 << 7
	stateEnabled            states = 1 << 8
	stateExpanded           states = 1 << 10
	stateFocusable          states = 1 << 11
	stateFocused            states = 1 << 12
	stateModal              states = 1 << 16
	stateMultiline          states = 1 << 17
	statePressed            states = 1 << 20
	stateSelectable         states = 1 << 22
	stateSelected           states = 1 << 23
	stateSensitive          states = 1 << 24
	stateShowing            states = 1 << 25
	stateVisible            states = 1 << 30
	stateManagesDescendants states = 1 << 31
	stateDefault            states = 1 << 39
	stateReadOnly           states = 1 << 43
)

func (s states) has(anyOf states) bool { return s&anyOf != 0 }

// shows asks GTK 4 for less, since it calls nothing but its windows showing.
func (s states) shows(kit toolkit) bool {
	return s.has(stateShowing) || kit == gtk4 && s.has(stateVisible)
}

func (s states) portable() (state platform.State) {
	for theirs, ours := range map[states]platform.State{
		stateChecked | statePressed: platform.Checked, stateEditable: platform.Editable, stateExpanded: platform.Expanded,
		stateFocused: platform.Focused, stateMultiline: platform.Multiline, stateSelected: platform.Selected, stateDefault: platform.Default,
		stateModal: platform.Modal,
	} {
		if s.has(theirs) {
			state |= ours
		}
	}
	if !s.has(stateEnabled | stateSensitive | stateReadOnly) { // toolkits set one or another
		state |= platform.Disabled
	}
	return state
}
