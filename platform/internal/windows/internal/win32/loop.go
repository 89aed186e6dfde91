//go:build windows

package win32

import (
	"runtime"

	"github.com/lxn/win"
)

var postThreadMessage = user32.NewProc("PostThreadMessageW")

// A Loop is a thread that takes messages, as windows and hooks need. Those that it has made end with it.
type Loop struct {
	thread uint32
	ended  chan struct{}
}

// StartLoop calls begin on a new thread, and then handle for each message that is posted to the thread itself.
// The function that begin returns is called last, unless begin fails.
func StartLoop(begin func() (end func(), err error), handle func(message uint32, wParam, lParam uintptr)) (*Loop, error) {
	l, begun := &Loop{ended: make(chan struct{})}, make(chan error)
	go func() {
		runtime.LockOSThread() // for good, so that the thread ends too
		defer close(l.ended)
		l.thread = win.GetCurrentThreadId()
		m := new(win.MSG)
		var pinner runtime.Pinner // a hook runs inside GetMessage, and may move the stack
		pinner.Pin(m)
		defer pinner.Unpin()
		win.PeekMessage(m, 0, 0, 0, win.PM_NOREMOVE) // which gives the thread its queue
		end, err := begin()
		if begun <- err; err != nil {
			return
		}
		defer end()
		for win.GetMessage(m, 0, 0, 0) > 0 {
			if m.HWnd == 0 {
				handle(m.Message, m.WParam, m.LParam)
			} else {
				win.DispatchMessage(m)
			}
		}
	}()
	return l, <-begun
}

// Post does not wait.
func (l *Loop) Post(message uint32, wParam, lParam uintptr) { post(l.thread, message, wParam, lParam) }

func post(thread, message uint32, wParam, lParam uintptr) {
	_, _, _ = postThreadMessage.Call(uintptr(thread), uintptr(message), wParam, lParam)
}

// Stop returns once the thread has ended.
func (l *Loop) Stop() {
	l.Post(win.WM_QUIT, 0, 0)
	<-l.ended
}

// DefaultProcedure is the procedure of a window that does nothing of its own.
func DefaultProcedure() uintptr { return user32.NewProc("DefWindowProcW").Addr() }
