package bench

import (
	"os"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
)

func BenchmarkSevenScenarios(b *testing.B) { measureScenarios(b, 3) }

// BenchmarkScenariosRepeated fails on any flake.
func BenchmarkScenariosRepeated(b *testing.B) { measureScenarios(b, 20, "--parallel", "2") }

func measureScenarios(b *testing.B, rounds int, flags ...string) {
	runner := desktest.Runner{TB: b, Program: os.Getenv("RUN_TASK"), Home: b.TempDir()}
	var times []time.Duration
	for range rounds {
		began := time.Now()
		runner.EditorScenarios("../cmd/run-task/testdata/editor", flags...)
		times = append(times, time.Since(began))
	}
	report(b, "seven", times)
}
