package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
)

// An effect is the result of every tool that acts.
type effect struct {
	status
	Effect          action.Effect       `json:"effect"`
	Seen            []string            `json:"seen"`
	Divergence      []action.Divergence `json:"divergence"`
	ForegroundTitle *string             `json:"foreground_title,omitempty"`
	Element         *element            `json:"element,omitempty"`

	// left is the frame after it, or nil.
	left *som.Frame
}

func effectOf(e action.Effect) *effect {
	return &effect{Effect: e, Seen: []string{}, Divergence: []action.Divergence{}}
}

func (e *effect) came() action.Effect { return e.Effect }

// add tells of something that was seen, also in the detail.
func (e *effect) add(seen string) {
	separator := "; "
	if len(e.Seen) == 0 {
		separator = ": "
	}
	e.Seen, e.Detail = append(e.Seen, seen), e.Detail+separator+seen
}

// overall is the effect of several actions together.
func overall(effects []action.Effect) action.Effect {
	for _, e := range []action.Effect{action.Unknown, action.Changed, action.Unchanged} {
		if slices.Contains(effects, e) {
			return e
		}
	}
	return action.NotSent
}

func (c *call) send(ctx context.Context, planned *som.Frame, a action.Action) (*effect, error) {
	return c.sendOrder(ctx, gate.Order{Action: a, Planned: planned, StillFits: stillMeans(planned, a)})
}

// sendOrder is the tools' one way to the gate.
func (c *call) sendOrder(ctx context.Context, order gate.Order) (*effect, error) {
	if err := c.readyFor(order.Action); err != nil {
		return effectOf(action.NotSent), err
	}
	order.Origin, c.journal.gate.Workspace = action.Host, c.ws
	outcome, err := c.journal.gate.Do(ctx, order)
	if last := cmp.Or(outcome.Left, outcome.From); last != nil && workspace.HasKeyboard(last) { // it is mostly the caller's own window that had it
		outcome.Divergence = slices.DeleteFunc(outcome.Divergence, func(d action.Divergence) bool { return d == action.FocusLost })
	}
	c.journal.add(outcome)
	r := c.describe(outcome)
	if isSent := outcome.Effect != action.NotSent && order.Verb.Acts(); !isSent {
		r.ForegroundTitle = new(c.front.Title)
	} else if ctx.Err() == nil && c.survey(ctx) == nil {
		r.ForegroundTitle = new(c.front.Title)
		c.accept(outcome.Left)
		c.view.HasActed = true
		c.followTyping(outcome)
		c.batch.note(outcome)
	}
	return r, err
}

func (c *call) readyFor(a action.Action) error {
	if err := a.Validate(); err != nil {
		return err
	}
	if a.Verb.Acts() && c.batch != nil && c.batch.astray == action.TextLost { // whatever follows may send it off
		return c.batch.onCourse()
	}
	if a.Verb.Acts() && !c.config.Task.DryRun {
		if err := c.takeSeat(); err != nil {
			return err
		}
	}
	return c.openJournal()
}

func (c *call) describe(outcome gate.Outcome) *effect {
	r := effectOf(outcome.Effect)
	r.Detail, r.Divergence, r.left = outcome.Action.String(), append(r.Divergence, outcome.Divergence...), outcome.Left
	if c.config.Task.DryRun {
		r.Detail = "a dry run of " + r.Detail
	}
	for _, seen := range outcome.Seen {
		r.add(seen)
	}
	if written := secret.PlaceholderIn(outcome.Action.Text); written != "" && c.secrets.IsEmpty() {
		r.add("no secret was given, so " + written + " is taken as it is written")
	}
	return r
}
