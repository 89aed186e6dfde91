package fakemac

import (
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// cell is the size of a character.
var cell = image.Pt(6, 12)

// An editor is a window of plain text. Like an app, it goes by a key's code for shortcuts and by its text for the rest.
type editor struct {
	mac           *Mac
	window, menu  *Window
	path          string
	area          image.Rectangle
	text          []rune
	anchor, caret int
	topLine       int
}

// Editors is a launcher that opens the last argument in an editor.
type Editors struct {
	platform.Launcher
	Mac *Mac
}

// Start implements [platform.Launcher].
func (l Editors) Start(c platform.Command, _ *os.File) (p platform.Process, err error) {
	l.Mac.Do(func() { p = editorProcess{l.Mac, l.Mac.OpenEditor(c.Args[len(c.Args)-1]).App} })
	return p, nil
}

type editorProcess struct {
	mac *Mac
	app *App
}

func (p editorProcess) Owns(pid int) bool     { return pid == p.app.PID }
func (p editorProcess) Done() <-chan struct{} { return p.app.ended }
func (p editorProcess) Err() error            { return nil }
func (p editorProcess) Kill()                 { p.mac.Native.Kill(p.app.PID) }

// OpenEditor starts an editor, which saves to path on cmd+s.
func (m *Mac) OpenEditor(path string) *Window {
	content, _ := os.ReadFile(path)
	frame := image.Rect(40, 40, 280, 190).Add(m.Displays[0].Bounds.Min)
	e := &editor{mac: m, path: path, area: frame.Inset(4), text: []rune(strings.TrimPrefix(string(content), "\ufeff"))}
	e.area.Min.Y += 24
	field := El("AXTextArea", e.area, Attributes{"AXFocused": true, "AXValue": func() any { return string(e.text) }}).Sets("AXValue")
	field.onSet = func(_ string, value any) {
		e.anchor, e.caret = 0, len(e.text)
		e.insert(value.(string))
	}
	app := m.AddApp("/System/Applications/TextEdit.app/Contents/MacOS/TextEdit")
	e.window = m.OpenWindow(app, filepath.Base(path), frame, El("AXScrollArea", e.area, nil, field))
	e.window.editor, e.window.onEvent = e, e.handle
	return e.window
}

// places returns the column and the line of each place for the caret.
func (e *editor) places() []image.Point {
	places := []image.Point{{}}
	for i, character := range e.text {
		next := places[i].Add(image.Pt(1, 0))
		if character == '\n' {
			next = image.Pt(0, next.Y+1)
		}
		places = append(places, next)
	}
	return places
}

func (e *editor) paint(fill func(image.Rectangle, color.Color)) {
	for i, place := range e.places() {
		corner := e.area.Min.Add(image.Pt(place.X*cell.X, (place.Y-e.topLine)*cell.Y))
		box := image.Rectangle{corner, corner.Add(cell)}
		if !box.In(e.area) {
			continue
		}
		if i < len(e.text) && !unicode.IsSpace(e.text[i]) {
			fill(box.Inset(1), color.Gray{Y: uint8(e.text[i] % 128)})
		}
		if i == e.caret && time.Now().UnixMilli()/500%2 == 0 {
			fill(image.Rect(corner.X, corner.Y, corner.X+1, box.Max.Y), color.Black)
		}
	}
}

func (e *editor) indexAt(p image.Point) (index int) {
	p = p.Sub(e.area.Min)
	column, line := (p.X+cell.X/2)/cell.X, p.Y/cell.Y+e.topLine
	for i, place := range e.places() {
		if place.Y < line || place.Y == line && place.X <= column {
			index = i
		}
	}
	return index
}

func (e *editor) insert(typed string) {
	from, to := min(e.anchor, e.caret), max(e.anchor, e.caret)
	e.text = slices.Replace(e.text, from, to, []rune(typed)...)
	e.caret = from + len([]rune(typed))
	e.anchor, e.topLine = e.caret, min(e.topLine, e.places()[e.caret].Y)
}

func (e *editor) handle(event Event) {
	switch event.Type {
	case native.KeyDown:
		e.press(event)
	case native.ScrollWheel:
		e.topLine = max(0, e.topLine-event.Lines.Y)
	case native.LeftMouseDown:
		if e.caret = e.indexAt(event.At); event.Flags&native.Shift == 0 {
			e.anchor = e.caret
		}
		if event.Fields[native.ClickState] == 2 {
			e.selectWord()
		}
	case native.LeftMouseDragged:
		e.caret = e.indexAt(event.At)
	case native.RightMouseDown:
		frame := image.Rect(0, 0, 80, 60).Add(event.At)
		e.menu = e.mac.Show(&Window{App: e.window.App, Level: 101, Colour: color.Gray{Y: 0xD0}, Node: El("AXMenu", frame, nil)})
	}
}

func (e *editor) selectWord() {
	for e.anchor > 0 && unicode.IsLetter(e.text[e.anchor-1]) {
		e.anchor--
	}
	for e.caret < len(e.text) && unicode.IsLetter(e.text[e.caret]) {
		e.caret++
	}
}

func (e *editor) press(event Event) {
	const enter, tab, backspace, escape, left, right = 36, 48, 51, 53, 123, 124
	switch code := event.Fields[native.Keycode]; {
	case e.menu != nil:
		if code == escape {
			e.mac.Remove(e.menu)
			e.menu = nil
		}
	case event.Flags&native.Command != 0:
		e.command(e.mac.Layout.Character(code, event.Flags))
	case code == enter:
		e.insert("\n")
	case code == tab:
		e.insert("\t")
	case code == backspace:
		if e.anchor == e.caret {
			e.anchor = max(0, e.caret-1)
		}
		e.insert("")
	case code == left || code == right:
		e.caret = min(max(0, e.caret+int(code-left)*2-1), len(e.text))
		if event.Flags&native.Shift == 0 {
			e.anchor = e.caret
		}
	case event.Text != "":
		e.insert(event.Text)
	}
}

func (e *editor) command(letter string) {
	switch letter {
	case "a":
		e.anchor, e.caret = 0, len(e.text)
	case "s":
		if err := os.WriteFile(e.path, []byte(string(e.text)), 0o600); err != nil {
			e.mac.t.Error(err)
		}
	case "S":
		e.askWhere()
	case "q":
		e.mac.End(e.window.App.PID)
	}
}
