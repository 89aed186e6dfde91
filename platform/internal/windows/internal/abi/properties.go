package abi

// A Property is one fact about an element. One that belongs to a pattern is absent without that pattern.
type Property int

// The properties.
const (
	RuntimeID      Property = 30000 // UIA_RuntimeIdPropertyId
	Bounds         Property = 30001 // UIA_BoundingRectanglePropertyId
	Type           Property = 30003 // UIA_ControlTypePropertyId
	Name           Property = 30005 // UIA_NamePropertyId
	Accelerator    Property = 30006 // UIA_AcceleratorKeyPropertyId
	Mnemonic       Property = 30007 // UIA_AccessKeyPropertyId
	HasFocus       Property = 30008 // UIA_HasKeyboardFocusPropertyId
	TakesFocus     Property = 30009 // UIA_IsKeyboardFocusablePropertyId
	IsEnabled      Property = 30010 // UIA_IsEnabledPropertyId
	ID             Property = 30011 // UIA_AutomationIdPropertyId
	Class          Property = 30012 // UIA_ClassNamePropertyId
	Help           Property = 30013 // UIA_HelpTextPropertyId
	IsPassword     Property = 30019 // UIA_IsPasswordPropertyId
	Handle         Property = 30020 // UIA_NativeWindowHandlePropertyId
	IsOffscreen    Property = 30022 // UIA_IsOffscreenPropertyId
	Framework      Property = 30024 // UIA_FrameworkIdPropertyId
	HasGrid        Property = 30030 // UIA_IsGridPatternAvailablePropertyId
	HasInvoke      Property = 30031 // UIA_IsInvokePatternAvailablePropertyId
	HasText        Property = 30040 // UIA_IsTextPatternAvailablePropertyId
	Value          Property = 30045 // UIA_ValueValuePropertyId
	IsReadOnly     Property = 30046 // UIA_ValueIsReadOnlyPropertyId
	Number         Property = 30047 // UIA_RangeValueValuePropertyId
	Scrolls        Property = 30058 // UIA_ScrollVerticallyScrollablePropertyId
	Expansion      Property = 30070 // UIA_ExpandCollapseExpandCollapseStatePropertyId
	IsSelected     Property = 30079 // UIA_SelectionItemIsSelectedPropertyId
	ToggleState    Property = 30086 // UIA_ToggleToggleStatePropertyId
	LegacyState    Property = 30096 // UIA_LegacyIAccessibleStatePropertyId
	AriaRole       Property = 30101 // UIA_AriaRolePropertyId
	AriaProperties Property = 30102 // UIA_AriaPropertiesPropertyId
	IsSheet        Property = 30128 // UIA_IsSpreadsheetPatternAvailablePropertyId
	IsDialog       Property = 30174 // UIA_IsDialogPropertyId
)

// A ControlType is the value of [Type].
type ControlType int

// The control types.
const (
	Button      ControlType = 50000 // UIA_ButtonControlTypeId
	CheckBox    ControlType = 50002 // UIA_CheckBoxControlTypeId
	ComboBox    ControlType = 50003 // UIA_ComboBoxControlTypeId
	Edit        ControlType = 50004 // UIA_EditControlTypeId
	Hyperlink   ControlType = 50005 // UIA_HyperlinkControlTypeId
	Image       ControlType = 50006 // UIA_ImageControlTypeId
	ListItem    ControlType = 50007 // UIA_ListItemControlTypeId
	List        ControlType = 50008 // UIA_ListControlTypeId
	Menu        ControlType = 50009 // UIA_MenuControlTypeId
	MenuItem    ControlType = 50011 // UIA_MenuItemControlTypeId
	ProgressBar ControlType = 50012 // UIA_ProgressBarControlTypeId
	RadioButton ControlType = 50013 // UIA_RadioButtonControlTypeId
	ScrollBar   ControlType = 50014 // UIA_ScrollBarControlTypeId
	Slider      ControlType = 50015 // UIA_SliderControlTypeId
	Spinner     ControlType = 50016 // UIA_SpinnerControlTypeId
	TabItem     ControlType = 50019 // UIA_TabItemControlTypeId
	Text        ControlType = 50020 // UIA_TextControlTypeId
	Tree        ControlType = 50023 // UIA_TreeControlTypeId
	TreeItem    ControlType = 50024 // UIA_TreeItemControlTypeId
	Group       ControlType = 50026 // UIA_GroupControlTypeId
	Thumb       ControlType = 50027 // UIA_ThumbControlTypeId
	DataGrid    ControlType = 50028 // UIA_DataGridControlTypeId
	DataItem    ControlType = 50029 // UIA_DataItemControlTypeId
	Document    ControlType = 50030 // UIA_DocumentControlTypeId
	SplitButton ControlType = 50031 // UIA_SplitButtonControlTypeId
	Window      ControlType = 50032 // UIA_WindowControlTypeId
	Pane        ControlType = 50033 // UIA_PaneControlTypeId
	HeaderItem  ControlType = 50035 // UIA_HeaderItemControlTypeId
	Table       ControlType = 50036 // UIA_TableControlTypeId
	TitleBar    ControlType = 50037 // UIA_TitleBarControlTypeId
	Separator   ControlType = 50038 // UIA_SeparatorControlTypeId
)
