//go:build linux

package x11_test

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

func TestMarksMoveWithTheirWindow(t *testing.T) {
	t.Parallel()
	for app, name := range map[string]string{"galculator": "7", "gnome-calculator": "7", "featherpad": "Open"} {
		t.Run(app, func(t *testing.T) {
			t.Parallel()
			d := desktest.Desktop(t)
			desktest.KeepCalculatorOffline(t, d)
			ws := desktest.Launch(t, d, app)
			before := desktest.Look(t, ws)
			desktest.Run(t, d, "xdotool", "windowmove", "--sync", strconv.Itoa(int(before.Window.ID)), "300", "200")
			desktest.Eventually(t, "the mark has moved as far as the window", func() bool {
				after := desktest.Look(t, ws)
				moved := after.Window.Bounds.Min.Sub(before.Window.Bounds.Min)
				return moved.X > 200 && find(t, after, name).Bounds == find(t, before, name).Bounds.Add(moved)
			})
		})
	}
}

func TestCoveredControlsAndOtherAppsPixelsAreLeftOut(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	ws := desktest.Launch(t, d, "galculator")
	seven := find(t, desktest.Look(t, ws), "7")
	cover := seven.Bounds.Inset(-1)
	desktest.Launch(t, d, fmt.Sprintf("xlogo -bg red -geometry %dx%d+%d+%d", cover.Dx(), cover.Dy(), cover.Min.X, cover.Min.Y))
	frame := desktest.Look(t, ws)
	if listed := frame.Describe(9999); strings.Contains(listed, `"7"`) || !strings.Contains(listed, `"9"`) {
		t.Errorf("want 9 and not 7 in\n%s", listed)
	}
	for i := 0; i < len(frame.Pixels.Pix); i += 4 {
		if p := frame.Pixels.Pix[i:]; (color.RGBA{p[0], p[1], p[2], p[3]}) == (color.RGBA{255, 0, 0, 255}) {
			t.Fatal("the picture shows the other app")
		}
	}
}

func TestAnotherAppThatHangsCostsNothing(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	hung := desktest.Look(t, desktest.Launch(t, d, "mousepad")).Window
	must(t, syscall.Kill(hung.PID, syscall.SIGSTOP))
	if frame := desktest.Look(t, desktest.Launch(t, d, "galculator")); frame.Gap != "" || len(frame.Marks) < 30 {
		t.Errorf("got\n%s", frame.Describe(9999))
	}
}

func TestChromiumWithoutItsFlagIsReportedAndLeftAlone(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	// Through env, we cannot tell that it is Chromium.
	browser := "env " + desktest.ServeForm(t).Browser("") + " --no-first-run --no-sandbox --disable-background-networking"
	if frame := desktest.Look(t, desktest.Launch(t, d, browser)); frame.Gap != platform.TreeOff || frame.Pixels == nil {
		t.Errorf("got\n%s", frame.Describe(9999))
	}
	if said := desktest.Run(t, d, "dbus-send", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus",
		"org.freedesktop.DBus.Properties.Get", "string:org.a11y.Status", "string:ScreenReaderEnabled"); !strings.Contains(said, "false") {
		t.Errorf("ScreenReaderEnabled: %s", said)
	}
}

func TestTenThousandRowsLeaveRoomForWhatFollows(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	page := desktest.File(t, "long.html", `<title>Long</title><div style="height:400px;overflow:auto">`+
		strings.Repeat("<button style='display:block'>Row</button>", 10_000)+"</div><button>Save</button>")
	ws := desktest.Launch(t, d, desktest.Browser("file://"+page))
	var frame *som.Frame
	desktest.Eventually(t, "Save has a mark", func() bool {
		frame = desktest.Look(t, ws)
		return strings.Contains(frame.Describe(99999), `button "Save"`)
	})
	rows := len(slices.DeleteFunc(slices.Clone(frame.Marks), func(i int) bool { return frame.Elements[i].Name != "Row" }))
	if frame.Gap != platform.TooLarge || rows < 15 || rows > 25 {
		t.Errorf("%d rows, gap %q", rows, frame.Gap)
	}
}

func TestAWholeSpreadsheetFitsTheBudgetUnshrunk(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	frame := desktest.Look(t, desktest.Launch(t, d, "soffice --calc"))
	picture, err := frame.Picture(som.View{})
	must(t, err)
	if len(picture.Data) > 90_000 || picture.Size != image.Pt(1280, 800) {
		t.Errorf("the picture is %v, in %d bytes", picture.Size, len(picture.Data))
	}
}
