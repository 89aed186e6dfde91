package bench

import (
	"flag"
	"fmt"
	"image"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

var peersScreen = flag.String("peers-screen", "1920x1080", "the `size` of the screen on which peers are compared")

// A control is what a click is aimed at: the first with this role and name.
type control struct {
	role platform.Role
	name string
}

// A chore is clicks in an app, which leave a state that no fewer clicks would.
type chore struct {
	launch string
	clicks []control
	isDone func(*som.Frame) bool
}

// products multiplies two numbers in ten clicks. Each further ten add another product.
func products(_ *testing.B, clicks int) chore {
	keys, sum := "", 0
	for i := range clicks / 10 {
		keys, sum = keys+fmt.Sprintf("%d*5678+", 1234+i), sum+(1234+i)*5678
	}
	c := chore{launch: "galculator", isDone: shows(platform.RoleTextbox, strconv.Itoa(sum), 1)}
	for _, key := range strings.TrimSuffix(keys, "+") + "=" {
		c.clicks = append(c.clicks, control{platform.RoleToggle, string(key)})
	}
	return c
}

// parts adds parts to the form's order, which counts them.
func parts(b *testing.B, clicks int) chore {
	return chore{
		launch: desktest.ServeForm(b).Browser(""),
		clicks: slices.Repeat([]control{{platform.RoleButton, "Add"}}, clicks),
		isDone: shows(platform.RoleText, strconv.Itoa(clicks), 1),
	}
}

// percentages selects a cell and formats it, again and again.
func percentages(b *testing.B, clicks int) chore {
	sheet := desktest.File(b, "a.csv", strings.Repeat(strings.Repeat("0.12345678,", 5)+"\n", 10))
	c := chore{launch: "soffice --calc --infilter=CSV:44,34,76 " + sheet, isDone: shows(platform.RoleCell, "12.345678%", clicks/2)}
	for i := range clicks / 2 {
		cell := fmt.Sprintf("%c%d", 'A'+(i+1)%5, 1+i/5) // A1 is selected at the start
		c.clicks = append(c.clicks, control{platform.RoleCell, cell}, control{platform.RoleButton, "Percent"})
	}
	return c
}

var chores = []struct {
	app string
	of  func(b *testing.B, clicks int) chore
}{{"galculator", products}, {"Chromium", parts}, {"Calc", percentages}}

func shows(role platform.Role, text string, times int) func(*som.Frame) bool {
	return func(f *som.Frame) bool {
		return len(f.Where(func(e *som.Element) bool { return e.Role == role && e.Visible() && (e.Value == text || e.Name == text) })) == times
	}
}

// A stage is a new private desktop with a chore's app at rest on it.
type stage struct {
	chore
	desktop   desktop.Desktop
	workspace *workspace.Workspace
	frame     *som.Frame
	// points has the middle of each click's control.
	points []image.Point
}

// newStage leaves it to the caller to close the desktop, so that no app idles beside the next contender.
func newStage(b *testing.B, c chore) *stage {
	b.Helper()
	var size image.Point
	if _, err := fmt.Sscanf(*peersScreen, "%dx%d", &size.X, &size.Y); err != nil {
		b.Fatal(err)
	}
	d, err := desktop.Open(b.Context(), desktop.Options{Private: true, Size: size})
	if err != nil {
		b.Fatal(err)
	}
	if err := d.Move(b.Context(), size.Sub(image.Pt(2, 2))); err != nil { // PyAutoGUI takes the very corner for a sign to stop
		b.Fatal(err)
	}
	s := &stage{chore: c, desktop: d, workspace: desktest.Launch(b, d, c.launch)}
	s.frame = desktest.Look(b, s.workspace)
	desktest.Eventually(b, "the app is at rest, with all that is to be clicked", func() bool {
		last := s.frame
		if workspace.Await(b.Context(), last.Changed(), 300*time.Millisecond) {
			s.frame = desktest.Look(b, s.workspace)
			return false
		}
		s.frame, s.points = desktest.Look(b, s.workspace), nil
		for _, click := range c.clicks {
			if found := s.frame.Where(func(e *som.Element) bool { return e.Mark > 0 && e.Role == click.role && e.Name == click.name }); found != nil {
				s.points = append(s.points, found[0].Centre())
			}
		}
		return len(s.points) == len(c.clicks) && s.frame.SameTree(last)
	})
	return s
}

// judge fails unless the app shows that every click has landed.
func (s *stage) judge(b *testing.B, who, printed string) {
	b.Helper()
	defer func() {
		if b.Failed() {
			fmt.Println(printed) // a benchmark's log is cut after ten lines
		}
	}()
	desktest.Eventually(b, "the app shows all the clicks of "+who, func() bool { return s.isDone(desktest.Look(b, s.workspace)) })
}

// command runs a program on the stage, in a folder of its own, with each peer's telemetry and look-ups off.
func (s *stage) command(b *testing.B, args ...string) *exec.Cmd {
	command := exec.CommandContext(b.Context(), args[0], args[1:]...)
	command.Dir = b.TempDir()
	command.Env = s.desktop.Env().With(
		"DO_NOT_TRACK=1", "CUA_TELEMETRY=0", "LITELLM_LOCAL_MODEL_COST_MAP=True", "OPENADAPT_TELEMETRY=0", "OPENADAPT_NO_OUTBOUND=1",
		"NODE_PATH="+installed("node/node_modules"), "RUN_TASK_HOME="+command.Dir,
	)
	return command
}

// installed is the path of something that scripts/peers.sh has installed.
func installed(name string) string {
	path, _ := filepath.Abs("../.tools/peers/" + name)
	return path
}

func driver(name string) string {
	path, _ := filepath.Abs("peers/" + name)
	return path
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func mean(times []time.Duration) (sum time.Duration) {
	for _, t := range times {
		sum += t
	}
	return sum / time.Duration(len(times))
}

func reportTime(b *testing.B, name string, t time.Duration) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(t.Seconds()*1000, name+"-ms")
}
