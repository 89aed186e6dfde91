package native

// An AXError is the result of a call of the accessibility API.
type AXError int32

// The results that are told apart.
const (
	Success          AXError = 0
	InvalidUIElement AXError = -25202
	// CannotComplete is for an app that does not answer in time, and for one that has nobody listening.
	CannotComplete AXError = -25204
)

// The kinds of AXValue.
const (
	ValuePoint = 1
	ValueSize  = 2
	ValueRange = 4
)

// An EventType is a CGEventType.
type EventType uint32

// The types of event.
const (
	LeftMouseDown          EventType = 1
	LeftMouseUp            EventType = 2
	RightMouseDown         EventType = 3
	RightMouseUp           EventType = 4
	MouseMoved             EventType = 5
	LeftMouseDragged       EventType = 6
	RightMouseDragged      EventType = 7
	KeyDown                EventType = 10
	KeyUp                  EventType = 11
	FlagsChanged           EventType = 12
	ScrollWheel            EventType = 22
	OtherMouseDown         EventType = 25
	OtherMouseUp           EventType = 26
	OtherMouseDragged      EventType = 27
	TapDisabledByTimeout   EventType = 0xFFFFFFFE
	TapDisabledByUserInput EventType = 0xFFFFFFFF
)

// Flags are CGEventFlags.
type Flags uint64

// The flags.
const (
	Shift      Flags = 1 << 17
	Control    Flags = 1 << 18
	Option     Flags = 1 << 19
	Command    Flags = 1 << 20
	NumericPad Flags = 1 << 21
	Function   Flags = 1 << 23
)

// A Field is a CGEventField.
type Field uint32

// The fields.
const (
	ClickState   Field = 1
	ButtonNumber Field = 3
	DeltaX       Field = 4
	DeltaY       Field = 5
	Keycode      Field = 9
	UserData     Field = 42
)

// Other arguments and results, each named as in its header.
const (
	NumberFloat64Type = 6
	RunLoopFinished   = 1

	MouseButtonLeft         = 0
	MouseButtonRight        = 1
	ScrollEventUnitLine     = 1
	EventSourceStatePrivate = -1
	HIDEventTap             = 0
	SessionEventTap         = 1
	TailAppendEventTap      = 1
	TapOptionListenOnly     = 1

	WindowListOptionAll              = 0
	WindowListOptionOnScreenOnly     = 1 << 0
	WindowListExcludeDesktopElements = 1 << 4
)
