// Package gate is the one road for input. [Gate.Do] resolves an action's target,
// confirms that the screen is still the one it was planned for, asks the policy,
// records the intent, sends, settles, and records the effect.
package gate

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"image"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// Config is what a gate works with.
type Config struct {
	Workspace *workspace.Workspace
	// Veil is the workspace's desktop, and has the secrets.
	Veil   *secret.Veil
	Policy *policy.Policy
	Trace  *trace.Writer
	// Known finds a description by what it has meant before, and Guess one that the tree does not have. Either may be nil.
	Known, Guess locate.Finder
	// Guard says whether an action's guard holds of a frame, and what was found.
	Guard func(context.Context, *som.Frame, action.Check) (holds bool, got string, err error)
	// DryRun stops each action just before its input.
	DryRun bool
}

// A Gate sends one run's input.
type Gate struct {
	Config
	// Kept is the text that read has kept, in the order of reading.
	Kept []Keepsake

	trail     trail
	lastInput time.Time
	// passes counts, for each approval that was for once, the actions within which it may be used.
	passes map[policy.Question]int
	// inMenus has, for each menu, the irreversible items that a chord reaches while it is closed.
	inMenus  map[string][]shortcut
	programs map[string]string
	seed     maphash.Seed
}

// New returns a gate.
func New(c Config) *Gate {
	return &Gate{
		Config: c, seed: maphash.MakeSeed(),
		passes: map[policy.Question]int{}, inMenus: map[string][]shortcut{}, programs: map[string]string{},
	}
}

// An Order is an action, and the frame that it was planned on.
type Order struct {
	action.Action
	Planned *som.Frame
	// Exact is set, in place of Planned, for a step that the user wrote, and with Replayed, for a recipe's.
	Exact    *Exact
	Replayed *Replayed
	// Follows is set if earlier actions of the same plan have been sent.
	Follows bool
	// StillFits, which may be nil, is a further test of the frame that the input would go to.
	StillFits func(*som.Frame) error
	// Refuses, which may be nil, knows the actions that have been tried enough on a screen.
	Refuses func(a action.Action, screen uint64) bool
	// Doubts is input that a killed run may have sent. Nothing that could do the same again is sent.
	Doubts []trace.Aim
}

// An Outcome is what is known after an action.
type Outcome struct {
	trace.Outcome
	// Before and After are equal for equal screens, and 0 with no window.
	Before, After uint64
	// From is the frame that the action went to, and Left the one after it. Element and Destination are those of its targets in From.
	// Any may be nil.
	From, Left           *som.Frame
	Element, Destination *som.Element
}

// An attempt is an order on its way through the gate.
type attempt struct {
	Outcome
	order Order
	// before is the frame that was last confirmed, and after the latest since input was sent.
	before, after *som.Frame
	// guarded is the frame of which the guard was found to hold, and restless is set if one changed while it was judged.
	guarded  *som.Frame
	restless bool
	at, to   locate.Match
	// approved is what a person has said yes to.
	approved       []policy.Question
	intended, sent bool
	// mayReplace is set while save_as answers an overwrite question, of which the policy was asked beforehand.
	mayReplace bool
	// foresees is set by a verb that knows what each input will bring, and waits for that in place of quiet.
	foresees bool
	// broken is set if input failed part of the way.
	broken bool
	// guess is set once an exact step's target has been given up on, and is left to that finder.
	guess locate.Finder
	// regains counts how often it has taken the keyboard back half-way.
	regains int
}

func (t *attempt) latest() *som.Frame { return cmp.Or(t.after, t.before) }

var (
	// errInterrupted means that a person had the desktop for a while, before anything was sent.
	errInterrupted = errors.New("interrupted")
	errDryRun      = errors.New("dry run")
)

// Do carries out one order. The outcome holds the error too, and says whether input was sent.
func (g *Gate) Do(ctx context.Context, order Order) (Outcome, error) {
	const mostSlips = 2
	t := &attempt{order: order}
	err := g.try(ctx, t)
	// Only what is known not to have gone out is tried again.
	for slips := 0; !t.sent && (errors.Is(err, errInterrupted) || errors.Is(err, platform.ErrNotSent) && slips < mostSlips); {
		if !errors.Is(err, errInterrupted) {
			slips++
		}
		err = g.try(ctx, t)
	}
	g.judge(t, err)
	g.trail.note(t)
	g.spendPasses(t)
	switch {
	case errors.Is(err, errDryRun):
		err = nil
	case err != nil && ctx.Err() != nil:
		err = context.Cause(ctx)
	}
	if order.Exact != nil {
		err = t.concludeExact(err)
	}
	t.Error = fault.From(err)
	g.illustrate(ctx, t)
	t.From, t.Left, t.Element, t.Destination = t.before, t.after, t.elementOf(t.at), t.elementOf(t.to)
	return t.Outcome, cmp.Or(g.Trace.Write("effect", t.Outcome.Outcome), err)
}

// elementOf also knows the button that a bare point was on.
func (t *attempt) elementOf(m locate.Match) *som.Element {
	switch {
	case m.Element != nil:
		return counterpart(m.Element, t.before)
	case m.Point == image.Point{} || t.Action.Verb == action.Drag:
		return nil
	}
	under := t.before.Where(func(e *som.Element) bool { return m.Point.In(e.Bounds) && e.Control && e.ActsAsOne() })
	if len(under) != 1 || t.Action.Target.IsZero() {
		return nil
	}
	return under[0]
}

// illustrate gives an outcome its pictures.
func (g *Gate) illustrate(ctx context.Context, t *attempt) {
	if !t.intended {
		g.drawAim(t)
	}
	after := t.after
	if after != nil && !g.Veil.IsEmpty() {
		after, _ = g.Workspace.Look(ctx) // a secret may have been covered only since
	}
	t.ScreenAfter = g.Trace.SaveScreen(after)
}

func (g *Gate) drawAim(t *attempt) {
	t.Screen = g.Trace.SaveScreen(t.before)
	aimedAt := t.at.Element
	if t.before != nil && t.Action.Target.IsZero() && (t.Action.Verb == action.Type || t.Action.Verb == action.Press) {
		aimedAt = t.before.Focused()
	}
	if aimedAt != nil {
		t.Box = trace.BoxOf(aimedAt.Bounds)
	}
	if p := t.to.Point; p != (image.Point{}) {
		t.To = &action.Point{X: p.X, Y: p.Y}
	}
}

func (g *Gate) try(ctx context.Context, t *attempt) error {
	await := g.awaitReady
	if t.order.Exact != nil {
		await = g.awaitExact
	}
	if err := await(ctx, t); err != nil {
		return err
	}
	if err := cmp.Or(g.refuseDoubted(ctx, t), g.refuseRepeat(t)); err != nil {
		return err
	}
	return g.perform(ctx, t)
}
