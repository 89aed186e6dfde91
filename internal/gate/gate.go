// Package gate is the one road for input. [Gate.Do] resolves an action's target,
// confirms that the screen is still the one it was planned for, records the
// intent, sends, settles, and records the effect.
package gate

import (
	"cmp"
	"context"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
	"github.com/runtask/runtask/som/locate"
)

// An Effect says what came of an action. That input was sent is not that it worked.
type Effect string

// The effects.
const (
	Changed Effect = "changed"
	None    Effect = "none"
	Unknown Effect = "unknown"
	NotSent Effect = "not_sent"
)

// A Gate sends one run's input.
type Gate struct {
	Workspace *workspace.Workspace
	Trace     *trace.Writer
	// Guess finds a model's target that the tree does not have. It may be nil.
	Guess locate.Finder
	// Kept is the text that read has kept, in the order of reading.
	Kept []Keepsake

	// lastWindow and lastTarget are where the last action went.
	lastWindow platform.WindowID
	lastTarget string
}

// An Order is an action, and the frame that it was planned on.
type Order struct {
	action.Action
	Planned *som.Frame
	// Follows is set if earlier actions of the same plan have been sent.
	Follows bool
}

// An Outcome is what is known after an action.
type Outcome struct {
	// Action has a mark replaced by a description of its element, which outlasts the frame.
	Action action.Action `json:"action"`
	Effect Effect        `json:"effect"`
	// Seen says in words what differed afterwards.
	Seen []string `json:"seen,omitempty"`
	// Point is where on the screen the action aimed, if anywhere.
	Point    *action.Point `json:"point,omitempty"`
	Settling time.Duration `json:"settling_ns"`
	Error    *fault.Error  `json:"error,omitempty"`
}

// An attempt is an order on its way through the gate.
type attempt struct {
	Outcome
	// before is the frame that was last confirmed, and after the latest since input was sent.
	before, after *som.Frame
	at, to        locate.Match
	sent          bool
}

// Do carries out one order. The outcome holds the error too, and says whether input was sent.
func (g *Gate) Do(ctx context.Context, order Order) (Outcome, error) {
	t := &attempt{Outcome: Outcome{Action: order.Action, Effect: NotSent}}
	err := g.awaitReady(ctx, t, order)
	if err == nil {
		err = cmp.Or(g.Trace.Write("intent", intent{t.Action, t.Point, t.before.Window.Title}), g.Trace.Sync())
	}
	if err == nil {
		err = g.perform(ctx, t)
		t.judge(err)
		g.noteWhere(t)
	}
	t.Error = fault.From(err)
	return t.Outcome, cmp.Or(g.Trace.Write("effect", t.Outcome), err)
}

type intent struct {
	Action action.Action `json:"action"`
	Point  *action.Point `json:"point,omitempty"`
	Window string        `json:"window,omitempty"`
}

// send does one piece of input, and waits for the app to finish with it.
func (g *Gate) send(ctx context.Context, t *attempt, input func() error) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	from := t.latest()
	changed := g.Workspace.Desktop.NextChange(from.Shown...)
	if err := input(); err != nil {
		switch fault.CodeOf(err) {
		case fault.Unsupported, fault.Usage, fault.NotFound, fault.Ambiguous: // these come before anything is sent
		default:
			t.sent, t.after = true, nil
		}
		return err
	}
	t.sent = true
	after, waited, err := g.Workspace.Settle(ctx, from, changed)
	t.after, t.Settling = after, t.Settling+waited
	return err
}

func (t *attempt) latest() *som.Frame { return cmp.Or(t.after, t.before) }
