package tools

import (
	"cmp"
	"context"
	"image"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/check"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/loop"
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
	if c.batch != nil && c.config.Task.DryRun {
		return &waited{status: status{Detail: "a dry run waits for nothing"}}, nil
	}
	in.Check.Origin = action.Host
	limit := in.or(cmp.Or(in.Check.Timeout, usualWait))
	for deadline := time.Now().Add(limit); ; {
		changed := c.desktop.NextChange()
		verdict, err := c.judge(ctx, in.Check)
		if err != nil {
			return nil, err
		}
		if verdict.Holds || verdict.ModelJudged || !time.Now().Before(deadline) {
			return c.endWait(ctx, in.Check, verdict)
		}
		awaitChange(ctx, changed, min(glanceEvery, time.Until(deadline)))
	}
}

func (c *call) checker(ctx context.Context) *check.Checker {
	return &check.Checker{Workspace: c.ws, Secrets: c.secrets, Judge: c.planner(ctx).Judge}
}

// judge follows the front window, as a person who waits would.
func (c *call) judge(ctx context.Context, wanted action.Check) (check.Verdict, error) {
	if err := c.adoptFront(ctx); err != nil {
		return check.Verdict{}, err
	}
	checker := c.checker(ctx)
	if !wanted.NeedsModel() {
		return checker.Once(ctx, wanted)
	}
	frame, err := c.ws.Look(ctx) // left to itself, the checker would raise the window
	if err != nil {
		return check.Verdict{}, err
	}
	return checker.Of(ctx, frame, wanted)
}

func (c *call) endWait(ctx context.Context, wanted action.Check, verdict check.Verdict) (result, error) {
	frame, err := c.ws.Look(ctx)
	if err != nil {
		return nil, err
	}
	r := &waited{Holds: verdict.Holds, Got: verdict.Got, ForegroundTitle: c.witness(frame)}
	if !verdict.Holds {
		return r, fault.New(fault.Code(loop.CheckFailed), "check %s does not hold", verdict.Check).WithEvidence(verdict.Got)
	}
	if c.batch == nil {
		return r, nil
	}
	switch planned := c.batch.planned; {
	case c.checker(ctx).TellsOf(ctx, frame, wanted):
		c.batch.recognise()
		c.accept(frame)
	case planned != nil && planned.Window.ID == frame.Window.ID: // a dialog has taken its time to close
		c.accept(frame)
	}
	return r, nil
}

func (c *call) waitStable(ctx context.Context, in struct {
	Quiet float64 `json:"quiet,omitempty" range:"0,60" help:"seconds without a change; 0 is 0.3"`
	patience
}) (_ result, err error) {
	r := &struct {
		status
		Stable          bool   `json:"stable"`
		ForegroundTitle string `json:"foreground_title"`
	}{}
	deadline := time.Now().Add(in.or(usualWait))
	for isFirst := true; !r.Stable && (isFirst || time.Now().Before(deadline)); isFirst = false {
		if r.Stable, err = c.staysStill(ctx, seconds(cmp.Or(in.Quiet, 0.3))); err != nil {
			return nil, err
		}
	}
	c.acceptLateEffects()
	r.unmet, r.ForegroundTitle = !r.Stable, c.witness(nil)
	return r, nil
}

// staysStill goes by the front window's pixels, since any other window's painting is an event too.
func (c *call) staysStill(ctx context.Context, quiet time.Duration) (bool, error) {
	const caretWidth = 3
	var first *som.Frame
	for until := time.Now().Add(quiet); ; {
		changed, isLast := c.desktop.NextChange(), !time.Now().Before(until)
		if err := cmp.Or(ctx.Err(), c.survey(ctx)); err != nil {
			return false, err
		}
		now := &som.Frame{Window: c.front}
		if area := c.front.Outer.Intersect(c.desktop.Bounds()); !area.Empty() {
			c.desktop.NextChange(c.front)
			var err error
			if now.Pixels, err = c.desktop.Capture(ctx, area); err != nil {
				return false, err
			}
		}
		first = cmp.Or(first, now)
		if _, box := first.PixelsDiffering(now, c.front.Outer, image.Rectangle{}); box.Dx() > caretWidth || now.Window != first.Window {
			return false, nil
		}
		if isLast {
			return c.ws.Responds(ctx, c.front), nil // an app that is busy paints nothing either
		}
		awaitChange(ctx, changed, time.Until(until))
	}
}

// awaitChange pauses after one, so that an animation does not keep us looking without a break.
func awaitChange(ctx context.Context, changed <-chan struct{}, limit time.Duration) {
	if workspace.Await(ctx, changed, limit) {
		workspace.Await(ctx, nil, glanceEvery/8)
	}
}
