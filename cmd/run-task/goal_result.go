package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/goal"
	"github.com/runtask/runtask/internal/report"
	"github.com/runtask/runtask/internal/runs"
	"github.com/runtask/runtask/loop"
)

// A goalResult is a goal's last attempt, with those before it.
type goalResult struct {
	Name    string         `json:"name"`
	File    string         `json:"file"`
	Outcome report.Outcome `json:"outcome"`
	goal.Attempt
	Earlier []goal.Attempt `json:"earlier_attempts,omitempty"`
}

// A setResult is what `run-task goal --json` prints. Its own fields are those of the one goal, or sum up several.
type setResult struct {
	goal.Attempt
	Passed  int          `json:"passed"`
	Flaky   int          `json:"flaky"`
	Failed  int          `json:"failed"`
	Skipped int          `json:"skipped"`
	Goals   []goalResult `json:"goals"`
	// Index is the page that leads to each goal's report.
	Index    string          `json:"index,omitempty"`
	Mistakes []mistakeResult `json:"mistakes,omitempty"`
}

type mistakeResult struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	*fault.Error
}

func resultOf(g *goal.Goal, attempts []goal.Attempt) goalResult {
	r := goalResult{Name: g.Name, File: g.File, Outcome: report.Skipped}
	if len(attempts) == 0 {
		r.Result = loop.Unstarted(fault.New(fault.Cancelled, "stopped before its turn"))
		return r
	}
	switch r.Earlier, r.Attempt = attempts[:len(attempts)-1], attempts[len(attempts)-1]; {
	case r.Status != loop.Completed:
		r.Outcome = report.Failed
	case len(r.Earlier) > 0:
		r.Outcome = report.Flaky
	default:
		r.Outcome = report.Passed
	}
	return r
}

func (r goalResult) attempts() []goal.Attempt {
	if r.Outcome == report.Skipped {
		return nil
	}
	return append(r.Earlier[:len(r.Earlier):len(r.Earlier)], r.Attempt)
}

func entriesOf(results []goalResult) (entries []report.Entry) {
	for _, r := range results {
		entry := report.Entry{Name: r.Name, File: r.File, Outcome: r.Outcome}
		for _, a := range r.attempts() {
			entry.Attempts = append(entry.Attempts, report.Attempt{RunDir: a.RunDir, Time: a.Time.Total, Reason: string(a.Reason), Error: a.Error, Line: a.Line})
		}
		entries = append(entries, entry)
	}
	return entries
}

// sumUp gives a set the ending of its gravest goal.
func sumUp(results []goalResult, took time.Duration) setResult {
	set := setResult{Goals: append([]goalResult{}, results...)}
	set.Result = loop.Result{Status: loop.Completed, Verified: loop.ByChecks, Steps: []loop.Step{}, Time: loop.Timing{Total: took}}
	counts := map[report.Outcome]*int{report.Passed: &set.Passed, report.Flaky: &set.Flaky, report.Failed: &set.Failed, report.Skipped: &set.Skipped}
	for _, r := range results {
		*counts[r.Outcome]++
		if gravity(r.Result) > gravity(set.Result) {
			set.Status, set.Reason, set.Error = r.Status, r.Reason, r.Error
		}
		if r.Verified != loop.ByChecks {
			set.Verified = loop.Unverified
		}
		for _, a := range r.attempts() {
			set.ModelCalls, set.Tokens = set.ModelCalls+a.ModelCalls, set.Tokens.Plus(a.Tokens)
			set.Time.Model, set.Time.Settling = set.Time.Model+a.Time.Model, set.Time.Settling+a.Time.Settling
		}
	}
	if len(results) == 0 {
		set.Verified = loop.Unverified
	}
	parts := []string{fmt.Sprintf("%d passed", set.Passed), fmt.Sprintf("%d failed", set.Failed)}
	for _, outcome := range []report.Outcome{report.Flaky, report.Skipped} {
		if *counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", *counts[outcome], outcome))
		}
	}
	if set.Summary = strings.Join(parts, ", "); len(results) == 1 {
		set.Attempt = results[0].Attempt
	}
	return set
}

// gravity puts a stop first, and then a goal that failed before one that could not be tried.
func gravity(r loop.Result) int {
	return map[int]int{exitUsage: 1, exitFault: 2, exitDenied: 3, exitNotAchieved: 4, exitStopped: 5}[exitCode(r)]
}

func (c *goalCommand) conclude(out *console, results []goalResult, took time.Duration) error {
	set, entries := sumUp(results, took), entriesOf(results)
	var err error
	set.Index, err = c.writeIndex(entries)
	if len(results) > 1 && set.Index != "" {
		set.RunDir = filepath.Dir(set.Index)
	}
	c.tellSet(out, set)
	if err = cmp.Or(c.writeJUnit(entries), err); err != nil {
		out.failure(fault.From(err))
		return exitStatus(cmp.Or(exitCode(set.Result), exitUsage))
	}
	return exitStatus(exitCode(set.Result))
}

func (c *goalCommand) writeIndex(entries []report.Entry) (string, error) {
	if c.reports != "" {
		return report.Bundle(c.reports, entries)
	}
	if len(entries) < 2 {
		return "", nil
	}
	dir, err := runs.NewSet(c.home)
	if err != nil {
		return "", err
	}
	return report.WriteIndex(dir, entries)
}

// clearJUnit finds out early that the file can be written, and leaves no old one to pass for this run's.
func (c *goalCommand) clearJUnit() error {
	if info, err := os.Lstat(c.junit); c.junit == "" || err == nil && !info.Mode().IsRegular() && !info.IsDir() { // such as /dev/stdout
		return nil
	}
	if err := c.writeJUnit(nil); err != nil {
		return err
	}
	return os.Remove(c.junit)
}

func (c *goalCommand) writeJUnit(entries []report.Entry) error {
	if c.junit == "" {
		return nil
	}
	var text bytes.Buffer
	if err := cmp.Or(report.JUnit(&text, entries), os.MkdirAll(filepath.Dir(c.junit), 0o777), os.WriteFile(c.junit, text.Bytes(), 0o666)); err != nil {
		return fault.New(fault.Usage, "cannot write the JUnit file: %w", err)
	}
	return nil
}
