package tools

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/check"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
)

const (
	usualWait   = 10 * time.Second
	longestWait = 5 * time.Minute
	// glanceEvery is for a tree that changes with nothing painted.
	glanceEvery = 200 * time.Millisecond
)

type patience struct {
	Timeout *float64 `json:"timeout,omitempty" range:"0,300" help:"seconds; the default is 10"`
}

func (p patience) or(usual time.Duration) time.Duration {
	if p.Timeout == nil {
		return min(usual, longestWait)
	}
	return seconds(*p.Timeout)
}

type waited struct {
	status
	Holds           bool   `json:"holds"`
	Got             string `json:"got"`
	ForegroundTitle string `json:"foreground_title"`
}

func (c *call) waitFor(ctx context.Context, in struct {
	Check action.Check `json:"check" help:"one of {\"text\": \"Saved\"}, {\"window\": TITLE}, {\"gone\": NAME}, {\"looks\": SENTENCE}, {\"not\": CHECK}, or {\"element\": NAME} with any of value, checked, enabled and count. NAME may be a map of role, name, in and near"`
	patience
}) (result, error) {
	in.Check.Origin = action.Host
	limit := in.or(cmp.Or(in.Check.Timeout, usualWait))
	for deadline := time.Now().Add(limit); ; {
		changed := c.desktop.NextChange()
		verdict, err := c.judge(ctx, in.Check)
		if err != nil {
			return nil, err
		}
		if verdict.Holds || verdict.ModelJudged || !time.Now().Before(deadline) {
			return c.endWait(ctx, verdict)
		}
		if workspace.Await(ctx, changed, min(glanceEvery, time.Until(deadline))) {
			workspace.Await(ctx, nil, glanceEvery/8) // an animation must not have its app asked without a pause
		}
	}
}

// judge follows the front window, as a person who waits would.
func (c *call) judge(ctx context.Context, wanted action.Check) (check.Verdict, error) {
	if err := c.survey(ctx); err != nil {
		return check.Verdict{}, err
	}
	c.ws.Adopt(c.front, c.stack)
	checker := check.Checker{Workspace: c.ws, Secrets: c.secrets, Judge: c.planner(ctx).Judge}
	if !wanted.NeedsModel() {
		return checker.Once(ctx, wanted)
	}
	frame, err := c.ws.Look(ctx) // left to itself, the checker would raise the window
	if err != nil {
		return check.Verdict{}, err
	}
	return checker.Of(ctx, frame, wanted)
}

func (c *call) endWait(ctx context.Context, verdict check.Verdict) (result, error) {
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	r := &waited{Holds: verdict.Holds, Got: verdict.Got, ForegroundTitle: c.witness(nil)}
	if !verdict.Holds {
		return r, fault.New(fault.Code(loop.CheckFailed), "check %s does not hold", verdict.Check).WithEvidence(verdict.Got)
	}
	c.batch.startAfresh()
	return r, nil
}

func (c *call) waitStable(ctx context.Context, in struct {
	Quiet float64 `json:"quiet,omitempty" range:"0,60" help:"seconds without a change; 0 is 0.3"`
	patience
}) (result, error) {
	r := &struct {
		status
		Stable          bool   `json:"stable"`
		ForegroundTitle string `json:"foreground_title"`
	}{}
	quiet := seconds(cmp.Or(in.Quiet, 0.3))
	for deadline := time.Now().Add(in.or(usualWait)); ctx.Err() == nil; {
		changed := c.desktop.NextChange()
		if err := c.survey(ctx); err != nil {
			return nil, err
		}
		c.desktop.NextChange(slices.DeleteFunc(slices.Clone(c.stack), func(w platform.Window) bool { return w.PID != c.front.PID })...)
		// An app that is busy paints nothing either.
		r.Stable = c.ws.Responds(ctx, c.front) && !workspace.Await(ctx, changed, quiet) && c.ws.Responds(ctx, c.front)
		if r.Stable || !time.Now().Before(deadline) {
			break
		}
		workspace.Await(ctx, nil, glanceEvery/8)
	}
	r.unmet, r.ForegroundTitle = !r.Stable, c.witness(nil)
	r.Stable = r.Stable && ctx.Err() == nil
	return r, ctx.Err()
}
