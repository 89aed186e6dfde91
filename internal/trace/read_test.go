//go:build unix

package trace_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/trace"
)

const (
	start = `{"type":"start","version":1,"at_ms":0,"data":{"task":"Pay","new":1}}` + "\n"
	// twoSteps stops after the second's intent.
	twoSteps = start + `{"type":"request","at_ms":10,"data":{"prompt":"p"}}
{"type":"reply","at_ms":90,"data":{"tokens":{"input":7,"output":2},"took_ns":80000000}}
{"type":"plan","at_ms":91,"data":{"note":"Fill it in"}}
{"type":"intent","at_ms":95,"data":{"action":{"action":"type","text":"12","origin":"model"},"screen":1}}
{"type":"effect","at_ms":200,"data":{"action":{"action":"type","text":"12","origin":"model"},"effect":"changed","new":[]}}
{"type":"from_the_future","at_ms":201,"data":[1]}
{"type":"intent","at_ms":250,"data":{"action":{"action":"click","target":{"name":"Pay"},"origin":"user"},"screen":2}}
`
)

func folderWith(t *testing.T, text string) string {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, trace.FileName), []byte(text), 0o600))
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAKilledRunIsPartialAndItsLastEffectUnknown(t *testing.T) {
	run, err := trace.Read(folderWith(t, twoSteps+`{"type":"effect","at_ms":300,"data":{"effect":"chan`))
	must(t, err)
	r := run.Result
	if r.Status != "partial" || r.Reason != trace.Interrupted || run.Ended || run.Damaged != 1 || len(r.Steps) != 2 {
		t.Fatalf("%d damaged lines, and %s", run.Damaged, r.JSON())
	}
	if first := r.Steps[0]; first.Note != "Fill it in" || first.Source != "model" || first.Effect != action.Changed || first.Time.Model != 80*time.Millisecond {
		t.Errorf("the first step is %+v", first)
	}
	if last := r.Steps[1]; last.Note != "" || last.Source != "exact" || last.Effect != action.Unknown || last.Description != `click "Pay"` {
		t.Errorf("the last step is %+v", last)
	}
	if r.ModelCalls != 1 || r.Tokens.Input != 7 || r.Time.Total != 250*time.Millisecond || !strings.Contains(r.Error.Evidence[0], `click "Pay"`) {
		t.Errorf("got %s", r.JSON())
	}
}

func TestATraceOpensWhereverItIsTorn(t *testing.T) {
	whole := twoSteps + `{"type":"end","at_ms":300,"data":{"status":"completed"}}`
	dir := t.TempDir()
	for size := len(start); size <= len(whole); size++ {
		must(t, os.WriteFile(filepath.Join(dir, trace.FileName), []byte(whole[:size]), 0o600))
		for _, read := range []func(string) (*trace.Run, error){trace.Read, trace.Skim} {
			if run, err := read(dir); err != nil || (run.Result.Status == "completed") != (size == len(whole)) {
				t.Fatalf("torn after %q: got %+v, %v", whole[:size], run, err)
			}
		}
	}
}

func TestARunIsRunningUntilItEnds(t *testing.T) {
	w, err := trace.Create(t.TempDir(), map[string]string{"task": "Wait"}, secret.Set{})
	must(t, err)
	run, err := trace.Skim(w.Dir)
	if must(t, err); run.Result.Status != trace.Running || run.Result.Error != nil {
		t.Errorf("while it lives: %s", run.Result.JSON())
	}
	must(t, w.End(map[string]string{"status": "failed", "new": strings.Repeat("long ", 100_000)}))
	run, err = trace.Skim(w.Dir)
	if must(t, err); run.Result.Status != "failed" || !strings.Contains(string(run.Result.JSON()), `"new":"long`) {
		t.Errorf("once it has ended: %.200s", run.Result.JSON())
	}
}

func TestASecretMayBeTheYear(t *testing.T) {
	secrets, err := secret.NewSet(map[string]string{"PIN": "1984"})
	must(t, err)
	w, err := trace.Create(t.TempDir(), trace.Start{Task: "Unlock", Time: time.Date(1984, 1, 1, 0, 0, 0, 0, time.UTC)}, secrets)
	must(t, err)
	must(t, w.End(nil))
	if start, err := trace.ReadStart(w.Dir); err != nil || start.Task != "Unlock" || start.Time.Year() <= 1984 {
		t.Errorf("got %+v, %v", start, err)
	}
}

func TestDamageCostsOnlyItsOwnLine(t *testing.T) {
	run, err := trace.Read(folderWith(t, start+"\x00\xff\n[]\n"+`{"type":"effect","data":"no"}
{"type":"end","data":7}
{"type":"failure","data":null}
{"type":"notice","data":{"text":"still here"}}
`))
	if must(t, err); run.Damaged != 4 || run.Ended || run.Records[len(run.Records)-1].Data != (trace.Notice{Text: "still here"}) {
		t.Errorf("got %+v", run)
	}
}

func TestWhatIsNoTraceOfOursIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{"type":"begin","version":2,"at_ms":"soon"}`: "has version 2, and this run-task reads up to 1",
		`{"type":"end","data":{}}`:                    "does not begin with a start record",
		start[:20]:                                    "does not begin with a start record",
		"":                                            "does not begin with a start record",
	} {
		if _, err := trace.Read(folderWith(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestNoNameLeadsOutOfTheFolder(t *testing.T) {
	dir, outside := folderWith(t, start), filepath.Join(folderWith(t, start), trace.FileName)
	must(t, os.Symlink(outside, filepath.Join(dir, "link.log")))
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe.log"), 0o600))
	upwards, err := filepath.Rel(dir, outside)
	must(t, err)
	run, err := trace.Read(dir)
	must(t, err)
	for _, name := range []string{outside, upwards, "link.log", "pipe.log", ".", ""} {
		if end, _, err := run.ReadEnd(name, 100); err == nil {
			t.Errorf("%q gave %q", name, end)
		}
	}
	if end, isWhole, err := run.ReadEnd(trace.FileName, 4); string(end) != "1}}\n" || isWhole || err != nil {
		t.Errorf("its own file gave %q, %t, %v", end, isWhole, err)
	}
}
