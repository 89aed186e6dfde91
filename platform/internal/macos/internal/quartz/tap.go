package quartz

import (
	"image"
	"sync/atomic"

	"github.com/runtask/runtask/platform/internal/macos/internal/cf"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// An Event is what a tap hears.
type Event struct {
	Type        native.EventType
	At          image.Point
	Key, Button int
	Flags       native.Flags
}

// Listen reports every event of the keyboard and the pointer that no run-task has posted, until stop returns.
// It only listens, so a slow hear holds up nobody's input. It reports whether the system has allowed it.
func Listen(mac *native.Mac, hear func(Event)) (stop func(), ok bool) {
	t := &tap{mac: mac, hear: hear}
	started, ended := make(chan bool), make(chan struct{})
	go func() {
		defer close(ended)
		t.run(started)
	}()
	stop = func() {
		t.isStopped.Store(true)
		<-ended
	}
	if !<-started {
		stop()
		return nil, false
	}
	return stop, true
}

type tap struct {
	mac       *native.Mac
	hear      func(Event)
	port      cf.Value
	isStopped atomic.Bool
}

// run has a thread to itself, and so a run loop, which no other thread touches.
func (t *tap) run(started chan<- bool) {
	const lookUpEvery = 0.05 // seconds
	pool := cf.Open(t.mac)
	defer pool.Close()
	callback, userInfo, forget := t.mac.TapCallback(t.handle)
	defer forget()
	t.port = pool.Own(t.mac.CGEventTapCreate(native.SessionEventTap, native.TailAppendEventTap, native.TapOptionListenOnly, heard(), callback, userInfo))
	var source cf.Value
	if t.port.Exists() {
		defer t.mac.CFMachPortInvalidate(t.port.Ref)
		source = pool.Own(t.mac.CFMachPortCreateRunLoopSource(0, t.port.Ref, 0))
	}
	if !source.Exists() {
		started <- false
		return
	}
	loop, mode := t.mac.CFRunLoopGetCurrent(), pool.String("kCFRunLoopDefaultMode").Ref
	t.mac.CFRunLoopAddSource(loop, source.Ref, mode)
	defer t.mac.CFRunLoopRemoveSource(loop, source.Ref, mode)
	t.mac.CGEventTapEnable(t.port.Ref, true)
	started <- true
	for !t.isStopped.Load() {
		if t.mac.CFRunLoopRunInMode(mode, lookUpEvery, false) == native.RunLoopFinished { // the window server is gone
			return
		}
	}
}

func heard() (mask uint64) {
	for _, kind := range []native.EventType{
		native.KeyDown, native.KeyUp, native.FlagsChanged, native.MouseMoved, native.ScrollWheel,
		native.LeftMouseDown, native.LeftMouseUp, native.LeftMouseDragged,
		native.RightMouseDown, native.RightMouseUp, native.RightMouseDragged,
		native.OtherMouseDown, native.OtherMouseUp, native.OtherMouseDragged,
	} {
		mask |= 1 << kind
	}
	return mask
}

func (t *tap) handle(kind native.EventType, event native.Ref) {
	switch {
	case kind == native.TapDisabledByTimeout || kind == native.TapDisabledByUserInput:
		t.mac.CGEventTapEnable(t.port.Ref, true)
	case event != 0 && t.mac.CGEventGetIntegerValueField(event, native.UserData) != ourMark:
		t.hear(Event{
			Type: kind, At: pointOf(t.mac.CGEventGetLocation(event)), Flags: t.mac.CGEventGetFlags(event),
			Key:    int(t.mac.CGEventGetIntegerValueField(event, native.Keycode)),
			Button: int(t.mac.CGEventGetIntegerValueField(event, native.ButtonNumber)),
		})
	}
}
