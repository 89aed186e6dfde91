package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/providers"
)

// An examiner runs tasks, and keeps each run in a folder of out.
type examiner struct {
	model  providers.Model
	out    string
	frozen bool
}

// An outcome is what a run said of itself, and what the judge said of it.
type outcome struct {
	Sentence string `json:"sentence"`
	// Amiss is empty for a success.
	Amiss      string      `json:"amiss"`
	Unfinished bool        `json:"unfinished"`
	Result     loop.Result `json:"result"`
}

func (o outcome) isSuccess() bool { return o.Amiss == "" }

func (o outcome) isFalselyCompleted() bool {
	return !o.isSuccess() && o.Result.Status == loop.Completed
}

// actions counts what was tried on the app, sent or not.
func (o outcome) actions(sources ...string) (count int) {
	for _, step := range o.Result.Steps {
		if step.Action != action.Done && step.Action != action.Fail && (len(sources) == 0 || slices.Contains(sources, step.Source)) {
			count++
		}
	}
	return count
}

// isReplayed reports whether a recipe alone has done the task.
func (o outcome) isReplayed() bool {
	return o.isSuccess() && o.actions("replay") > 0 && o.actions("model") == 0
}

// isReplayedWrongly reports whether a run in which a recipe took any step has spoiled the task, or claimed it falsely.
func (o outcome) isReplayedWrongly() bool {
	return o.actions("replay") > 0 && !o.isSuccess() && (!o.Unfinished || o.isFalselyCompleted())
}

// examine makes a task's first run, and after a success its replay, unless they have been made.
func (e examiner) examine(ctx context.Context, t task) error {
	for _, seed := range []int{firstSeed, replaySeed} {
		o, err := e.load(t, seed)
		if errors.Is(err, fs.ErrNotExist) {
			o, err = e.attempt(ctx, t, seed)
		}
		if err != nil || !o.isSuccess() {
			return err
		}
	}
	return nil
}

func (e examiner) folder(t task, seed int) string {
	return filepath.Join(e.out, t.suite, t.name, fmt.Sprint("seed-", seed))
}

const outcomeFile = "outcome.json"

func (e examiner) load(t task, seed int) (o outcome, err error) {
	data, err := os.ReadFile(filepath.Join(e.folder(t, seed), outcomeFile))
	if err != nil {
		return o, err
	}
	return o, json.Unmarshal(data, &o)
}

func (e examiner) attempt(ctx context.Context, t task, seed int) (outcome, error) {
	fmt.Fprintf(os.Stderr, "%s, seed %d\n", t.id(), seed)
	agent := loop.Agent{Model: e.model, Home: e.folder(t, seed)}
	if err := os.RemoveAll(agent.Home); err != nil { // what a broken-off run left
		return outcome{}, err
	}
	if seed == replaySeed {
		if err := copyStore(agent.Home, e.folder(t, firstSeed)); err != nil {
			return outcome{}, err
		}
	}
	o, err := e.perform(ctx, agent, t, seed)
	if err != nil {
		return o, err
	}
	data, err := json.MarshalIndent(o, "", " ")
	if err != nil {
		return o, err
	}
	return o, os.WriteFile(filepath.Join(agent.Home, outcomeFile), data, 0o600)
}

// perform fails only where the run says nothing of the model or of run-task.
func (e examiner) perform(ctx context.Context, agent loop.Agent, t task, seed int) (outcome, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	dir, err := os.MkdirTemp("", "work")
	if err != nil {
		return outcome{}, err
	}
	defer os.RemoveAll(dir)
	d, err := openDesktop(ctx)
	if err != nil {
		return outcome{}, err
	}
	defer d.Close()
	trial, err := t.stage(ctx, scene{d, dir, seed})
	if err != nil {
		return outcome{}, err
	}
	trial.Allow, agent.Desktop = append(trial.Allow, "irreversible"), d
	if len(trial.Launch) > 0 {
		trial.Dir = dir
	}
	o := outcome{Sentence: trial.Goal}
	if e.frozen && seed == replaySeed {
		if trial.Replay = loop.Frozen; !agent.HasRecipe(ctx, trial.Task) {
			o.Amiss, o.Unfinished, o.Result.Reason = "no recipe does all of it", true, loop.Drift
			return o, nil
		}
	}
	if o.Result, err = agent.Run(ctx, trial.Task); slices.Contains([]loop.Reason{loop.ProviderFault, loop.Cancelled, loop.BadUsage}, o.Result.Reason) {
		return o, err
	}
	if err := trial.judge(ctx, o.Result); err != nil {
		o.Amiss, o.Unfinished = err.Error(), errors.Is(err, errUnfinished)
	}
	return o, nil
}

// copyStore lets a replay start from what the first run has learned, and leave that as it is.
func copyStore(toHome, fromHome string) error {
	const store = "experience.db"
	data, err := os.ReadFile(filepath.Join(fromHome, store))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(toHome, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(toHome, store), data, 0o600)
}
