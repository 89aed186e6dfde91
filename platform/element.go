package platform

import "image"

// A Tree is what an app says that its windows show.
type Tree struct {
	// Elements has each parent before its children.
	Elements []Element
	// Gap says why elements are missing, if any are.
	Gap Gap
	// Lags is set for apps that paint, and update their tree, well after they
	// have taken input, as browsers do.
	Lags bool
}

// A Gap is a reason why a tree is not whole.
type Gap string

// The gaps, worded for a person or a model to read. Compare with these names, since the wording may change.
const (
	NoTree   Gap = "the app offers no accessibility tree"
	TreeOff  Gap = "the app's accessibility is off; start it with --force-renderer-accessibility"
	Hung     Gap = "the app is not responding"
	TooLarge Gap = "the window is too large to list in full"
)

// An Element is one control, piece of text or container.
type Element struct {
	// Ref names the element to its back end for as long as it exists.
	Ref string
	// Parent is an index into the same list of elements, or -1.
	Parent int
	// Window is the window that draws it: for an item of an open menu, the popup.
	Window WindowID

	Role  Role
	Name  string
	Value string
	// ID is the identifier that the app's developer gave it, if any.
	ID string
	// URL is the address of a web page's document.
	URL   string
	State State
	// Caret is how many characters of Value stand before the caret of a focused textbox, or -1 if that is unknown.
	Caret int
	// Bounds is the part that is not scrolled out of sight. It may be empty.
	Bounds image.Rectangle
}

// A Role says what kind of thing an element is, the same on every system.
type Role string

// The roles.
const (
	RoleButton    Role = "button"
	RoleToggle    Role = "toggle"
	RoleCheckbox  Role = "checkbox"
	RoleRadio     Role = "radio"
	RoleTextbox   Role = "textbox"
	RolePassword  Role = "password"
	RoleSpinner   Role = "spinbutton"
	RoleSlider    Role = "slider"
	RoleCombobox  Role = "combobox"
	RoleMenu      Role = "menu"
	RoleMenuItem  Role = "menuitem"
	RoleTab       Role = "tab"
	RoleLink      Role = "link"
	RoleItem      Role = "item"
	RoleCell      Role = "cell"
	RoleHeader    Role = "header"
	RoleRow       Role = "row"
	RoleList      Role = "list"
	RoleTable     Role = "table"
	RoleSheet     Role = "sheet" // a spreadsheet, whose cells are named by address
	RoleDocument  Role = "document"
	RoleText      Role = "text"
	RoleImage     Role = "image"
	RoleScrollbar Role = "scrollbar"
	RoleProgress  Role = "progressbar"
	RoleGroup     Role = "group"
	RoleWindow    Role = "window"
)

// Roles returns every role.
func Roles() []Role {
	return []Role{
		RoleButton, RoleToggle, RoleCheckbox, RoleRadio, RoleTextbox, RolePassword, RoleSpinner, RoleSlider, RoleCombobox,
		RoleMenu, RoleMenuItem, RoleTab, RoleLink, RoleItem, RoleCell, RoleHeader, RoleRow, RoleList, RoleTable, RoleSheet,
		RoleDocument, RoleText, RoleImage, RoleScrollbar, RoleProgress, RoleGroup, RoleWindow,
	}
}

// A State is a set of facts about an element.
type State uint32

// The states.
const (
	Disabled State = 1 << iota
	Focused
	Checked
	// Selected, of a textbox, means that some of its text is.
	Selected
	Expanded
	Editable
	Multiline
	// Overflows marks a list, table or page that has more out of sight.
	Overflows
	// Clickable marks an element that takes clicks although its role does not say so.
	Clickable
	// Default marks the button that Enter presses.
	Default
	// Dialog marks a dialog, whether it is a window or part of a page.
	Dialog
	// Terminal marks a terminal emulator, such as an editor may have inside it.
	Terminal
	// Modal marks a dialog that takes all the input of the window that it belongs to.
	Modal
	// Canvas marks an area that its app paints freely, and says nothing more of.
	Canvas
	// Drawn marks an element that was found in the picture, and is unknown to its app's tree.
	Drawn
	// Loading marks a web page that has not arrived in full.
	Loading
)

// Has reports whether s holds any of the states in other.
func (s State) Has(other State) bool { return s&other != 0 }
