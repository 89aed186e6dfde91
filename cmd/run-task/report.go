package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/providers"
)

func (c *console) announce(model providers.Traits) {
	c.idle()
	fmt.Fprintf(c, "%s will see the task's windows\n", describeModel(model))
	if model.Assumed {
		fmt.Fprintln(c, c.faint(fmt.Sprintf("its points are assumed to be in %s; --coordinates says otherwise", model.Coordinates)))
	}
}

func (c *console) progress(e loop.Event) {
	switch {
	case e.RunDir != "":
	case e.Step != nil:
		c.idle()
		c.step(*e.Step)
	case e.Notice != "":
		c.notice(e.Notice)
	case e.Recipe != "":
		c.idle()
		fmt.Fprintln(c, "    ", excerpt.Line(e.Recipe))
	default:
		c.busy(e.Busy)
	}
}

// step prints what was done, why, what came of it, and how long it took.
func (c *console) step(s loop.Step) {
	c.steps++
	line := fmt.Sprintf("%3d  %s", c.steps, s.Description)
	if s.Note != "" {
		line += c.faint(" — " + excerpt.Cut(s.Note, 100))
	}
	switch {
	case s.Skipped:
		line += c.faint(" [skipped]")
	case s.Effect == action.NotSent && len(s.Seen) == 0:
		line += " [not sent]"
	case s.Effect == action.NotSent:
		line += " [not sent: " + excerpt.Cut(excerpt.Line(strings.Join(s.Seen, "; ")), 160) + "]"
	case s.Effect == action.Unknown:
		line += " [effect unknown]"
	case s.Effect == action.Unchanged && s.Action != action.Read && s.Action != action.Zoom:
		line += " [no effect]"
	}
	if s.Diagnosis != "" && s.Diagnosis != "no_effect" {
		line += " [" + strings.ReplaceAll(s.Diagnosis, "_", " ") + "]"
	}
	took := seconds(s.Time.Total)
	if s.Time.Model >= 100*time.Millisecond {
		took += ", model " + seconds(s.Time.Model)
	}
	fmt.Fprintln(c, line, c.faint("("+took+")"))
}

func (c *console) result(r loop.Result, asJSON bool) {
	c.ending(r)
	c.outcome(r, asJSON)
	if asJSON {
		c.json(r)
	}
}

// ending says what went wrong, if anything, and where the evidence is.
func (c *console) ending(r loop.Result) {
	if r.Error != nil {
		c.failure(r.Error)
	}
	if r.RunDir != "" {
		fmt.Fprintln(c, c.faint(whereToLook(r.RunDir)))
	}
}

// outcome prints the answer and the last line, which go to standard error beside JSON.
func (c *console) outcome(r loop.Result, besideJSON bool) {
	if besideJSON {
		fmt.Fprintln(c, lastLine(r, string(r.Status)))
		return
	}
	for line := range strings.Lines(r.Answer) {
		c.say("%s", excerpt.Line(line))
	}
	c.say("%s", lastLine(r, c.verdict(string(r.Status), r.Status == loop.Completed)))
}

func lastLine(r loop.Result, status string) string {
	why := string(r.Reason)
	switch r.Verified {
	case loop.ByChecks:
		why = count(len(r.Checks), "check") + " passed"
		if !slices.ContainsFunc(r.Checks, func(v loop.Verdict) bool { return !v.HeldBefore }) {
			why += ", as before the first action"
		}
	case loop.ByReplay:
		why = "the recipe's end state holds; --expect is surer"
	case loop.ByModel:
		why = "by the model's separate look; --expect is surer"
	}
	if why != "" {
		status += " (" + why + ")"
	}
	if r.ModelCalls == 0 && r.Recipe == loop.Replayed {
		return fmt.Sprintf("%s: a replay of %s, no model call, %s", status, count(len(r.Steps), "step"), seconds(r.Time.Total))
	}
	if r.ModelCalls == 0 {
		return fmt.Sprintf("%s: %s, no model call, %s", status, count(len(r.Steps), "step"), seconds(r.Time.Total))
	}
	about := ""
	if r.Tokens.Estimated {
		about = "about "
	}
	return fmt.Sprintf("%s: %s, %s, %s%d tokens in and %d out, %s (model %s, settling %s)",
		status, count(len(r.Steps), "step"), count(r.ModelCalls, "model call"), about, r.Tokens.Input, r.Tokens.Output,
		seconds(r.Time.Total), seconds(r.Time.Model), seconds(r.Time.Settling))
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func seconds(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%dms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1fs", d.Seconds())
}
