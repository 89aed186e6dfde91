//go:build linux

package main

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
)

func TestAThirdOfTheDrawnPagesIsHeldOut(t *testing.T) {
	pages, err := loadPages(t.TempDir())
	desktest.Must(t, err)
	counts := map[group]int{}
	for _, p := range pages {
		if counts[p.group]++; p.Fewest < 1 || len(p.Stages) == 0 {
			t.Errorf("%s has no labels", p.name)
		}
	}
	if counts[tuning] != 30 || counts[heldOut] != 15 || counts[undrawn] != 85 {
		t.Errorf("got %v", counts)
	}
}

// The script does the same for both seeds, which the judge takes only for the first.
func TestAWrongReplayIsCountedAndNoRunIsMadeTwice(t *testing.T) {
	staged := 0
	sum := task{suite: "sums", name: "one", group: tuning, fewest: 2, stage: func(_ context.Context, s scene) (trial, error) {
		staged++
		return trial{Task: loop.Task{Goal: "Press seven and plus", Launch: []string{"galculator"}}, judge: func(context.Context, loop.Result) error {
			return pick(s, nil, errors.New("it is spoiled"))
		}}, nil
	}}
	script := &desktest.Script{Replies: []string{desktest.Batch(`"action": "click", "target": "7"`, `"action": "click", "target": "+"`, `"action": "click", "target": "1"`), desktest.Done}}
	e := examiner{model: script, out: t.TempDir()}
	desktest.Must(t, errors.Join(e.examine(t.Context(), sum), e.examine(t.Context(), sum)))

	var table strings.Builder
	desktest.Must(t, printTable(&table, e, []task{sum}))
	firstRun, replay, _ := strings.Cut(strings.Join(strings.Fields(table.String()), " "), "REPLAY")
	if staged != 2 || !strings.Contains(firstRun, "ALL sums/tuning 1 of 1 0 3 3 ") || !strings.HasSuffix(firstRun, "3/2 = 1.50 ") ||
		!strings.Contains(replay, "ALL sums/tuning 0 of 1 1 3 ") || !strings.HasSuffix(replay, " 0 0 1") {
		t.Errorf("after %d runs:\n%s", staged, &table)
	}
}
