//go:build windows

package uia

import (
	"cmp"
	"strings"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
)

var roles = map[abi.ControlType]platform.Role{
	abi.Button: platform.RoleButton, abi.SplitButton: platform.RoleButton, abi.CheckBox: platform.RoleCheckbox, abi.RadioButton: platform.RoleRadio,
	abi.Edit: platform.RoleTextbox, abi.Spinner: platform.RoleSpinner, abi.Slider: platform.RoleSlider, abi.ComboBox: platform.RoleCombobox,
	abi.MenuItem: platform.RoleMenuItem, abi.TabItem: platform.RoleTab, abi.Hyperlink: platform.RoleLink,
	abi.ListItem: platform.RoleItem, abi.TreeItem: platform.RoleItem, abi.DataItem: platform.RoleCell, abi.HeaderItem: platform.RoleHeader,
	abi.List: platform.RoleList, abi.Tree: platform.RoleList, abi.Table: platform.RoleTable, abi.DataGrid: platform.RoleTable,
	abi.Document: platform.RoleDocument, abi.Text: platform.RoleText, abi.Image: platform.RoleImage,
	abi.ScrollBar: platform.RoleScrollbar, abi.ProgressBar: platform.RoleProgress,
}

func (e element) role() platform.Role {
	switch role := cmp.Or(roles[e.controlType()], platform.RoleGroup); {
	case e.is(abi.IsPassword):
		return platform.RolePassword
	case e.is(abi.IsSheet) || e.text(abi.Class) == "XLSpreadsheetGrid":
		return platform.RoleSheet
	case e.text(abi.AriaRole) == "row" || role == platform.RoleCell && e.text(abi.Class) == "DataGridRow":
		return platform.RoleRow
	case role == platform.RoleButton && e.has(abi.ToggleState):
		return platform.RoleToggle
	case role == platform.RoleMenuItem && e.has(abi.Expansion) && e.number(abi.Expansion) != abi.LeafNode:
		return platform.RoleMenu
	case role == platform.RoleDocument && !e.isOnPage() && e.takesText(): // Notepad's text, and Word's
		return platform.RoleTextbox
	default:
		return role
	}
}

// takesText also believes a text that can have the keyboard, where there is no Value pattern to say.
func (e element) takesText() bool {
	if e.has(abi.IsReadOnly) {
		return !e.is(abi.IsReadOnly)
	}
	return e.is(abi.HasText) && e.is(abi.TakesFocus)
}

func (e element) state(role platform.Role) (state platform.State) {
	note := func(fact platform.State, holds bool) {
		if holds {
			state |= fact
		}
	}
	isField, aria := role == platform.RoleTextbox || role == platform.RoleSpinner, e.text(abi.AriaRole)
	note(platform.Disabled, e.cached(abi.IsEnabled) == false)
	note(platform.Focused, e.is(abi.HasFocus))
	note(platform.Checked, e.number(abi.ToggleState) == abi.ToggledOn || role == platform.RoleRadio && e.is(abi.IsSelected))
	note(platform.Selected, role != platform.RoleRadio && e.is(abi.IsSelected))
	note(platform.Expanded, e.number(abi.Expansion) == abi.Expanded)
	note(platform.Editable, isField && e.takesText() || role == platform.RoleCombobox && e.takesText() && e.is(abi.HasText))
	note(platform.Multiline, isField && (e.controlType() == abi.Document || e.is(abi.Scrolls) || strings.Contains(e.text(abi.AriaProperties), "multiline=true")))
	note(platform.Overflows, !isField && e.is(abi.Scrolls))
	note(platform.Clickable, e.takesClicks(role))
	note(platform.Default, e.number(abi.LegacyState)&abi.DefaultButton != 0)
	note(platform.Dialog, e.is(abi.IsDialog) || aria == "dialog" || aria == "alertdialog")
	note(platform.Terminal, e.text(abi.Class) == "TermControl" || e.text(abi.Class) == "WPFTermControl")
	return state
}

// takesClicks is for the roles that do not say so themselves.
func (e element) takesClicks(role platform.Role) bool {
	switch role {
	case platform.RoleItem, platform.RoleCell, platform.RoleHeader, platform.RoleRow:
		if !e.isOnPage() || e.has(abi.IsSelected) || e.is(abi.TakesFocus) { // on a page, most of these are only layout
			return true
		}
	case platform.RoleGroup, platform.RoleImage:
	case platform.RoleText:
		if e.isOnPage() { // where it claims the click of whatever is around it
			return false
		}
	default:
		return false
	}
	return e.is(abi.HasInvoke) || e.has(abi.ToggleState)
}

// isLeaf saves a call for what has no parts worth having. A button with no name has it in one.
func (e element) isLeaf(role platform.Role) bool {
	switch role {
	case platform.RolePassword, platform.RoleTextbox, platform.RoleScrollbar, platform.RoleSlider, platform.RoleProgress, platform.RoleImage:
		return true
	case platform.RoleButton, platform.RoleToggle, platform.RoleCheckbox, platform.RoleRadio, platform.RoleMenuItem, platform.RoleLink:
		return e.name() != "" && e.controlType() != abi.SplitButton
	case platform.RoleText: // a paragraph may have links in it, unless it is a run of a page's text
		return e.isOnPage() && e.name() != "" && e.text(abi.AriaRole) != "heading"
	}
	return false
}
