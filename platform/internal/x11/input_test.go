//go:build linux

package x11_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/platform/internal/x11"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

func runesFrom(first rune, count int) string {
	var text strings.Builder
	for r := range rune(count) {
		text.WriteRune(first + r)
	}
	return text.String()
}

var hardText = runesFrom(' ', 95) + " a@b.test/c$ Total 合計 42 🙂 bookkeeper 1100 Élan Ärger ßẞ Привет 한국 " + runesFrom('一', 200)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func press(t *testing.T, d platform.Desktop, w platform.Window, keys string) {
	t.Helper()
	chord, err := platform.ParseChord(keys)
	must(t, err)
	must(t, d.Press(t.Context(), w, chord))
}

// keyboardState is what another program sees of the keymap, the locks and what is held down.
func keyboardState(t *testing.T, d desktop.Desktop) string {
	t.Helper()
	lights, _, _ := strings.Cut(desktest.Run(t, d, "xset", "q"), "auto repeat delay")
	var held []string
	for _, device := range []string{"Virtual core XTEST keyboard", "Virtual core XTEST pointer"} {
		for line := range strings.Lines(desktest.Run(t, d, "xinput", "query-state", device)) {
			if strings.Contains(line, "=down") {
				held = append(held, line)
			}
		}
	}
	var unbound int
	for line := range strings.Lines(desktest.Run(t, d, "xmodmap", "-pke")) {
		if strings.HasSuffix(line, "=\n") {
			unbound++
		}
	}
	return fmt.Sprint(lights, " held: ", held, " unbound: ", unbound)
}

func TestTypingIsExactUnderAnyLayout(t *testing.T) {
	t.Parallel()
	keyboards := map[string][][]string{
		"us":            nil,
		"de":            {{"setxkbmap", "de"}},
		"fr with caps":  {{"setxkbmap", "fr"}, {"xdotool", "key", "Caps_Lock"}},
		"second of two": {{"setxkbmap", "us,ru", "-option", "grp:sclk_toggle"}, {"xdotool", "key", "78"}},
	}
	for name, commands := range keyboards {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := desktest.Desktop(t)
			desktest.Run(t, d, "xdotool", "key", "shift") // the XTEST keyboard takes over with its first key
			for _, command := range commands {
				desktest.Run(t, d, command...)
			}
			before := keyboardState(t, d)
			for _, editor := range []string{"mousepad", "featherpad"} {
				path := desktest.File(t, "typed.txt", "")
				window := desktest.Look(t, desktest.Launch(t, d, editor+" "+path)).Window
				must(t, d.Type(t.Context(), window, "x"+hardText+"\n"))
				press(t, d, window, "Control_L+s")
				desktest.WantFile(t, path, "x"+hardText+"\n")
			}
			if after := keyboardState(t, d); after != before {
				t.Errorf("the keyboard was\n%s\nand is\n%s", before, after)
			}
		})
	}
}

func TestTypingIsExactInChromium(t *testing.T) {
	t.Parallel()
	d, form := desktest.Desktop(t), desktest.ServeForm(t)
	desktest.Run(t, d, "xdotool", "key", "shift")
	desktest.Run(t, d, "setxkbmap", "de")
	ws := desktest.Launch(t, d, form.Browser(""))
	frame := desktest.Look(t, ws)
	desktest.Eventually(t, "the field has the keyboard", func() bool {
		field := find(t, desktest.Look(t, ws), "Name")
		if !field.State.Has(platform.Focused) {
			must(t, d.Click(t.Context(), frame.Window, field.Centre(), platform.Left, 1))
		}
		return field.State.Has(platform.Focused)
	})
	must(t, d.Type(t.Context(), frame.Window, hardText+"\n"))
	if got := form.Await(t, "order").Get("name"); got != hardText {
		t.Errorf("got  %q\nwant %q", got, hardText)
	}
}

func find(t *testing.T, frame *som.Frame, name string) *som.Element {
	t.Helper()
	for _, i := range frame.Marks {
		if frame.Elements[i].Name == name {
			return &frame.Elements[i]
		}
	}
	t.Fatalf("no %q in\n%s", name, frame.Describe(9999))
	return nil
}

func TestKeysymNames(t *testing.T) {
	t.Parallel()
	d, path := desktest.Desktop(t), desktest.File(t, "keys.txt", "")
	window := desktest.Look(t, desktest.Launch(t, d, "mousepad "+path)).Window
	for keys := range strings.FieldsSeq("KP_0 KP_7 KP_Add A shift+b plus space x BackSpace Home é Ctrl+S") {
		press(t, d, window, keys)
	}
	desktest.WantFile(t, path, "é07+AB+ ")
}

func TestCancellingLeavesNothingHeld(t *testing.T) {
	t.Parallel()
	private := desktest.Desktop(t)
	ws := desktest.Launch(t, private, "mousepad")
	d, err := x11.Open(t.Context(), x11.Config{Env: private.Env(), KeyDelay: 5 * time.Millisecond})
	must(t, err)
	defer d.Close()
	window, before := desktest.Look(t, ws).Window, keyboardState(t, private)
	for name, input := range map[string]func(context.Context) error{
		"typing": func(ctx context.Context) error { return d.Type(ctx, window, strings.Repeat("A合", 5000)) },
		"clicking": func(ctx context.Context) error {
			return d.Click(ctx, window, window.Bounds.Min.Add(image.Pt(50, 200)), platform.Left, 1000, "ctrl", "shift")
		},
		"dragging": func(ctx context.Context) error {
			return d.Drag(ctx, window, window.Bounds.Min.Add(image.Pt(50, 200)), image.Pt(300, 300))
		},
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		if err := input(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s ended with %v", name, err)
		}
		cancel()
		if after := keyboardState(t, private); after != before {
			t.Errorf("after %s the keyboard is\n%s\nand it was\n%s", name, after, before)
		}
	}
}

func TestTypingStopsWhenAnotherWindowTakesTheKeyboard(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	other := desktest.Look(t, desktest.Launch(t, d, "galculator")).Window
	ws := desktest.Launch(t, d, "mousepad")
	window, ended := desktest.Look(t, ws).Window, make(chan error)
	go func() { ended <- d.Type(t.Context(), window, strings.Repeat("x\n", 10_000)) }()
	<-d.NextChange(window)
	must(t, d.Activate(t.Context(), other))
	if err := <-ended; fault.CodeOf(err) != fault.FocusFailed {
		t.Errorf("got %v", err)
	}
}

func TestTheNextStartRepairsWhatAKilledOneLeft(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	desktest.Launch(t, d, "mousepad")
	desktest.Run(t, d, "xdotool", "key", "Caps_Lock")
	before := keyboardState(t, d)
	typist := startHelper(t, d.Env(), "type")
	desktest.Eventually(t, "keys are borrowed", func() bool { return strings.Contains(desktest.Run(t, d, "xmodmap", "-pke"), "U4E") })
	must(t, typist.Process.Signal(os.Kill))
	_ = typist.Wait()
	if keyboardState(t, d) == before {
		t.Fatal("the killed process left nothing to repair")
	}
	next, err := x11.Open(t.Context(), x11.Config{Env: d.Env()})
	must(t, err)
	defer next.Close()
	if after := keyboardState(t, d); after != before {
		t.Errorf("the keyboard was\n%s\nand is\n%s", before, after)
	}
}

func TestNoKeyOvertakesATabInCalc(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	ws := desktest.Launch(t, d, "soffice --calc")
	frame, want := desktest.Look(t, ws), strings.Repeat("a\t\t\tb\n\n", 12)+"c\t\t\td"
	must(t, d.Type(t.Context(), frame.Window, want+"\n"))
	must(t, d.Sync(t.Context(), frame.Window))
	got, err := d.Read(t.Context(), find(t, frame, "Sheet Sheet1").Element, "")
	if got = strings.ReplaceAll(got, "\n\t\t\t\n", "\n\n"); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

// holdUpClicks does what a busy window manager does: it passes each click on late, and the pointer is frozen until then.
func holdUpClicks(t *testing.T, d desktop.Desktop) {
	t.Helper()
	x, err := xconn.Dial(t.Context(), d.Env().Get("DISPLAY"), d.Env().Get("XAUTHORITY"))
	must(t, err)
	t.Cleanup(func() { x.Close() })
	must(t, xproto.GrabButtonChecked(x.Conn, false, x.Root, xproto.EventMaskButtonPress, xproto.GrabModeSync, xproto.GrabModeAsync,
		0, 0, xproto.ButtonIndexAny, xproto.ModMaskAny).Check())
	go func() {
		for event, _ := x.WaitForEvent(); event != nil; event, _ = x.WaitForEvent() {
			if press, ok := event.(xproto.ButtonPressEvent); ok {
				time.Sleep(30 * time.Millisecond)
				xproto.AllowEvents(x.Conn, xproto.AllowReplayPointer, press.Time)
			}
		}
	}()
}

func TestNothingOvertakesAClickThatIsHeldUp(t *testing.T) {
	t.Parallel()
	d, ctx := desktest.Desktop(t), t.Context()
	app := openXev(t, d, "300x200+100+100")
	holdUpClicks(t, d)
	must(t, d.Click(ctx, app.Window, app.middle(), platform.Right, 1))
	press(t, d, app.Window, "a")
	must(t, d.Click(ctx, app.Window, app.middle(), platform.Left, 2))
	must(t, d.Drag(ctx, app.Window, app.middle(), app.middle().Add(image.Pt(40, 40))))

	app.catchUp(t, d)
	log, err := os.ReadFile(app.log)
	must(t, err)
	got := strings.Join(regexp.MustCompile(`Button(Press|Release)|KeyPress`).FindAllString(string(log), -1), " ")
	if click := "ButtonPress ButtonRelease"; got != strings.Join([]string{click, "KeyPress", click, click, click}, " ") {
		t.Errorf("xev got %s", got)
	}
}
