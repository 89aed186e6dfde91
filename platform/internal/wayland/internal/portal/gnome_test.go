//go:build linux && full

package portal_test

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/conform"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

// Evdev codes of the person's keys.
const keyY, ctrl, keyS, space, capsLock, super = 21, 29, 31, 57, 58, 125

var mousepad = []string{"mousepad", "--disable-server"}

func TestGNOMEConforms(t *testing.T) {
	desktest.Conform(t, desktest.StartGNOME(t, 1).Open(t), conform.Subject{Editor: mousepad})
}

func TestGNOMEConformsAtScaleTwo(t *testing.T) {
	desktest.Conform(t, desktest.StartGNOME(t, 2).Open(t), conform.Subject{Editor: mousepad})
}

func awaitWindow(t testing.TB, d desktop.Desktop, what string, fits func(platform.Window) bool) (found platform.Window) {
	t.Helper()
	var windows []platform.Window
	defer func() {
		if found.ID == 0 {
			t.Logf("the windows are %+v", windows)
		}
	}()
	desktest.Eventually(t, what, func() bool {
		windows, _ = d.Windows(t.Context())
		i := slices.IndexFunc(windows, fits)
		if i >= 0 {
			found = windows[i]
		}
		return i >= 0
	})
	return found
}

func edit(t testing.TB, g *desktest.GNOME, d desktop.Desktop, name string) (w platform.Window, path string) {
	t.Helper()
	path = desktest.File(t, name, "")
	g.Start(t, append(slices.Clone(mousepad), path)...)
	return awaitWindow(t, d, name+" has the keyboard", func(w platform.Window) bool { return w.Active && strings.Contains(w.Title, name) }), path
}

// awaitText also keeps the person's keys and ours in order, which come by different roads.
func awaitText(t *testing.T, d desktop.Desktop, w platform.Window, text string) {
	t.Helper()
	desktest.Eventually(t, "the editor shows "+text, func() bool {
		tree, _ := d.Tree(t.Context(), []platform.Window{w})
		return slices.ContainsFunc(tree.Elements, func(e platform.Element) bool { return e.Value == text })
	})
}

func wantUnsent(t *testing.T, err error, code fault.Code, words string) {
	t.Helper()
	if desktest.WantFault(t, err, code, words); !errors.Is(err, platform.ErrNotSent) {
		t.Errorf("input may have been sent: %v", err)
	}
}

func TestTextIsExactUnderEachLayout(t *testing.T) {
	const text = "yz @{}[]\\|~^`'\" 1,5 Élan Ärger ß да 合計 🙂\n\tend"
	for layout, onKeyY := range map[string]string{"us": "y", "de": "z", "ru": "н"} {
		t.Run(layout, func(t *testing.T) {
			g := desktest.StartGNOME(t, 1, "org.gnome.desktop.input-sources sources [('xkb', '"+layout+"')]")
			d, ctx := g.Open(t), t.Context()
			w, path := edit(t, g, d, "layout.txt")
			g.Press(t, keyY) // which shows that the layout is on
			awaitText(t, d, w, onKeyY)
			desktest.Must(t, errors.Join(d.Type(ctx, w, text), d.Press(ctx, w, platform.Chord{"ctrl", "s"})))
			desktest.WantFile(t, path, onKeyY+text)
		})
	}
}

func TestShiftStaysWithItsKey(t *testing.T) {
	g := desktest.StartGNOME(t, 1)
	d, ctx := g.Open(t), t.Context()
	w, path := edit(t, g, d, "shift.txt")
	text := strings.Repeat("aB4$/?", 10)
	desktest.Must(t, d.Type(ctx, w, text))
	for _, key := range text { // by itself a key has no echo to go by
		desktest.Must(t, d.Press(ctx, w, platform.Chord{platform.Key(key)}))
	}
	desktest.Must(t, d.Press(ctx, w, platform.Chord{"ctrl", "s"}))
	desktest.WantFile(t, path, text+text)
}

func TestWhatCannotBeTypedExactlyIsAnError(t *testing.T) {
	g := desktest.StartGNOME(t, 1)
	d, ctx := g.Open(t), t.Context()
	w, path := edit(t, g, d, "exact.txt")
	wantUnsent(t, d.Press(ctx, w, platform.Chord{"alt", "é"}), fault.Unsupported, "é")

	desktest.Must(t, d.Press(ctx, w, platform.Chord{"alt", "f"}))
	awaitWindow(t, d, "the menu has the keyboard", func(w platform.Window) bool { return w.Active && w.Kind == platform.Popup })
	wantUnsent(t, d.Type(ctx, w, "né"), fault.Unsupported, "takes only keys")
	desktest.Must(t, d.Press(ctx, w, platform.Chord{"escape"}))
	awaitWindow(t, d, "the menu has closed", func(other platform.Window) bool { return other.Active && other.ID == w.ID })

	g.Press(t, capsLock)
	desktest.WantFault(t, d.Type(ctx, w, "12abc"), fault.Unsupported, "Caps Lock")
	g.Press(t, capsLock)
	desktest.Must(t, d.Press(ctx, w, platform.Chord{"ctrl", "s"}))
	desktest.WantFile(t, path, "12A")
}

func TestAnAppWithoutATreeGetsNoInput(t *testing.T) {
	g := desktest.StartGNOME(t, 1)
	d, ctx := g.Open(t), t.Context()
	known, _ := edit(t, g, d, "known.txt")
	mutePath := desktest.File(t, "mute.txt", "")
	g.Start(t, slices.Concat([]string{"env", "NO_AT_BRIDGE=1"}, mousepad, []string{mutePath})...)
	mute := awaitWindow(t, d, "a window of the same size is off limits", func(w platform.Window) bool { return w.OffLimits && w.PID == 0 })
	awaitWindow(t, d, "it has taken the keyboard", func(w platform.Window) bool { return w.ID == known.ID && !w.Active })

	middle := mute.Bounds.Min.Add(mute.Bounds.Max).Div(2)
	wantUnsent(t, d.Type(ctx, mute, "x"), fault.FocusFailed, "which app")
	wantUnsent(t, d.Click(ctx, mute, middle, platform.Left, 1), fault.FocusFailed, "which app")
	wantUnsent(t, d.Type(ctx, known, "x"), fault.FocusFailed, "took the keyboard")
	wantUnsent(t, d.Click(ctx, known, middle, platform.Left, 1), fault.StaleScreenshot, "another window")
	g.Press(t, space)
	g.Press(t, ctrl, keyS)
	desktest.WantFile(t, mutePath, " ")

	desktest.Must(t, errors.Join(d.Activate(ctx, known), d.Type(ctx, known, "back")))
	awaitText(t, d, known, "back")

	g.Press(t, super)
	desktest.Eventually(t, "the overview is open", func() bool { return d.CheckAccessibility(ctx) != nil })
	wantUnsent(t, d.Type(ctx, known, "x"), fault.FocusFailed, "overview")
}

func TestWindowsOfOneSizeAreToldApart(t *testing.T) {
	g := desktest.StartGNOME(t, 1)
	paths := map[string]string{}
	for _, name := range []string{"one", "two", "three"} {
		paths[name] = desktest.File(t, name+".txt", "")
		g.Start(t, append(slices.Clone(mousepad), paths[name])...)
	}
	desktest.Eventually(t, "all three show", func() bool {
		newcomer, err := desktop.Open(t.Context(), desktop.Options{Env: g.Env}) // which has not seen them open
		desktest.Must(t, err)
		defer newcomer.Close()
		windows, _ := newcomer.Windows(t.Context())
		return len(slices.DeleteFunc(windows, func(w platform.Window) bool { return w.Hidden || w.Kind != platform.Normal })) == 3
	})
	d, ctx := g.Open(t), t.Context()
	for name, path := range paths {
		isIt := func(w platform.Window) bool { return strings.Contains(w.Title, name+".txt") }
		desktest.Must(t, d.Activate(ctx, awaitWindow(t, d, name+" is listed", isIt)))
		w := awaitWindow(t, d, name+" is listed", isIt)
		desktest.Must(t, errors.Join(d.Click(ctx, w, w.Bounds.Max.Sub(image.Pt(60, 60)), platform.Left, 1), d.Type(ctx, w, name), d.Press(ctx, w, platform.Chord{"ctrl", "s"})))
		desktest.WantFile(t, path, name)
	}
}

func TestThePersonRefusesAndLaterStops(t *testing.T) {
	g := desktest.StartGNOME(t, 1)
	unasked, err := desktop.Open(t.Context(), desktop.Options{Env: g.Env})
	desktest.Must(t, err)
	defer unasked.Close()
	refused := make(chan error)
	go func() { refused <- unasked.CheckInput(t.Context()) }()
	dialog := awaitWindow(t, unasked, "the dialog shows", func(w platform.Window) bool { return w.Active && w.Program == "xdg-desktop-portal-gnome" })
	if !dialog.OffLimits {
		t.Error("the portal's dialog is not off limits")
	}
	g.Answer(t, "Cancel")
	desktest.WantFault(t, <-refused, fault.Desktop, "refused")

	d := g.Open(t)
	ctx, _ := hold(t, d)
	g.StopSharing(t)
	desktest.Eventually(t, "the run has stopped", func() bool { return ctx.Err() != nil })
	desktest.WantFault(t, context.Cause(ctx), fault.Cancelled, "ends screen sharing")
	wantUnsent(t, d.Move(t.Context(), image.Pt(9, 99)), fault.Cancelled, "ends screen sharing")
}

func TestAWholeRunOnGNOME(t *testing.T) {
	g := desktest.StartGNOME(t, 1)
	d, err := desktop.Open(t.Context(), desktop.Options{Env: g.Env})
	desktest.Must(t, err)
	defer d.Close()
	const text = "Total 合計 42, café"
	path := t.TempDir() + "/saved é.txt"
	agent := loop.Agent{Desktop: d, Home: t.TempDir(), Model: &desktest.Script{Replies: []string{
		desktest.Batch(`"action": "type", "text": "`+text+`"`, `"action": "click", "target": "File"`),
		desktest.Batch(`"action": "click", "mark": <<menuitem "Save As>>`),
		desktest.Batch(`"action": "press", "keys": "ctrl+a"`, `"action": "type", "text": "`+path+`"`, `"action": "click", "target": "Save"`),
		desktest.Done,
	}}}
	ended := make(chan error)
	go func() {
		result, err := agent.Run(t.Context(), loop.Task{Goal: "Save a note", Launch: []string{strings.Join(mousepad, " ")}, Expect: []action.Check{{File: path}}})
		if err == nil && result.Status != loop.Completed {
			err = errors.New(result.Summary)
		}
		ended <- err
	}()
	g.Allow(t)
	desktest.Must(t, <-ended)
	desktest.WantFile(t, path, text)
}
