package fakemac

import (
	"encoding/json"
	"image"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// An Event is a CGEvent.
type Event struct {
	Type  native.EventType
	At    image.Point
	Flags native.Flags
	// Text is what a key types.
	Text string
	// Lines is how far the wheels turn: positive is left and up.
	Lines  image.Point
	Fields map[native.Field]int64
}

// A Layout has what each key from code 0 on types. A space is a key that types none.
type Layout struct{ Name, Plain, Shift, Command string }

// Some layouts.
var (
	American = Layout{"US", `asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\,/nm.`, `ASDFHGZXCV BQWERYT!@#$^%+(&_*)}OU{IP LJ"K:|<?NM>`, ""}
	French   = Layout{"French", `qsdfhgwxcv@bazeryt&é"'§(-çè)!à$ou^ip ljùkm ;=n,:`, `QSDFHGWXCV#BAZERYT123465_97°80*OU¨IP LJ%KM£.+N?/`, ""}
	Russian  = Layout{"Russian", `фыварпячсм ийцукне123465=97-80ъщгхшз доэлжёб/тью`, "", American.Plain}
	// DvorakQWERTY has QWERTY under the Command key.
	DvorakQWERTY = Layout{"DVORAK-QWERTYCMD", `aoeudi;qjk x',.pfy123465]97[80=rg/cl nh-ts\wzbmv`, "", American.Plain}
)

func (l Layout) layer(flags native.Flags) []string {
	keys := l.Plain
	switch {
	case flags&native.Command != 0 && l.Command != "":
		keys = l.Command
	case flags&native.Shift != 0 && l.Shift != "":
		keys = l.Shift
	}
	return strings.Split(keys, "")
}

// Character returns what a key stands for under some modifiers, or "".
func (l Layout) Character(code int64, flags native.Flags) string {
	if layer := l.layer(flags); int(code) < len(layer) {
		return strings.TrimSpace(layer[code])
	}
	return ""
}

func (l Layout) asJSON() []byte {
	printed, _ := json.Marshal(map[string][]string{"plain": l.layer(0), "shift": l.layer(native.Shift), "command": l.layer(native.Command)})
	return printed
}

type (
	eventSource struct{}
	runLoop     struct{}
	tapSource   struct{ *tap }
	tap         struct {
		mask                 uint64
		userInfo             uintptr
		isEnabled, isInALoop bool
		waiting              chan Event
	}
)

func (m *Mac) fakeEvents() {
	c := m.Native
	event := func(ref native.Ref) *Event { return as[*Event](m, ref) }
	create := func(source native.Ref, e Event) native.Ref {
		as[eventSource](m, source)
		return m.allocate(&e)
	}
	point := func(p native.Point) image.Point { return image.Pt(int(p.X), int(p.Y)) }
	c.CGEventSourceCreate = func(int32) native.Ref { return m.allocate(eventSource{}) }
	c.CGEventSourceSetLocalEventsSuppressionInterval = func(source native.Ref, _ float64) { as[eventSource](m, source) }
	c.CGEventCreate = func(native.Ref) native.Ref { return m.allocate(&Event{At: m.Pointer}) }
	c.CGEventCreateMouseEvent = func(source native.Ref, kind native.EventType, at native.Point, button uint32) native.Ref {
		return create(source, Event{Type: kind, At: point(at), Fields: map[native.Field]int64{native.ButtonNumber: int64(button)}})
	}
	c.CGEventCreateKeyboardEvent = func(source native.Ref, code uint16, down bool) native.Ref {
		kind := map[bool]native.EventType{true: native.KeyDown, false: native.KeyUp}[down]
		return create(source, Event{Type: kind, Text: m.Layout.Character(int64(code), 0), Fields: map[native.Field]int64{native.Keycode: int64(code)}})
	}
	c.CGEventCreateScrollWheelEvent2 = func(source native.Ref, _, _ uint32, up, left, _ int32) native.Ref {
		return create(source, Event{Type: native.ScrollWheel, Lines: image.Pt(int(left), int(up)), Fields: map[native.Field]int64{}})
	}
	c.CGEventKeyboardSetUnicodeString = func(e native.Ref, count uint, units *uint16) {
		event(e).Text = string(utf16.Decode(slice(units, int(count))))
	}
	c.CGEventKeyboardGetUnicodeString = func(e native.Ref, most uint, count *uint, units *uint16) {
		*count = uint(copy(slice(units, int(most)), utf16.Encode([]rune(event(e).Text))))
	}
	c.CGEventGetLocation = func(e native.Ref) native.Point { return wrap(0, event(e).At).point }
	c.CGEventSetLocation = func(e native.Ref, at native.Point) { event(e).At = point(at) }
	c.CGEventGetFlags = func(e native.Ref) native.Flags { return event(e).Flags }
	c.CGEventSetFlags = func(e native.Ref, flags native.Flags) { event(e).Flags = flags }
	c.CGEventGetIntegerValueField = func(e native.Ref, field native.Field) int64 { return event(e).Fields[field] }
	c.CGEventSetIntegerValueField = func(e native.Ref, field native.Field, value int64) { event(e).Fields[field] = value }
	c.CGEventPost = func(_ uint32, e native.Ref) {
		if m.Posted = append(m.Posted, *event(e)); m.allows("Accessibility") {
			m.Deliver(*event(e))
		}
	}
	m.fakeTaps()
}

// Deliver is for an event of the person's, too.
func (m *Mac) Deliver(e Event) {
	isKey := e.Type == native.KeyDown || e.Type == native.KeyUp
	for _, t := range m.taps {
		switch {
		case e.Type == native.TapDisabledByTimeout:
			t.isEnabled = false
			t.waiting <- e
		case t.isEnabled && t.mask&(1<<e.Type) != 0 && (!isKey || m.Session["kCGSSessionSecureInputPID"] == nil):
			t.waiting <- e
		}
	}
	var to *Window
	switch {
	case isKey && m.Front != nil:
		if focused, ok := m.Front.Attributes["AXFocusedWindow"].(*Node); ok {
			to = focused.window
		}
	case e.Type < native.KeyDown || e.Type == native.ScrollWheel:
		m.Pointer, to = e.At, m.windowAt(e.At)
	}
	if to != nil && to.onEvent != nil {
		to.onEvent(e)
	}
}

func (m *Mac) fakeTaps() {
	c, loop := m.Native, m.allocate(runLoop{})
	c.CGPreflightListenEventAccess = func() bool { return m.allows("Input Monitoring") }
	c.NewCallback = func(fn any) uintptr {
		m.Do(func() {
			m.callback = fn.(func(uintptr, native.EventType, native.Ref, uintptr) native.Ref)
			m.Callbacks++
		})
		return 1
	}
	c.CGEventTapCreate = func(_, _, options uint32, mask uint64, _, userInfo uintptr) native.Ref {
		if options != native.TapOptionListenOnly {
			m.t.Error("a tap that can hold up the person's input")
		}
		if !m.allows("taps") {
			return 0
		}
		m.taps = append(m.taps, &tap{mask: mask, userInfo: userInfo, isEnabled: true, waiting: make(chan Event, 10_000)})
		return m.allocate(m.taps[len(m.taps)-1])
	}
	c.CGEventTapEnable = func(port native.Ref, enable bool) { as[*tap](m, port).isEnabled = enable }
	c.CFMachPortInvalidate = func(port native.Ref) {
		m.taps = slices.DeleteFunc(m.taps, func(t *tap) bool { return t == as[*tap](m, port) })
	}
	c.CFMachPortCreateRunLoopSource = func(_, port native.Ref, _ int) native.Ref {
		return m.allocate(tapSource{as[*tap](m, port)}, m.retain(port))
	}
	c.CFRunLoopGetCurrent = func() native.Ref { return loop }
	c.CFRunLoopAddSource = func(_, source, _ native.Ref) { as[tapSource](m, m.retain(source)).isInALoop = true }
	c.CFRunLoopRemoveSource = func(_, source, _ native.Ref) {
		as[tapSource](m, source).isInALoop = false
		m.release(source)
	}
	// All threads share one loop here, which serves the latest tap.
	c.CFRunLoopRunInMode = func(_ native.Ref, seconds float64, _ bool) int32 {
		const timedOut = 3
		t := m.taps[len(m.taps)-1]
		if !t.isInALoop {
			return native.RunLoopFinished
		}
		callback := m.callback
		m.meanwhile(func() {
			select {
			case e := <-t.waiting:
				var ref native.Ref
				m.Do(func() { ref = m.allocate(&e) })
				callback(0, e.Type, ref, t.userInfo)
				m.Do(func() { m.release(ref) })
			case <-time.After(time.Duration(seconds * float64(time.Second))):
			}
		})
		return timedOut
	}
}
