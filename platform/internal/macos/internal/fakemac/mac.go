// Package fakemac stands in for Apple's frameworks in tests. It behaves as their documentation says,
// so it shows that the back end is consistent with that, and nothing of what a real Mac does.
//
// It fails the test on a leak, on a use after release, and on whatever would crash a real process, such as a value of the wrong type.
// Make one with [New], and change it only inside [Mac.Do] once it is in use.
package fakemac

import (
	"image"
	"os"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// A Mac is the state behind a [native.Mac].
type Mac struct {
	Native *native.Mac

	Displays []Display
	// Windows run from front to back.
	Windows []*Window
	Apps    []*App
	Front   *App
	// Denied has the permissions that are missing, by their names in System Settings.
	Denied []string
	// Session is nil outside a login session.
	Session map[string]any
	Pointer image.Point
	// Posted has every event that was posted, whether or not it was delivered.
	Posted []Event
	Layout Layout
	// Language is the user's.
	Language string
	// Broken has the programs that fail, by name.
	Broken []string
	// Runs has the name of the program of each run.
	Runs []string
	// Callbacks counts the C functions that were made.
	Callbacks int

	t       testing.TB
	mu      sync.Mutex
	heap    map[native.Ref]*object
	lastRef native.Ref
	lastID  int
	pools   int
	// timeout is that of every element that has none of its own, in seconds.
	timeout  float32
	callback func(uintptr, native.EventType, native.Ref, uintptr) native.Ref
	taps     []*tap
}

// A Display has Scale pixels to a point.
type Display struct {
	Bounds image.Rectangle
	Scale  int
}

// An App is a process.
type App struct {
	*Node
	PID, Parent int
	Path        string
	// IsHung makes it answer nothing, IsMute fail each call at once, and IsShy keeps the system from naming it as the focused app.
	IsHung, IsMute, IsShy bool

	started int64
	ended   chan struct{}
}

// New returns a Mac with one Retina display, on which Terminal has started the test.
func New(t testing.TB) *Mac {
	m := &Mac{
		t: t, heap: map[native.Ref]*object{}, Native: &native.Mac{}, timeout: 6, Layout: American, Language: "en-US",
		Displays: []Display{{image.Rect(0, 0, 640, 400), 2}}, Session: map[string]any{"kCGSSessionOnConsoleKey": true},
	}
	m.fakeValues()
	m.fakeAccessibility()
	m.fakeScreen()
	m.fakeEvents()
	m.fakeProcesses()
	for field, function := range reflect.ValueOf(&m.Native.Functions).Elem().Fields() {
		if function.IsNil() {
			t.Fatalf("%s has no fake", field.Name)
		}
		bare := reflect.ValueOf(function.Interface())
		function.Set(reflect.MakeFunc(field.Type, func(args []reflect.Value) (results []reflect.Value) {
			m.Do(func() { results = bare.Call(args) })
			return results
		}))
	}
	m.AddApp("/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal").PID = os.Getppid()
	t.Cleanup(m.checkReleased)
	return m
}

// Do runs change while no C function does.
func (m *Mac) Do(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

// meanwhile lets other threads call while one waits.
func (m *Mac) meanwhile(wait func()) {
	m.mu.Unlock()
	defer m.mu.Lock()
	wait()
}

func (m *Mac) allows(permission string) bool { return !slices.Contains(m.Denied, permission) }

// AddApp starts a process, with an id that no real one has.
func (m *Mac) AddApp(path string) *App {
	const firstPID = 1 << 23
	m.lastID++
	app := &App{Node: El("AXApplication", image.Rectangle{}, nil), PID: firstPID + m.lastID, Parent: 1, Path: path, started: int64(m.lastID), ended: make(chan struct{})}
	app.app = app
	m.Apps = append(m.Apps, app)
	return app
}

// End ends a process.
func (m *Mac) End(pid int) {
	if app := m.app(pid); app != nil {
		m.Apps = slices.DeleteFunc(m.Apps, func(other *App) bool { return other == app })
		m.Windows = slices.DeleteFunc(m.Windows, func(w *Window) bool { return w.App == app })
		close(app.ended)
	}
}

func (m *Mac) app(pid int) *App {
	if i := slices.IndexFunc(m.Apps, func(app *App) bool { return app.PID == pid }); i >= 0 {
		return m.Apps[i]
	}
	return nil
}

func (m *Mac) fakeProcesses() {
	c := m.Native
	c.Processes = func() (all []native.Process) {
		m.Do(func() {
			for _, app := range m.Apps {
				all = append(all, native.Process{PID: app.PID, Parent: app.Parent, Started: app.started})
			}
		})
		return all
	}
	c.Kill = func(pid int) { m.Do(func() { m.End(pid) }) }
	c.ProcPIDPath = func(pid int32, path *byte, size uint32) int32 {
		if app := m.app(int(pid)); app != nil {
			return int32(copy(slice(path, int(size)), app.Path))
		}
		return 0
	}
	c.ResponsiblePID = func(int32) int32 { return int32(m.Apps[0].PID) }
}
