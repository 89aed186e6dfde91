// Package native is all that the back end needs of a Mac, as a table of functions with no behaviour of its own.
//
// Load fills a [Mac] from the system's frameworks. Tests fill one with fakes.
package native

import (
	"context"
	"sync"
	"unsafe"
)

// A Ref is a CFTypeRef. One that comes from a function named Create or Copy must be released.
type Ref uintptr

// A Point is a CGPoint, or a CGSize.
type Point struct{ X, Y float64 }

// A Rect is a CGRect.
type Rect struct{ X, Y, Width, Height float64 }

// A Range is a CFRange. Of text, it counts UTF-16 units.
type Range struct{ Location, Length int }

// A Process is a line of the kernel's list.
type Process struct {
	PID, Parent int
	// Started tells it from a later process with the same id. It is in microseconds.
	Started int64
}

// A Mac is the system's side of the back end.
type Mac struct {
	Functions
	// True, False and ArrayCallBacks are kCFBooleanTrue, kCFBooleanFalse and &kCFTypeArrayCallBacks.
	True, False    Ref
	ArrayCallBacks uintptr

	// NewCallback makes a C function of a Go one. A process can make 2,000, and none is ever freed.
	NewCallback func(fn any) uintptr
	// Processes lists all processes.
	Processes func() []Process
	// Kill ends a process, if it is still there.
	Kill func(pid int)
	// Run runs one of the system's programs, and returns its standard output.
	Run func(ctx context.Context, env []string, program string, args ...string) ([]byte, error)

	taps taps
}

// Functions has each C function under its own name, or under that of its tag.
type Functions struct {
	CFRetain                       func(value Ref) Ref
	CFRelease                      func(value Ref)
	CFEqual                        func(a, b Ref) bool
	CFHash                         func(value Ref) uint
	CFGetTypeID                    func(value Ref) uint
	CFStringGetTypeID              func() uint
	CFStringCreateWithCharacters   func(allocator Ref, units *uint16, count int) Ref
	CFStringGetLength              func(text Ref) int
	CFStringGetCharacters          func(text Ref, part Range, units *uint16)
	CFNumberGetTypeID              func() uint
	CFNumberCreate                 func(allocator Ref, kind int, number *float64) Ref
	CFNumberGetValue               func(value Ref, kind int, number *float64) bool
	CFBooleanGetTypeID             func() uint
	CFBooleanGetValue              func(value Ref) bool
	CFArrayGetTypeID               func() uint
	CFArrayCreate                  func(allocator Ref, values *Ref, count int, callBacks uintptr) Ref
	CFArrayGetCount                func(array Ref) int
	CFArrayGetValueAtIndex         func(array Ref, index int) Ref
	CFDictionaryGetTypeID          func() uint
	CFDictionaryGetCount           func(dictionary Ref) int
	CFDictionaryGetValue           func(dictionary, key Ref) Ref
	CFDictionaryGetKeysAndValues   func(dictionary Ref, keys, values *Ref)
	CFURLGetTypeID                 func() uint
	CFURLGetString                 func(url Ref) Ref
	CFDataCreate                   func(allocator Ref, bytes *byte, count int) Ref
	CFPropertyListCreateWithData   func(allocator, data Ref, options uint, format *int, failure *Ref) Ref
	CFPreferencesAppSynchronize    func(app Ref) bool
	CFPreferencesCopyAppValue      func(key, app Ref) Ref
	CFLocaleCopyPreferredLanguages func() Ref
	CFMachPortCreateRunLoopSource  func(allocator, port Ref, order int) Ref
	CFMachPortInvalidate           func(port Ref)
	CFRunLoopGetCurrent            func() Ref
	CFRunLoopAddSource             func(loop, source, mode Ref)
	CFRunLoopRemoveSource          func(loop, source, mode Ref)
	CFRunLoopRunInMode             func(mode Ref, seconds float64, returnAfterSource bool) int32

	AXIsProcessTrusted                         func() bool
	AXUIElementGetTypeID                       func() uint
	AXUIElementCreateSystemWide                func() Ref
	AXUIElementCreateApplication               func(pid int32) Ref
	AXUIElementSetMessagingTimeout             func(element Ref, seconds float32) AXError
	AXUIElementGetPid                          func(element Ref, pid *int32) AXError
	AXUIElementCopyAttributeValue              func(element, attribute Ref, value *Ref) AXError
	AXUIElementCopyAttributeValues             func(element, attribute Ref, first, most int, values *Ref) AXError
	AXUIElementCopyMultipleAttributeValues     func(element, attributes Ref, options uint32, values *Ref) AXError
	AXUIElementCopyParameterizedAttributeValue func(element, attribute, parameter Ref, value *Ref) AXError
	AXUIElementGetAttributeValueCount          func(element, attribute Ref, count *int) AXError
	AXUIElementIsAttributeSettable             func(element, attribute Ref, settable *bool) AXError
	AXUIElementSetAttributeValue               func(element, attribute, value Ref) AXError
	AXUIElementCopyActionNames                 func(element Ref, names *Ref) AXError
	AXUIElementPerformAction                   func(element, action Ref) AXError
	AXUIElementCopyElementAtPosition           func(app Ref, x, y float32, element *Ref) AXError
	AXValueGetTypeID                           func() uint
	AXValueCreate                              func(kind uint32, value unsafe.Pointer) Ref
	AXValueGetValue                            func(value Ref, kind uint32, into unsafe.Pointer) bool

	CGMainDisplayID                                func() uint32
	CGGetActiveDisplayList                         func(most uint32, displays, count *uint32) int32
	CGDisplayBounds                                func(display uint32) Rect
	CGWindowListCopyWindowInfo                     func(options, relativeTo uint32) Ref
	CGSessionCopyCurrentDictionary                 func() Ref
	CGPreflightScreenCaptureAccess                 func() bool
	CGPreflightListenEventAccess                   func() bool
	CGEventSourceCreate                            func(state int32) Ref
	CGEventSourceSetLocalEventsSuppressionInterval func(source Ref, seconds float64)
	CGEventCreate                                  func(source Ref) Ref
	CGEventCreateMouseEvent                        func(source Ref, kind EventType, at Point, button uint32) Ref
	CGEventCreateKeyboardEvent                     func(source Ref, key uint16, down bool) Ref
	CGEventCreateScrollWheelEvent2                 func(source Ref, units, wheels uint32, up, left, third int32) Ref
	CGEventKeyboardSetUnicodeString                func(event Ref, count uint, units *uint16)
	CGEventKeyboardGetUnicodeString                func(event Ref, most uint, count *uint, units *uint16)
	CGEventGetLocation                             func(event Ref) Point
	CGEventSetLocation                             func(event Ref, at Point)
	CGEventGetFlags                                func(event Ref) Flags
	CGEventSetFlags                                func(event Ref, flags Flags)
	CGEventGetIntegerValueField                    func(event Ref, field Field) int64
	CGEventSetIntegerValueField                    func(event Ref, field Field, value int64)
	CGEventPost                                    func(place uint32, event Ref)
	CGEventTapCreate                               func(place, order, options uint32, mask uint64, callback, userInfo uintptr) Ref
	CGEventTapEnable                               func(tap Ref, enable bool)

	ProcPIDPath         func(pid int32, path *byte, size uint32) int32 `c:"proc_pidpath"`
	AutoreleasePoolPush func() uintptr                                 `c:"objc_autoreleasePoolPush"`
	AutoreleasePoolPop  func(pool uintptr)                             `c:"objc_autoreleasePoolPop"`

	// These two are in no header. Each has a public stand-in, and is nil if it is missing.
	AXUIElementGetWindow func(element Ref, window *uint32) AXError `c:"_AXUIElementGetWindow,optional"`
	ResponsiblePID       func(pid int32) int32                     `c:"responsibility_get_pid_responsible_for_pid,optional"`
}

// taps lets one C callback serve every event tap.
type taps struct {
	mu       sync.Mutex
	callback uintptr
	last     uintptr
	handlers sync.Map
}

// TapCallback returns the two arguments of CGEventTapCreate that lead to handle, until forget is called.
func (m *Mac) TapCallback(handle func(kind EventType, event Ref)) (callback, userInfo uintptr, forget func()) {
	t := &m.taps
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.callback == 0 {
		t.callback = m.NewCallback(func(_ uintptr, kind EventType, event Ref, userInfo uintptr) Ref {
			if handler, ok := t.handlers.Load(userInfo); ok {
				handler.(func(EventType, Ref))(kind, event)
			}
			return event
		})
	}
	t.last++
	userInfo = t.last
	t.handlers.Store(userInfo, handle)
	return t.callback, userInfo, func() { t.handlers.Delete(userInfo) }
}
