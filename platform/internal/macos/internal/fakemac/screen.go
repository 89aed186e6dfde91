package fakemac

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"

	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// Wallpaper is the colour behind all windows.
var Wallpaper = color.RGBA{0x20, 0x60, 0xA0, 0xFF}

// A Window is one of the window server's.
type Window struct {
	ID, Level int
	App       *App
	// Node is nil for a window that its app says nothing of.
	Node   *Node
	Title  string
	Bounds image.Rectangle
	Colour color.Color
	// TakesClicksIn is all of it, unless it is set.
	TakesClicksIn           *image.Rectangle
	IsOffScreen, IsWithheld bool

	editor  *editor
	onEvent func(Event)
}

// Show puts a window in front of all of its level. One whose node has no parent becomes a child of its app.
func (m *Mac) Show(w *Window) *Window {
	m.lastID++
	w.ID = m.lastID
	if w.Node != nil {
		if w.Node.window, w.Bounds = w, w.Node.Frame; w.Node.parent == nil {
			w.App.Add(w.Node)
		}
	}
	m.raise(w)
	return w
}

// OpenWindow shows an ordinary window, and gives it the keyboard.
func (m *Mac) OpenWindow(app *App, title string, frame image.Rectangle, children ...*Node) *Window {
	node := El("AXWindow", frame, Attributes{"AXTitle": title, "AXSubrole": "AXStandardWindow"}, children...)
	w := m.Show(&Window{App: app, Node: node, Title: title, Colour: color.White})
	w.makeMain()
	m.Front = app
	return w
}

// Remove closes a window.
func (m *Mac) Remove(w *Window) {
	m.Windows = slices.DeleteFunc(m.Windows, func(other *Window) bool { return other == w })
	if n := w.Node; n != nil {
		n.IsGone, n.parent.Children = true, slices.DeleteFunc(n.parent.Children, func(other *Node) bool { return other == n })
	}
}

func (w *Window) makeMain() {
	w.App.Attributes["AXMainWindow"], w.App.Attributes["AXFocusedWindow"] = w.Node, w.Node
}

func (m *Mac) raise(w *Window) {
	m.Windows = slices.Insert(slices.DeleteFunc(m.Windows, func(other *Window) bool { return other == w }), 0, w)
	slices.SortStableFunc(m.Windows, func(a, b *Window) int { return b.Level - a.Level })
}

func (m *Mac) windowAt(p image.Point) *Window {
	for _, w := range m.Windows {
		if !w.IsOffScreen && p.In(w.Bounds) && (w.TakesClicksIn == nil || p.In(*w.TakesClicksIn)) {
			return w
		}
	}
	return nil
}

func (m *Mac) fakeScreen() {
	c := m.Native
	c.CGMainDisplayID = func() uint32 { return 1 }
	c.CGGetActiveDisplayList = func(most uint32, displays, count *uint32) int32 {
		for i := range m.Displays {
			slice(displays, int(most))[i] = uint32(i + 1)
		}
		*count = uint32(len(m.Displays))
		return 0
	}
	c.CGDisplayBounds = func(display uint32) native.Rect {
		r := m.Displays[display-1].Bounds
		return native.Rect{X: float64(r.Min.X), Y: float64(r.Min.Y), Width: float64(r.Dx()), Height: float64(r.Dy())}
	}
	c.CGPreflightScreenCaptureAccess = func() bool { return m.allows("Screen Recording") }
	c.CGSessionCopyCurrentDictionary = func() native.Ref {
		if m.Session == nil {
			return 0
		}
		return m.create(m.Session)
	}
	c.CGWindowListCopyWindowInfo = func(options, _ uint32) native.Ref {
		var entries []any
		for _, w := range m.Windows {
			if !w.IsOffScreen || options&native.WindowListOptionOnScreenOnly == 0 {
				entries = append(entries, m.entry(w))
			}
		}
		return m.create(entries)
	}
	c.Run = func(_ context.Context, _ []string, program string, args ...string) (output []byte, err error) {
		m.Do(func() {
			switch m.Runs = append(m.Runs, filepath.Base(program)); {
			case slices.Contains(m.Broken, filepath.Base(program)):
				err = errors.New("exit status 1")
			case program == "/usr/bin/osascript":
				output = m.Layout.asJSON()
			default:
				err = m.screencapture(args)
			}
		})
		return output, err
	}
}

func (m *Mac) entry(w *Window) map[string]any {
	entry := map[string]any{
		"kCGWindowNumber": w.ID, "kCGWindowLayer": w.Level, "kCGWindowOwnerPID": w.App.PID, "kCGWindowOwnerName": "local " + filepath.Base(w.App.Path),
		"kCGWindowAlpha": 1, "kCGWindowSharingState": 0,
		"kCGWindowBounds": map[string]any{"X": w.Bounds.Min.X, "Y": w.Bounds.Min.Y, "Width": w.Bounds.Dx(), "Height": w.Bounds.Dy()},
	}
	if !w.IsOffScreen {
		entry["kCGWindowIsOnscreen"] = true
	}
	if m.allows("Screen Recording") && !w.IsWithheld {
		entry["kCGWindowName"], entry["kCGWindowSharingState"] = w.Title, 1
	}
	return entry
}

// screencapture takes a region of one display. Without the permission it succeeds, and shows the wallpaper.
func (m *Mac) screencapture(args []string) error {
	var corner, size image.Point
	if _, err := fmt.Sscanf(args[len(args)-2], "-R%d,%d,%d,%d", &corner.X, &corner.Y, &size.X, &size.Y); err != nil {
		return err
	}
	region := image.Rectangle{corner, corner.Add(size)}
	i := slices.IndexFunc(m.Displays, func(d Display) bool { return region.In(d.Bounds) })
	if i < 0 {
		return errors.New("could not create image from rect")
	}
	scale := m.Displays[i].Scale
	shot := image.NewRGBA(image.Rectangle{Max: size.Mul(scale)})
	fill := func(r image.Rectangle, c color.Color) {
		r = r.Sub(corner)
		draw.Draw(shot, image.Rectangle{r.Min.Mul(scale), r.Max.Mul(scale)}, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(region, Wallpaper)
	for _, w := range slices.Backward(m.Windows) {
		if w.Colour != nil && !w.IsOffScreen && !w.IsWithheld && m.allows("Screen Recording") {
			if fill(w.Bounds, w.Colour); w.editor != nil {
				w.editor.paint(fill)
			}
		}
	}
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&file, shot)
	return errors.Join(err, os.WriteFile(args[len(args)-1], file.Bytes(), 0o600))
}
