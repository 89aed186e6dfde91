package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/som"
)

// An effect is the result of every tool that acts.
type effect struct {
	status
	Effect          action.Effect       `json:"effect"`
	Seen            []string            `json:"seen"`
	Divergence      []action.Divergence `json:"divergence"`
	ForegroundTitle *string             `json:"foreground_title,omitempty"`
	Element         *element            `json:"element,omitempty"`
}

func (c *call) send(ctx context.Context, planned *som.Frame, a action.Action) (*effect, error) {
	return c.sendOrder(ctx, gate.Order{Action: a, Planned: planned})
}

// sendOrder is the tools' one way to the gate.
func (c *call) sendOrder(ctx context.Context, order gate.Order) (*effect, error) {
	r := notSent()
	if err := cmp.Or(order.Validate(), c.openJournal()); err != nil {
		return r, err
	}
	if order.Verb.Acts() && !c.config.Task.DryRun {
		if err := c.takeSeat(); err != nil {
			return r, err
		}
	}
	order.Origin, c.journal.gate.Workspace = action.Host, c.ws
	outcome, err := c.journal.gate.Do(ctx, order)
	if last := cmp.Or(outcome.Left, outcome.From); last != nil && workspace.HasKeyboard(last) { // it is mostly the caller's own window that had it
		outcome.Divergence = slices.DeleteFunc(outcome.Divergence, func(d action.Divergence) bool { return d == action.FocusLost })
	}
	c.journal.add(outcome)
	r.Effect, r.Seen, r.Divergence = outcome.Effect, append(r.Seen, outcome.Seen...), append(r.Divergence, outcome.Divergence...)
	if r.Detail = outcome.Action.String(); c.config.Task.DryRun && order.Verb.Acts() {
		r.Detail = "a dry run of " + r.Detail
	}
	if len(r.Seen) > 0 {
		r.Detail += ": " + strings.Join(r.Seen, "; ")
	}
	if outcome.Effect != action.NotSent && order.Verb.Acts() && ctx.Err() == nil && c.survey(ctx) == nil {
		r.ForegroundTitle = new(c.witness(outcome.Left))
		c.batch.note(order.Verb, outcome)
	} else if err == nil {
		r.ForegroundTitle = &c.front.Title
	}
	return r, err
}

func notSent() *effect {
	return &effect{Effect: action.NotSent, Seen: []string{}, Divergence: []action.Divergence{}}
}
