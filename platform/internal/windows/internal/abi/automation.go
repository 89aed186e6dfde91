package abi

// The class of UI Automation, and its interface.
const (
	AutomationClass GUID = "e22ad333-b25f-460c-83d0-0581107395c9" // CLSID_CUIAutomation8
	Automation      GUID = "34723aff-0c9d-49d0-9896-7ab52df8cd8a" // IID_IUIAutomation2
)

// The methods of UI Automation, its elements, and what is needed to ask for those.
const (
	ElementFromHandle Slot = 6  // IUIAutomation2.ElementFromHandle
	ElementFromPoint  Slot = 11 // IUIAutomation2.ElementFromPointBuildCache
	ControlWalker     Slot = 14 // IUIAutomation2.get_ControlViewWalker
	NewCacheRequest   Slot = 20 // IUIAutomation2.CreateCacheRequest
	TrueCondition     Slot = 21 // IUIAutomation2.CreateTrueCondition
	PropertyCondition Slot = 23 // IUIAutomation2.CreatePropertyCondition
	NotCondition      Slot = 31 // IUIAutomation2.CreateNotCondition
	SetAutoFocus      Slot = 59 // IUIAutomation2.put_AutoSetFocus
	AddProperty       Slot = 3  // IUIAutomationCacheRequest.AddProperty
	FindAll           Slot = 8  // IUIAutomationElement.FindAllBuildCache
	Refresh           Slot = 9  // IUIAutomationElement.BuildUpdatedCache
	CurrentProperty   Slot = 11 // IUIAutomationElement.GetCurrentPropertyValueEx
	CachedProperty    Slot = 13 // IUIAutomationElement.GetCachedPropertyValueEx
	PatternAs         Slot = 14 // IUIAutomationElement.GetCurrentPatternAs
	ElementCount      Slot = 3  // IUIAutomationElementArray.get_Length
	ElementAt         Slot = 4  // IUIAutomationElementArray.GetElement
	ParentOf          Slot = 9  // IUIAutomationTreeWalker.GetParentElementBuildCache
)

// Children is the scope of one level.
const Children = 2 // TreeScope_Children

// A Pattern is one thing that a control can do.
type Pattern struct {
	ID        uintptr
	Interface GUID
}

const (
	invokeID = 10000 // UIA_InvokePatternId
	listID   = 10001 // UIA_SelectionPatternId
	valueID  = 10002 // UIA_ValuePatternId
	rangeID  = 10003 // UIA_RangeValuePatternId
	gridID   = 10006 // UIA_GridPatternId
	itemID   = 10010 // UIA_SelectionItemPatternId
	textID   = 10014 // UIA_TextPatternId
	toggleID = 10015 // UIA_TogglePatternId

	invokeIID GUID = "fb377fbe-8ea6-46d5-9c73-6499642d3059" // IID_IUIAutomationInvokePattern
	listIID   GUID = "5ed5202e-b2ac-47a6-b638-4b0bf140d78e" // IID_IUIAutomationSelectionPattern
	valueIID  GUID = "a94cd8b1-0844-4cd6-9d2d-640537ab39e9" // IID_IUIAutomationValuePattern
	rangeIID  GUID = "59213f4f-7346-49e5-b120-80555987a148" // IID_IUIAutomationRangeValuePattern
	gridIID   GUID = "414c3cdc-856b-4f5b-8538-3131c6302550" // IID_IUIAutomationGridPattern
	itemIID   GUID = "a8efa66a-0fda-421a-9194-38021f3578ea" // IID_IUIAutomationSelectionItemPattern
	textIID   GUID = "32eba289-3583-42c9-9c59-3b6d9a1e9b6a" // IID_IUIAutomationTextPattern
	toggleIID GUID = "94cf8058-9b8d-4ab9-8bfd-4cd0a33c8c70" // IID_IUIAutomationTogglePattern
)

// The patterns.
var (
	InvokePattern = Pattern{invokeID, invokeIID}
	ListPattern   = Pattern{listID, listIID}
	ValuePattern  = Pattern{valueID, valueIID}
	RangePattern  = Pattern{rangeID, rangeIID}
	GridPattern   = Pattern{gridID, gridIID}
	ItemPattern   = Pattern{itemID, itemIID}
	TextPattern   = Pattern{textID, textIID}
	TogglePattern = Pattern{toggleID, toggleIID}
)

// Their methods.
const (
	Invoke        Slot = 3  // IUIAutomationInvokePattern.Invoke
	ListSelected  Slot = 3  // IUIAutomationSelectionPattern.GetCurrentSelection
	SetText       Slot = 3  // IUIAutomationValuePattern.SetValue
	SetNumber     Slot = 3  // IUIAutomationRangeValuePattern.SetValue
	GridCell      Slot = 3  // IUIAutomationGridPattern.GetItem
	GridRows      Slot = 4  // IUIAutomationGridPattern.get_CurrentRowCount
	GridColumns   Slot = 5  // IUIAutomationGridPattern.get_CurrentColumnCount
	Select        Slot = 3  // IUIAutomationSelectionItemPattern.Select
	Toggle        Slot = 3  // IUIAutomationTogglePattern.Toggle
	TextSelected  Slot = 5  // IUIAutomationTextPattern.GetSelection
	TextInSight   Slot = 6  // IUIAutomationTextPattern.GetVisibleRanges
	TextWhole     Slot = 7  // IUIAutomationTextPattern.get_DocumentRange
	RangeCount    Slot = 3  // IUIAutomationTextRangeArray.get_Length
	RangeAt       Slot = 4  // IUIAutomationTextRangeArray.GetElement
	RangeText     Slot = 12 // IUIAutomationTextRange.GetText
	RangeMoveEnds Slot = 15 // IUIAutomationTextRange.MoveEndpointByRange
)

// The values that they take and give.
const (
	RangeEnd  = 1 // TextPatternRangeEndpoint_End
	ToggledOn = 1 // ToggleState_On
	Expanded  = 1 // ExpandCollapseState_Expanded
	LeafNode  = 3 // ExpandCollapseState_LeafNode
	// DefaultButton is a bit of LegacyState.
	DefaultButton = 0x100 // STATE_SYSTEM_DEFAULT
)

// The interfaces by which an app offers its controls, as the tests' app does.
const (
	Unknown          GUID = "00000000-0000-0000-c000-000000000046" // IID_IUnknown
	SimpleProvider   GUID = "d6dd68d1-86fd-4332-8666-9abedea2d24c" // IID_IRawElementProviderSimple
	FragmentProvider GUID = "f7063da8-8359-439c-9297-bbc5299a7d87" // IID_IRawElementProviderFragment
	RootProvider     GUID = "620ce2a5-ab8f-40a9-86cb-de3c75599b58" // IID_IRawElementProviderFragmentRoot
)

// Their methods.
const (
	ProviderOptions  Slot = 3 // IRawElementProviderSimple.get_ProviderOptions
	ProviderProperty Slot = 5 // IRawElementProviderSimple.GetPropertyValue
	ProviderHost     Slot = 6 // IRawElementProviderSimple.get_HostRawElementProvider
	FragmentNavigate Slot = 3 // IRawElementProviderFragment.Navigate
	FragmentID       Slot = 4 // IRawElementProviderFragment.GetRuntimeId
	FragmentBounds   Slot = 5 // IRawElementProviderFragment.get_BoundingRectangle
	FragmentRoot     Slot = 8 // IRawElementProviderFragment.get_FragmentRoot
)
