// Package bench measures the built command on real apps. Run it with `make bench`.
// The model is a script, and the time spent in calling it is left out.
package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform/desktop"
)

func BenchmarkPrivateDesktop(b *testing.B) {
	var times []time.Duration
	for range 20 {
		began := time.Now()
		d, err := desktop.Open(b.Context(), desktop.Options{Private: true})
		if err != nil {
			b.Fatal(err)
		}
		times = append(times, time.Since(began))
		d.Close()
	}
	report(b, "ready", times)
}

func BenchmarkStepInGalculator(b *testing.B) {
	var marks []string
	for sum := range 72 { // each another, since going round the same screens is a loop
		for _, key := range append(strings.Split(fmt.Sprintf("%d*19=", 23+sum), ""), "AC") {
			marks = append(marks, fmt.Sprintf("toggle %q", key))
		}
	}
	measureSteps(b, "galculator", 500, marks...)
}

func BenchmarkStepInChromium(b *testing.B) {
	measureSteps(b, desktest.ServeForm(b).Browser(""), 40, `checkbox "Gift wrap"`, `radio "Card"`, `button "Add"`, `radio "Cash"`)
}

func BenchmarkStepInCalc(b *testing.B) {
	sheet := desktest.File(b, "a.csv", strings.Repeat("a,1,2,3\n", 10))
	var marks []string
	for i := range 40 {
		marks = append(marks, fmt.Sprintf(`cell "%c%d"`, 'A'+i%4, 1+i/4))
	}
	measureSteps(b, "soffice --calc --infilter=CSV:44,34,76 "+sheet, 40, marks...)
}

// measureSteps clicks marks in turn, one for each call, so that every step has
// its own frame, picture, prompt and trace records.
func measureSteps(b *testing.B, launch string, steps int, marks ...string) {
	script := &desktest.Script{}
	for i := range steps {
		script.Replies = append(script.Replies, desktest.Batch(`"action": "click", "mark": <<`+marks[i%len(marks)]+`>>`))
	}
	script.Replies = append(script.Replies, desktest.Done)
	command := exec.Command(os.Getenv("RUN_TASK"), "--headless", "--json", "--launch", launch, "--max-steps", "1000", "--max-tokens", "9000000",
		"--provider", "openai", "--model", "script", "--base-url", desktest.Serve(b, script), "Click as the script says")
	var output bytes.Buffer
	command.Env, command.Stdout = append(os.Environ(), "RUN_TASK_HOME="+b.TempDir()), &output
	process, peak := make(chan int, 1), make(chan float64, 1)
	script.Before = func(_ context.Context, call int) {
		if call == len(script.Replies) {
			peak <- peakMegabytes(<-process)
		}
	}
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	process <- command.Process.Pid
	var result loop.Result
	if err := command.Wait(); err != nil || json.Unmarshal(output.Bytes(), &result) != nil {
		b.Fatalf("%v: %s", err, output.Bytes()[:min(600, output.Len())])
	}

	var whole, settling []time.Duration
	for _, step := range result.Steps {
		if step.Effect == "not_sent" || step.Effect == "unknown" {
			b.Fatalf("%+v", step)
		}
		whole, settling = append(whole, step.Time.Total-step.Time.Model), append(settling, step.Time.Settling)
	}
	report(b, "step", whole)
	report(b, "settling", settling)
	b.ReportMetric(<-peak, "peak-MB")
}

func peakMegabytes(pid int) float64 {
	var kilobytes float64
	status, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(rest, &kilobytes)
	return kilobytes * 1024 / 1e6
}

func report(b *testing.B, name string, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, name+"-median-ms")
	b.ReportMetric(times[len(times)*95/100].Seconds()*1000, name+"-p95-ms")
}
