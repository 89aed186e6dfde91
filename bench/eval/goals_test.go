//go:build linux

package main

import (
	"errors"
	"maps"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/loop"
)

func TestTwentyGoalsDifferBySeedAndBeginUnfinished(t *testing.T) {
	d := desktest.Desktop(t)
	names := map[string]bool{}
	for _, g := range goals() {
		names[g.name] = true
		t.Run(g.name, func(t *testing.T) {
			stage := func(seed int) (string, files) {
				dir := t.TempDir()
				staged, err := g.stage(t.Context(), scene{d, dir, seed})
				if err != nil {
					t.Fatal(err)
				}
				if err := staged.Validate(); err != nil {
					t.Error(err)
				}
				if verdict := staged.judge(t.Context(), loop.Result{}); !errors.Is(verdict, errUnfinished) {
					t.Errorf("seed %d: untouched work is judged: %v", seed, verdict)
				}
				given, err := readFiles(dir)
				if err != nil {
					t.Fatal(err)
				}
				if err := (files{"stray.txt": "unasked"}).write(dir); err != nil {
					t.Fatal(err)
				}
				if verdict := staged.judge(t.Context(), loop.Result{}); verdict == nil || errors.Is(verdict, errUnfinished) {
					t.Errorf("seed %d: a stray file is judged: %v", seed, verdict)
				}
				return staged.Goal, given
			}
			firstSentence, firstFiles := stage(firstSeed)
			replaySentence, replayFiles := stage(replaySeed)
			if firstSentence == replaySentence {
				t.Errorf("both seeds say %q", firstSentence)
			}
			if len(firstFiles) > 0 && maps.Equal(firstFiles, replayFiles) {
				t.Error("both seeds have the same files")
			}
		})
	}
	if len(names) != 20 {
		t.Errorf("there are %d goals", len(names))
	}
}
