package bench

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
)

// BenchmarkReplayInGalculator learns one product from a script, and replays it with 100 other pairs of numbers, each in a new process on a new desktop.
func BenchmarkReplayInGalculator(b *testing.B) {
	home := b.TempDir()
	multiply := func(left, right int, flags ...string) (result loop.Result) {
		check := fmt.Sprintf(`{element: {role: textbox}, value: "%d"}`, left*right)
		flags = append(flags, "--headless", "--json", "--launch", "galculator", "--expect", check, fmt.Sprintf("Work out %d times %d", left, right))
		command := exec.Command(os.Getenv("RUN_TASK"), flags...)
		command.Env = append(os.Environ(), "RUN_TASK_HOME="+home)
		output, _ := command.Output() // the result says more than the status
		if err := json.Unmarshal(output, &result); err != nil {
			b.Fatal(err)
		}
		return result
	}
	var clicks []string
	for _, key := range "23*19=" {
		clicks = append(clicks, fmt.Sprintf(`"action": "click", "mark": <<toggle "%c">>`, key))
	}
	script := &desktest.Script{Replies: []string{desktest.Batch(clicks...), desktest.Done}}
	if result := multiply(23, 19, "--provider", "openai", "--model", "script", "--base-url", desktest.Serve(b, script)); result.Recipe != loop.Learned {
		b.Fatalf("nothing was learned: %s", result.Summary)
	}

	var steps, runs []time.Duration
	var inSteps time.Duration
	passed, random := 0, rand.New(rand.NewPCG(1, 2))
	for range 100 {
		began := time.Now()
		result := multiply(10+random.IntN(9990), 10+random.IntN(990), "--frozen")
		if runs = append(runs, time.Since(began)); result.Status == loop.Completed && result.ModelCalls == 0 {
			passed++
		} else {
			b.Error(result.Summary)
		}
		for _, step := range result.Steps {
			steps, inSteps = append(steps, step.Time.Total), inSteps+step.Time.Total
		}
	}
	report(b, "step", steps)
	report(b, "run", runs)
	b.ReportMetric(float64(inSteps.Milliseconds())/float64(len(steps)), "step-mean-ms")
	b.ReportMetric(float64(passed), "passed-of-100")
}
