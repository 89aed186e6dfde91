package gate

import (
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

func (g *Gate) system() platform.System { return g.Workspace.Desktop.System() }

// usual returns an app's usual shortcut: ctrl with keys, or on a Mac cmd.
func (g *Gate) usual(keys string) string {
	if g.system() == platform.MacOS {
		return "cmd+" + keys
	}
	return "ctrl+" + keys
}

// edgesOf returns the chords that take the caret to the start and the end of all of a field.
func (g *Gate) edgesOf(field *som.Element) (start, end string) {
	switch isMac, hasLines := g.system() == platform.MacOS, field.State.Has(platform.Multiline); {
	case isMac && hasLines:
		return "cmd+up", "cmd+down"
	case isMac: // where Home and End only scroll
		return "cmd+left", "cmd+right"
	case hasLines:
		return "ctrl+home", "ctrl+end"
	}
	return "home", "end"
}

// removes reports whether a key deletes the row or the file that it is pressed on.
func (g *Gate) removes(key platform.Key) bool {
	return key == "delete" || key == "backspace" && g.system() == platform.MacOS
}

// isCommand reports whether a chord holds Ctrl or a Mac's Command key, and so types nothing.
func isCommand(chord platform.Chord) bool { return chord.Holds("ctrl") || chord.Holds("super") }

func isEnter(key platform.Key) bool { return key == "enter" || key == "kp_enter" }

func sameChord(a, b platform.Chord) bool {
	differsIn := func(modifier platform.Key) bool { return a.Holds(modifier) != b.Holds(modifier) }
	sameKey := strings.EqualFold(string(a.Key()), string(b.Key())) || isEnter(a.Key()) && isEnter(b.Key())
	return sameKey && !slices.ContainsFunc([]platform.Key{"ctrl", "alt", "shift", "super"}, differsIn)
}
