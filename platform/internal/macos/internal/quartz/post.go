package quartz

import (
	"image"
	"math"
	"unicode/utf16"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform/internal/macos/internal/cf"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// ourMark is on every event that we post, and spells "run-task".
const ourMark = 0x72756e2d7461736b

// Pointer returns where the pointer is.
func Pointer(mac *native.Mac) (image.Point, error) {
	pool := cf.Open(mac)
	defer pool.Close()
	event := pool.Own(mac.CGEventCreate(0))
	if !event.Exists() {
		return image.Point{}, errNoEvent()
	}
	return pointOf(mac.CGEventGetLocation(event.Ref)), nil
}

func pointOf(p native.Point) image.Point { return image.Pt(int(math.Floor(p.X)), int(math.Floor(p.Y))) }
func cgPoint(p image.Point) native.Point { return native.Point{X: float64(p.X), Y: float64(p.Y)} }

func errNoEvent() error { return fault.New(fault.Desktop, "the window server makes no events for us") }

// A Source posts events. It has a state of its own, so Caps Lock and keys that the person holds do not change them.
type Source struct {
	mac *native.Mac
	ref native.Ref
}

// NewSource returns a Source, which must be closed.
func NewSource(mac *native.Mac) (*Source, error) {
	ref := mac.CGEventSourceCreate(native.EventSourceStatePrivate)
	if ref == 0 {
		return nil, errNoEvent()
	}
	mac.CGEventSourceSetLocalEventsSuppressionInterval(ref, 0) // the person's own input is never held up for ours
	return &Source{mac, ref}, nil
}

// Close releases the source.
func (s *Source) Close() { s.mac.CFRelease(s.ref) }

// A Mouse is an event of the pointer.
type Mouse struct {
	Type   native.EventType
	Button uint32
	// By is how far it has moved, which some apps go by in a drag.
	At, By image.Point
	// Clicks is 2 in both halves of a double click's second click.
	Clicks int
	Flags  native.Flags
}

// Mouse posts an event of the pointer.
func (s *Source) Mouse(m Mouse) error {
	create := func() native.Ref { return s.mac.CGEventCreateMouseEvent(s.ref, m.Type, cgPoint(m.At), m.Button) }
	return s.post(create, m.Flags, func(event native.Ref) {
		s.mac.CGEventSetIntegerValueField(event, native.ClickState, int64(m.Clicks))
		s.mac.CGEventSetIntegerValueField(event, native.DeltaX, int64(m.By.X))
		s.mac.CGEventSetIntegerValueField(event, native.DeltaY, int64(m.By.Y))
	})
}

// Wheel scrolls by lines: positive is right and down.
func (s *Source) Wheel(at, lines image.Point) error {
	create := func() native.Ref {
		return s.mac.CGEventCreateScrollWheelEvent2(s.ref, native.ScrollEventUnitLine, 2, int32(-lines.Y), int32(-lines.X), 0)
	}
	return s.post(create, 0, func(event native.Ref) { s.mac.CGEventSetLocation(event, cgPoint(at)) })
}

// A Key is an event of the keyboard.
type Key struct {
	Code  uint16
	Down  bool
	Flags native.Flags
	// Character, unless it is 0, takes the place of what the layout has on that key.
	Character rune
}

// Key posts an event of the keyboard.
func (s *Source) Key(k Key) error {
	create := func() native.Ref { return s.mac.CGEventCreateKeyboardEvent(s.ref, k.Code, k.Down) }
	return s.post(create, k.Flags, func(event native.Ref) {
		if k.Character != 0 {
			units := utf16.AppendRune(nil, k.Character)
			s.mac.CGEventKeyboardSetUnicodeString(event, uint(len(units)), &units[0])
		}
	})
}

// Legend returns what a key types with no modifier. It posts nothing.
func (s *Source) Legend(code uint16) string {
	pool := cf.Open(s.mac)
	defer pool.Close()
	units, count := make([]uint16, 4), uint(0)
	if event := pool.Own(s.mac.CGEventCreateKeyboardEvent(s.ref, code, true)); event.Exists() {
		s.mac.CGEventKeyboardGetUnicodeString(event.Ref, uint(len(units)), &count, &units[0])
	}
	return string(utf16.Decode(units[:min(int(count), len(units))]))
}

func (s *Source) post(create func() native.Ref, flags native.Flags, fill func(event native.Ref)) error {
	pool := cf.Open(s.mac)
	defer pool.Close()
	event := pool.Own(create())
	if !event.Exists() {
		return errNoEvent()
	}
	s.mac.CGEventSetFlags(event.Ref, flags)
	s.mac.CGEventSetIntegerValueField(event.Ref, native.UserData, ourMark)
	fill(event.Ref)
	s.mac.CGEventPost(native.HIDEventTap, event.Ref)
	return nil
}
