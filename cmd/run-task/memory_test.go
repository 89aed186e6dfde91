//go:build linux

package main

import (
	"errors"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/recipe"
)

// TestMemoryScript has a store with what only runs, or damage, can put there.
func TestMemoryScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/memory",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(e *testscript.Env) error {
			e.Vars = append(e.Vars, "RUN_TASK_HOME="+e.WorkDir+"/home", "GORACE=atexit_sleep_ms=0")
			ctx, worn := t.Context(), recipe.Format(&recipe.Recipe{Task: "Tidy", App: "Pad"})
			store, err := experience.Open(ctx, e.WorkDir+"/home")
			if err != nil {
				return err
			}
			fail := func() error {
				_, err := store.Score(ctx, worn, false)
				return err
			}
			return errors.Join(
				store.PutRecipe(ctx, experience.Recipe{App: "Pad", Task: "Tidy", Text: worn}, 0), fail(), fail(),
				store.PutRecipe(ctx, experience.Recipe{App: "Pad\x1b[2J", Task: "Pay\x1b[2J", Text: "steps: [\x1b[2J"}, 0),
				store.Record(ctx, experience.Run{App: "Pad", Task: "Tidy"}),
				store.Close(),
			)
		},
	})
}
