package bench

import (
	"math"
	"testing"
	"time"
)

// BenchmarkPeersStep has the agents take turns at the same ten clicks, each time in a new app on a new desktop.
func BenchmarkPeersStep(b *testing.B) {
	for _, c := range chores {
		b.Run(c.app, func(b *testing.B) {
			steps := map[string][]time.Duration{}
			turns := []agent{runTask, cua, midscene, cua, runTask} // the fastest two go twice
			if c.app == "galculator" {
				turns = append(turns, agentS) // it sleeps for two seconds a step, in any app
			}
			for _, a := range turns {
				s := newStage(b, c.of(b, 10))
				p, err := s.perform(b, a)
				if err != nil {
					b.Fatal(err)
				}
				s.judge(b, a.name, p.output)
				s.desktop.Close()
				steps[a.name] = append(steps[a.name], p.steps...)
			}
			fastest := time.Duration(math.MaxInt64)
			for name, times := range steps {
				reportTime(b, name, median(times))
				reportTime(b, name+"-mean", mean(times))
				if name != runTask.name {
					fastest = min(fastest, median(times))
				}
			}
			b.ReportMetric(float64(fastest)/float64(median(steps[runTask.name])), "times-as-fast")
		})
	}
}
