package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/eye"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/som"
)

// BenchmarkPeersObserve takes turns with peers/observe.py at making a marked picture of the same window from nothing.
func BenchmarkPeersObserve(b *testing.B) {
	for _, c := range chores {
		b.Run(c.app, func(b *testing.B) { compareObserving(b, c.of(b, 10)) })
	}
	b.Run("mousepad", func(b *testing.B) {
		compareObserving(b, chore{launch: "mousepad " + desktest.File(b, "a.txt", strings.Repeat("A line of a note, of no great length.\n", 20))})
	})
}

// An observation has its whole time, and that of its tree alone.
type observation struct {
	Whole, Tree time.Duration
	Marks       int
}

func compareObserving(b *testing.B, c chore) {
	const warmUps, rounds = 2, 21
	s := newStage(b, c)
	defer s.desktop.Close()
	noPages := func(context.Context, string, string) []album.Page { return nil }
	seeing := eye.New(secret.NewVeil(s.desktop, secret.Set{}), nil, noPages, func(warning string) { b.Error(warning) })
	defer seeing.Close()
	s.workspace.Sight = seeing.See // as in a run
	observeInPython, stop := s.startPythonObserver(b)
	defer stop()
	wholes, trees := map[string][]time.Duration{}, map[string][]time.Duration{}
	for round := range warmUps + rounds {
		for who, seen := range map[string]observation{"ours": s.observe(b), "python": observeInPython()} {
			if round >= warmUps {
				wholes[who], trees[who] = append(wholes[who], seen.Whole), append(trees[who], seen.Tree)
				b.ReportMetric(float64(seen.Marks), who+"-marks")
			}
		}
	}
	for who := range wholes {
		reportTime(b, who, median(wholes[who]))
		reportTime(b, who+"-tree", median(trees[who]))
	}
	b.ReportMetric(float64(median(wholes["python"]))/float64(median(wholes["ours"])), "times-as-fast")
}

func (s *stage) observe(b *testing.B) (seen observation) {
	began := time.Now()
	frame := desktest.Look(b, s.workspace)
	if _, err := frame.Picture(som.View{}); err != nil {
		b.Fatal(err)
	}
	seen.Whole, seen.Marks = time.Since(began), len(frame.Marks)
	if frame.Gap != "" {
		b.Fatal(frame.Caveat())
	}
	began = time.Now()
	if _, err := s.desktop.Tree(b.Context(), frame.Shown); err != nil {
		b.Fatal(err)
	}
	seen.Tree = time.Since(began)
	return seen
}

func (s *stage) startPythonObserver(b *testing.B) (observe func() observation, stop func()) {
	python := s.command(b, installed("baseline/bin/python"), driver("observe.py"), strconv.Itoa(s.frame.Window.PID))
	python.Stderr = os.Stderr
	questions, _ := python.StdinPipe()
	output, _ := python.StdoutPipe()
	if err := python.Start(); err != nil {
		b.Fatalf("the baseline, which scripts/peers.sh installs: %v", err)
	}
	answers, area := json.NewDecoder(output), s.frame.Pixels.Rect
	observe = func() (seen observation) {
		fmt.Fprintf(questions, `{"left": %d, "top": %d, "width": %d, "height": %d}`+"\n", area.Min.X, area.Min.Y, area.Dx(), area.Dy())
		if err := answers.Decode(&seen); err != nil {
			b.Fatal(err)
		}
		return seen
	}
	return observe, func() { questions.Close(); _ = python.Wait() }
}
