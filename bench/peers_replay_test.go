package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
)

// A replayer takes the stage's clicks with no model, and returns the time of each by its own clock.
type replayer func(*stage) []time.Duration

// BenchmarkPeersReplay has ours, the bare clicks and openadapt-flow take turns at the same ten clicks, each time in a new app.
func BenchmarkPeersReplay(b *testing.B) {
	b.Run("galculator", func(b *testing.B) { compareReplays(b, products(b, 10), "7006652", false) })
	b.Run("keypad", func(b *testing.B) {
		const keys = "1234*5678="
		c := chore{launch: "/usr/bin/python3 " + driver("keypad.py"), isDone: shows(platform.RoleTextbox, keys, 1)}
		for _, key := range keys {
			c.clicks = append(c.clicks, control{platform.RoleButton, string(key)})
		}
		compareReplays(b, c, keys, true)
	})
}

func compareReplays(b *testing.B, c chore, result string, withOpenAdapt bool) {
	const rounds, peerEvery = 5, 4 // the peer is slow
	onStage := func(who string, do func(*stage)) {
		s := newStage(b, c)
		defer s.desktop.Close()
		do(s)
		s.judge(b, who, "")
	}
	replayers := map[string]replayer{"bare": bareClicks(b)}
	onStage("our lesson", func(s *stage) { replayers["ours"] = teachRunTask(b, s, result) })
	if withOpenAdapt {
		onStage("openadapt's lesson", func(s *stage) { replayers["openadapt"] = teachOpenAdapt(b, s) })
	}
	steps := map[string][]time.Duration{}
	for round := range rounds {
		for who, replay := range replayers {
			if who != "openadapt" || round%peerEvery == 0 {
				onStage(who, func(s *stage) { steps[who] = append(steps[who], replay(s)...) })
			}
		}
	}
	for who, times := range steps {
		reportTime(b, who, median(times))
		reportTime(b, who+"-mean", mean(times))
	}
	b.ReportMetric(float64(median(steps["ours"]))/float64(median(steps["bare"])), "times-bare")
	if withOpenAdapt {
		b.ReportMetric(float64(median(steps["openadapt"]))/float64(median(steps["ours"])), "times-as-fast")
	}
}

func bareClicks(b *testing.B) replayer {
	return func(s *stage) (times []time.Duration) {
		points, _ := json.Marshal(s.points)
		command := s.command(b, installed("baseline/bin/python"), driver("bare.py"), fmt.Sprint(uint64(s.frame.Window.ID)), string(points))
		decode(b, outputOf(b, command), &times)
		return times
	}
}

func teachRunTask(b *testing.B, s *stage, shown string) replayer {
	home := b.TempDir()
	run := func(s *stage, flags ...string) (result loop.Result) {
		command := s.command(b, os.Getenv("RUN_TASK"), "--json", "--window", s.frame.Window.Title,
			"--expect", fmt.Sprintf("{text: %q}", shown), "Work out 1234 times 5678")
		command.Args, command.Env = append(command.Args, flags...), append(command.Env, "RUN_TASK_HOME="+home)
		decode(b, outputOf(b, command), &result)
		return result
	}
	var clicks []string
	for _, click := range s.clicks {
		clicks = append(clicks, fmt.Sprintf(`"action": "click", "mark": <<%s %q>>`, click.role, click.name))
	}
	script := &desktest.Script{Replies: []string{desktest.Batch(clicks...), desktest.Done}}
	run(s, "--provider", "openai", "--model", "script", "--base-url", desktest.Serve(b, script))
	return func(s *stage) (times []time.Duration) {
		for _, step := range run(s, "--frozen").Steps {
			times = append(times, step.Time.Total)
		}
		return times
	}
}

func teachOpenAdapt(b *testing.B, s *stage) replayer {
	bundle := filepath.Join(b.TempDir(), "bundle")
	points, _ := json.Marshal(s.points)
	outputOf(b, s.command(b, installed("openadapt/bin/python"), driver("openadapt.py"), bundle, string(points)))
	return func(s *stage) (times []time.Duration) {
		run := b.TempDir()
		outputOf(b, s.command(b, installed("openadapt/bin/openadapt-flow"), "replay", bundle, "--run-dir", run,
			"--backend", "linux", "--linux-app", "keypad", "--linux-window-title", "keypad"))
		var report struct {
			Results []struct {
				Milliseconds float64 `json:"elapsed_ms"`
			}
		}
		data, _ := os.ReadFile(filepath.Join(run, "report.json"))
		decode(b, data, &report)
		for _, step := range report.Results {
			times = append(times, time.Duration(step.Milliseconds*float64(time.Millisecond)))
		}
		return times
	}
}

func outputOf(b *testing.B, command *exec.Cmd) []byte {
	b.Helper()
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s%s", command, err, output, &complaints)
	}
	return output
}

func decode(b *testing.B, data []byte, into any) {
	b.Helper()
	if err := json.Unmarshal(data, into); err != nil {
		b.Fatalf("%v: %s", err, data)
	}
}
