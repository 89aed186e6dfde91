package bench

import (
	"cmp"
	"image"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

// BenchmarkStop measures from a stop to our last key, by the server's clock,
// while mousepad is typed into as fast as it reads. Zero means that no key followed.
func BenchmarkStop(b *testing.B) {
	screen := desktest.Desktop(b, "GDK_CORE_DEVICE_EVENTS=1") // the only kind that xev can overhear
	editor, d := desktest.Look(b, desktest.Launch(b, screen, "mousepad")).Window, visit(b, screen)
	focus := strings.TrimSpace(desktest.Run(b, screen, "xdotool", "getwindowfocus", "-f"))
	log, err := os.OpenFile(desktest.File(b, "xev", ""), os.O_WRONLY|os.O_APPEND, 0)
	must(b, err)
	defer log.Close()
	_, err = screen.Start(platform.Command{Args: []string{"xev", "-id", focus, "-event", "keyboard", "-event", "property"}}, log)
	must(b, err)
	logged := func() string {
		text, _ := os.ReadFile(log.Name())
		return string(text)
	}
	mark := func(property string) {
		desktest.Run(b, screen, "xprop", "-id", focus, "-f", property, "8s", "-set", property, "now")
	}

	for _, stop := range []struct {
		name, event string
		do          func()
	}{
		{"esc", `time (\d+),.*\n.*Escape`, func() { desktest.Run(b, screen, "xdotool", "key", "Escape") }},
		// Stop leaves no time of its own, so this one includes the end of xprop.
		{"stop", `\(STOP\), time (\d+)`, func() {
			mark("STOP")
			_, err := screen.Stop(b.Context())
			must(b, err)
		}},
	} {
		var times []time.Duration
		for range 30 {
			desktest.Run(b, screen, "xdotool", "key", "ctrl+a", "BackSpace") // a long text slows the editor
			must(b, log.Truncate(0))
			ctx, hold, err := d.Hold(b.Context(), "the benchmark")
			must(b, err)
			ended := make(chan error)
			go func() { ended <- d.Type(ctx, editor, strings.Repeat(strings.Repeat("x", 63)+"\n", 5000)) }()
			desktest.Eventually(b, "keys arrive", func() bool { return strings.Count(logged(), "KeyPress") > 100 })
			stop.do()
			if err := <-ended; ctx.Err() == nil {
				b.Fatalf("typing ended with %v", err)
			}
			hold.Release()
			mark("END")
			desktest.Eventually(b, "xev has caught up", func() bool { return strings.Contains(logged(), "(END)") })
			stopped, keys := timesOf(stop.event, logged())[0], timesOf(`time (\d+),.*\n.*, (?:x|Return)\)`, logged())
			times = append(times, max(0, slices.Max(keys)-stopped))
		}
		report(b, stop.name, times)
		b.ReportMetric(float64(slices.Max(times).Milliseconds()), stop.name+"-max-ms")
	}
}

// BenchmarkHold measures what sharing a person's own desktop adds to a run, and to each step.
func BenchmarkHold(b *testing.B) {
	screen := desktest.Desktop(b)
	window, d := desktest.Look(b, desktest.Launch(b, screen, "mousepad")).Window, visit(b, screen)
	measure := func(name string, do func() error) {
		const rounds = 100
		began := time.Now()
		for range rounds {
			must(b, do())
		}
		b.ReportMetric(time.Since(began).Seconds()*1000/rounds, name+"-mean-ms")
	}
	capture := func() error {
		_, err := d.Capture(b.Context(), window.Outer.Intersect(d.Bounds()))
		return err
	}
	measure("capture", capture)
	measure("hold-and-release", func() error {
		_, hold, err := d.Hold(b.Context(), "the benchmark")
		if err == nil {
			hold.Release()
		}
		return err
	})
	ctx, hold, err := d.Hold(b.Context(), "the benchmark")
	must(b, err)
	hold.Aim(window.Bounds.Min.Add(image.Pt(100, 100)))
	measure("held-capture", capture)
	measure("check", func() error { return cmp.Or(hold.Check(ctx), hold.AwaitIdle(ctx)) })
	measure("32-keys", func() error { return d.Type(ctx, window, strings.Repeat("X", 32)) })
	b.ReportMetric(0, "ns/op")
}

// visit opens a private desktop from outside, where it looks like a person's own.
func visit(b *testing.B, private desktop.Desktop) desktop.Desktop {
	d, err := desktop.Open(b.Context(), desktop.Options{Env: private.Env()})
	must(b, err)
	b.Cleanup(func() { d.Close() })
	return d
}

func timesOf(pattern, log string) (times []time.Duration) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(log, -1) {
		milliseconds, _ := strconv.Atoi(match[1])
		times = append(times, time.Duration(milliseconds)*time.Millisecond)
	}
	return times
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
