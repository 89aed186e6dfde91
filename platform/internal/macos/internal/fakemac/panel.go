package fakemac

import (
	"image"
	"image/color"
	"path/filepath"

	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// askWhere shows a folded Save panel, which takes a name, and a folder only after cmd+shift+g.
func (e *editor) askWhere() {
	folder := filepath.Dir(e.path)
	panel := e.mac.ask(e.window, "saveAsNameTextField", func(name string) {
		e.path = filepath.Join(folder, name)
		e.command("s")
	})
	answer := panel.onEvent
	panel.onEvent = func(event Event) {
		if event.Type == native.KeyDown && event.Flags&native.Command != 0 && e.mac.Layout.Character(event.Fields[native.Keycode], event.Flags) == "G" {
			e.mac.ask(panel, "PathTextField", func(path string) { folder = path })
		}
		answer(event)
	}
}

// ask hangs a sheet with one field from a window. Enter closes it.
func (m *Mac) ask(from *Window, id string, answered func(string)) *Window {
	const enter = 36
	frame := from.Bounds.Inset(20)
	line := image.Rect(10, 10, frame.Dx()-10, 30).Add(frame.Min)
	field := El("AXTextField", line, Attributes{"AXIdentifier": id, "AXFocused": true, "AXValue": ""}).Sets("AXValue")
	node := El("AXSheet", frame, nil, field)
	from.Node.Add(node)
	sheet := m.Show(&Window{App: from.App, Node: node, Colour: color.Gray{Y: uint8(frame.Dx())}})
	from.App.Attributes["AXFocusedWindow"] = node
	sheet.onEvent = func(event Event) {
		if event.Type == native.KeyDown && event.Fields[native.Keycode] == enter {
			m.Remove(sheet)
			from.App.Attributes["AXFocusedWindow"] = from.Node
			answered(field.Attributes["AXValue"].(string))
		}
	}
	return sheet
}
