package report_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/report"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/providers"
)

// A fake is a run's folder, made by hand. Each record takes 100 ms.
type fake struct {
	testing.TB
	dir   string
	lines bytes.Buffer
	at    int64
}

func newFake(t testing.TB, start trace.Start) *fake {
	f := &fake{TB: t, dir: t.TempDir()}
	f.add("start", start)
	return f
}

func (f *fake) add(kind string, data any) {
	must(f, json.NewEncoder(&f.lines).Encode(trace.Record{Type: kind, At: f.at, Data: data}))
	f.at += 100
}

func (f *fake) file(name string, data []byte) string {
	must(f, os.WriteFile(filepath.Join(f.dir, name), data, 0o600))
	return name
}

// save returns the folder.
func (f *fake) save() string {
	f.file(trace.FileName, f.lines.Bytes())
	return f.dir
}

func write(t testing.TB, dir string) string {
	path, err := report.Write(dir)
	must(t, err)
	return path
}

func read(t testing.TB, path string) string {
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

var green = color.RGBA{0, 200, 0, 255}

// flat is a green PNG of 200 by 100, with a tail that gives it its own size and content.
func flat(t testing.TB, tail string) []byte {
	canvas := image.NewRGBA(image.Rect(0, 0, 200, 100))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(green), image.Point{}, draw.Src)
	var data bytes.Buffer
	must(t, png.Encode(&data, canvas))
	return append(data.Bytes(), tail...)
}

func TestTheActionIsDrawnWhereItWent(t *testing.T) {
	t.Parallel()
	f := newFake(t, trace.Start{})
	aim := trace.Aim{Screen: 1, Box: trace.Box{1020, 520, 1120, 620}, Point: &action.Point{X: 1050, Y: 550}, To: &action.Point{X: 1350, Y: 550}}
	f.add("effect", trace.Outcome{Aim: aim, ScreenAfter: 2})
	f.add("effect", trace.Outcome{Aim: trace.Aim{Screen: 3}, ScreenAfter: 4})
	for id, file := range []string{f.file("a.png", flat(t, "")), f.file("b.png", flat(t, "")), f.file("c.png", []byte("<svg/>"))} { // the fourth never comes
		f.add("screen", trace.Screen{ID: id + 1, File: file, Area: trace.Box{1000, 500, 1400, 700}, Marks: []trace.Box{{1200, 650, 1300, 680}}})
	}
	path := write(t, f.save())
	if n := strings.Count(read(t, path), "data:image/"); n != 1 {
		t.Errorf("one picture is embedded %d times", n)
	}
	b := newTab(t)
	b.open(path)
	b.press("k")
	b.wantText(".selected", "missing from the run's folder, or damaged", "did not get to store this picture")
	b.press("k")
	before, after := b.look(".selected figure:first-child svg"), b.look(".selected figure:last-child svg")
	for what, c := range map[string]struct {
		picture image.Image
		x, y    int
		is      func(color.RGBA) bool
	}{
		"the target, unshaded": {before, 90, 100, func(c color.RGBA) bool { return c == green }},
		"the rest, shaded":     {before, 390, 190, func(c color.RGBA) bool { return 100 < c.G && c.G < 190 && c.R < 20 }},
		"the target's box":     {before, 18, 100, func(c color.RGBA) bool { return c.R > 200 && c.G < 120 }},
		"the drag's arrow":     {before, 250, 50, func(c color.RGBA) bool { return c.R > 200 && c.G < 120 }},
		"the mark's label":     {before, 201, 146, func(c color.RGBA) bool { return c.B > 90 && c.R < 80 }},
		"afterwards, bare":     {after, 250, 50, func(c color.RGBA) bool { return c == green }},
	} {
		if got := color.RGBAModel.Convert(c.picture.At(c.x, c.y)).(color.RGBA); !c.is(got) {
			t.Errorf("%s is %v", what, got)
		}
	}

	brightness := func(scheme string) uint8 {
		b.prefer(scheme)
		return color.GrayModel.Convert(b.look("main").At(5, 5)).(color.Gray).Y
	}
	if light, dark := brightness("light"), brightness("dark"); light < 200 || dark > 50 {
		t.Errorf("the page's brightness is %d in light and %d in dark", light, dark)
	}
}

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	const markup = `"'></pre></title></svg><x-bad onclick=x><img src=http://x.invalid/><script>x</script>`
	var fields []string
	x := func() string { // each is numbered, so that one that is dropped is missed
		fields = append(fields, fmt.Sprint("field", len(fields), markup))
		return fields[len(fields)-1]
	}
	failure := func() *fault.Error {
		return &fault.Error{Code: fault.AppCrashed, Message: x(), Evidence: []string{x()}, Hint: x()}
	}
	verdict := func() trace.Verdict { return trace.Verdict{Check: x(), Got: x(), Found: x(), ModelJudged: true} }
	f := newFake(t, trace.Start{Task: x(), Dir: x(), Windows: []string{x()}, Allow: []string{x()}, Secrets: []string{x()}})
	f.add("goal", trace.Goal{File: x(), Text: x(), Vars: map[string]string{x(): x()}})
	f.add("source", trace.Source{At: x(), Part: x()})
	f.add("launch", trace.Program{Args: []string{markup}, Output: f.file("app.log", []byte("\x1b[31m\xff"+x()))})
	f.add("command", trace.Program{Args: []string{markup}, Output: markup})
	f.add("exit", trace.Exit{Error: x()})
	f.add("task", trace.Sentence{Text: x()})
	f.add("model", providers.Traits{Model: x(), Provider: x()})
	f.add("request", trace.Request{Prompt: x(), Picture: markup})
	f.add("reply", trace.Reply{Text: x(), Thinking: x(), ToolCalls: []providers.ToolCall{{Name: x(), Arguments: x()}}})
	f.add("rejected", x())
	f.add("plan", trace.Plan{Note: x(), Actions: []action.Action{{Verb: action.Verb(x())}}})
	f.add("guard", verdict())
	f.add("approval", map[string]any{"question": map[string]string{"reason": x(), "grant": x()}, "answer": x()})
	f.add("read", trace.Kept{As: x(), Text: x()})
	f.add("screen", trace.Screen{ID: 1, File: f.file("a.png", flat(t, markup)), Window: x(), Area: trace.Box{0, 0, 9, 9}})
	f.add("effect", trace.Outcome{
		Aim:    trace.Aim{Action: action.Action{Verb: action.Verb(x()), Origin: action.Origin(x())}, Screen: 1},
		Effect: markup, Seen: []string{x()}, Divergence: []action.Divergence{action.Divergence(x())}, ScreenAfter: 1, Error: failure(),
	})
	f.add("diagnosis", trace.Diagnosis{Class: x(), Remedy: x(), Summary: x()})
	f.add("ask", trace.Question{Question: x(), Answer: x()})
	f.add("notice", trace.Notice{Text: x()})
	f.add("recipe", trace.Recipe{Event: trace.RecipeEvent(x()), Text: x()})
	f.add("recipe", trace.Recipe{Event: trace.RecipeRepaired, Text: x(), Diff: "--- " + x() + "\n@@ " + x() + "\n " + x() + "\n-" + x() + "\n+" + x()})
	f.add("check", verdict())
	f.add("row", trace.Row{Of: x(), Label: x(), Status: trace.RowStatus(x())})
	f.add("failure", trace.Failure{Screen: 1, Error: failure()})
	f.add("end", trace.Result{Status: markup, Reason: x(), Answer: x(), Checks: []trace.Verdict{verdict()}, Error: failure()})

	b := newTab(t)
	wantAllAsText := func(path string, scripts int) {
		b.open(path)
		text := ask[string](b, "body", "e.textContent")
		for _, field := range fields {
			if !strings.Contains(text, field) {
				t.Errorf("%s lacks %s", filepath.Base(path), field)
			}
		}
		if n := ask[int](b, "html", `e.querySelectorAll("x-bad, img, script, [onclick]").length`); n != scripts || strings.Contains(text, "[31m") {
			t.Errorf("%s has %d elements that run or fetch, want %d, or a terminal's codes", filepath.Base(path), n, scripts)
		}
	}
	wantAllAsText(write(t, f.save()), 1)
	b.wantText(".selected", "model-judged")
	fields = nil
	index, err := report.WriteIndex(t.TempDir(), []report.Entry{
		{Name: x(), File: x(), Outcome: report.Outcome(x()), Attempts: []report.Attempt{{RunDir: f.dir, Reason: x(), Error: failure()}}},
	})
	must(t, err)
	wantAllAsText(index, 0)

	// The policy is the second line, and this shows too that the tab hears of a breach.
	if ask[bool](b, "body", `(e.appendChild(document.createElement("script")).text = "window.ran = true", "ran" in window)`) {
		t.Error("a script that is not ours ran")
	}
	if b.look("body"); len(b.takeComplaints()) != 1 {
		t.Error("want one complaint, of that script")
	}
}

func TestOutputWithSecretsIsShownOnlyOnceItIsRedacted(t *testing.T) {
	f := newFake(t, trace.Start{Secrets: []string{"{{PIN}}"}})
	f.add("launch", trace.Program{Output: f.file("app-1.log", []byte("printed by the app"))})
	f.add("command", trace.Program{Output: f.file("command-2.log", []byte("printed by the command"))})
	if page := read(t, write(t, f.save())); strings.Contains(page, "printed by") || !strings.Contains(page, "the run had secrets") {
		t.Error("a killed run shows its output, or does not say why not")
	}
	f.add("end", trace.Result{})
	if page := read(t, write(t, f.save())); strings.Count(page, "printed by") != 2 {
		t.Error("a run that has ended lacks its output")
	}
}

func TestWhatDidNotEndWellIsNotTicked(t *testing.T) {
	for want, kinds := range map[string][]string{
		"<em>failed</em>":           {"launch", "failure", "end"},
		"<em>no window yet</em>":    {"launch"},
		"<em>no exit recorded</em>": {"command"},
	} {
		f := newFake(t, trace.Start{})
		for _, kind := range kinds {
			f.add(kind, struct{}{})
		}
		if page := read(t, write(t, f.save())); !strings.Contains(page, want) || strings.Contains(page, `class="good"`) {
			t.Errorf("%q: want %s, and no tick", kinds, want)
		}
	}
}

func TestTimeIsSplitByPhase(t *testing.T) {
	f := newFake(t, trace.Start{})
	f.add("command", trace.Program{})
	f.at += 200
	f.add("exit", trace.Exit{})
	f.add("launch", trace.Program{})
	f.add("screen", trace.Screen{})
	f.at += 500
	f.add("source", trace.Source{})
	f.add("effect", trace.Outcome{Settling: 60 * time.Millisecond})
	f.add("request", trace.Request{})
	f.add("reply", trace.Reply{Took: 90 * time.Millisecond})
	f.add("check", trace.Verdict{})
	f.add("end", trace.Result{Time: trace.Timing{Total: 2 * time.Second}})
	summary, _, _ := strings.Cut(read(t, write(t, f.save())), "</section>")
	for _, want := range []string{"commands <b>300 ms", "starting apps <b>700 ms", "settling <b>60 ms", "model <b>90 ms", "checks <b>210 ms", "the rest <b>640 ms"} {
		if !strings.Contains(summary, want) {
			t.Errorf("the summary lacks %q", want)
		}
	}
}

// longRun has rows of five steps, each with a picture of 40 kB and 40 marks. It fails seven tenths of the way through.
func longRun(t testing.TB, steps int) string {
	f, picture := newFake(t, trace.Start{Task: "Enter each row"}), flat(t, strings.Repeat("x", 40_000))
	failure := fault.New(fault.NotFound, "it went wrong")
	for step := 1; step <= steps; step++ {
		row := (step + 4) / 5
		screen := trace.Screen{ID: step, File: f.file(fmt.Sprint(step, ".png"), fmt.Append(picture, step)), Area: trace.Box{0, 0, 800, 400}}
		for mark := range 40 {
			screen.Marks = append(screen.Marks, trace.Box{mark * 20, step % 300, mark*20 + 18, step%300 + 30})
		}
		aim := trace.Aim{Action: action.Action{Verb: action.Click, Target: action.Target{Name: "Next"}}, Screen: step, Box: screen.Marks[9]}
		f.add("source", trace.Source{At: "rows.yaml:9", Part: "steps", Row: row})
		f.add("screen", screen)
		f.add("intent", trace.Intent{Aim: aim})
		f.add("effect", trace.Outcome{Aim: aim, Effect: action.Changed, ScreenAfter: min(step+1, steps)})
		if step == steps*7/10 {
			f.add("failure", trace.Failure{Screen: step + 1, Error: failure})
		}
		if step%5 == 0 {
			f.add("row", trace.Row{Of: "rows.yaml:7", Number: row, Status: trace.RowDone})
		}
	}
	f.add("end", trace.Result{Status: "failed", Error: failure, Steps: make([]trace.Step, steps)})
	return f.save()
}

func TestALongRunKeepsThePicturesNearItsFailure(t *testing.T) {
	t.Parallel()
	path := write(t, longRun(t, 1000))
	if size := len(read(t, path)); size < 18_000_000 || size > 23_000_000 {
		t.Errorf("the page has %d bytes", size)
	}
	b := newTab(t)
	b.open(path)
	b.wantInView(selected)
	b.wantText("header", "pictures left out")
	if b.press("kk"); ask[int](b, ".selected", `e.querySelectorAll("figure svg").length`) != 2 {
		t.Error("a step near the failure lacks its pictures")
	}
	b.press("s")
	b.wantText(".selected", "up to 20 MB of pictures")
	b.press("jj")
	b.wantText(".selected", "Step 1 ", "Left out to keep this page small. See 1.png")
}

func BenchmarkWrite(b *testing.B) {
	for _, steps := range []int{10, 1000} {
		b.Run(fmt.Sprint(steps, " steps"), func(b *testing.B) {
			for dir := longRun(b, steps); b.Loop(); {
				write(b, dir)
			}
		})
	}
}
