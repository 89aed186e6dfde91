package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
)

// Exact is how a step that the user wrote differs from a planned one: it is
// meant for whatever screen comes, and so waits for that screen.
type Exact struct {
	// Patience is how long its window, its target and its guard may take.
	Patience time.Duration
	// Optional skips the step if they do not come.
	Optional bool
	// Verbatim keeps a line break from being taken for Enter by a field of one line.
	Verbatim bool
}

// Acknowledge lets the next exact step send keys to whichever window is in front, since the user has checked which that is.
func (g *Gate) Acknowledge() { g.trail.mayOpen = true }

// awaitExact prepares a step again and again. A name that nothing has may have a learned meaning, and in the end the model looks for it.
func (g *Gate) awaitExact(ctx context.Context, t *attempt) error {
	exact, target := t.order.Exact, t.order.Target
	mayGuess := !exact.Optional && !target.IsZero() && target == (action.Target{Name: target.Name})
	for deadline := time.Now().Add(exact.Patience); ; {
		err := g.prepareExact(ctx, t)
		switch isUnfound := mayGuess && t.guess == nil && fault.CodeOf(err) == fault.NotFound; {
		case !mayPass(err) || g.DryRun || t.before == nil:
			return err
		case isUnfound && g.knows(ctx, t.before, target):
			t.guess, t.order.Origin, t.Seen = g.Known, action.Model, append(t.Seen, "nothing has that name, so what it meant before was taken")
			continue
		case time.Now().Before(deadline):
		case isUnfound && g.Guess != nil:
			return g.leaveToModel(ctx, t, err)
		default:
			return fmt.Errorf("%w, after %s", err, exact.Patience)
		}
		if _, err := g.Workspace.Glance(ctx, t.before); err != nil {
			return err
		}
	}
}

func (g *Gate) knows(ctx context.Context, f *som.Frame, t action.Target) bool {
	if g.Known == nil {
		return false
	}
	_, err := whole(g.Known)(ctx, f, t)
	return err == nil
}

// mayPass reports whether waiting could mend err.
func mayPass(err error) bool {
	passing := []fault.Code{fault.NotFound, fault.WindowGone, fault.FocusFailed, fault.AppHung, fault.StaleSnapshot}
	return slices.Contains(passing, fault.CodeOf(err)) || errors.Is(err, errDisabled) || errors.Is(err, errCovered) || errors.Is(err, errNotYet)
}

func (g *Gate) prepareExact(ctx context.Context, t *attempt) (err error) {
	t.Action, t.Point, t.at, t.to = t.order.Action, nil, locate.Match{}, locate.Match{}
	if t.before, err = g.Workspace.Look(ctx); err != nil {
		return err
	}
	t.order.Planned = t.before
	if err := g.prepareGuarded(ctx, t); err != nil {
		return err
	}
	switch a := t.Action; {
	case a.Verb == action.Focus:
		_, err = g.Workspace.Find(ctx, a.Window)
	case t.order.Replayed != nil:
		err = t.order.Replayed.Ready(t.before)
	case (a.Verb == action.Type || a.Verb == action.Press) && a.Target.IsZero() && (a.Guard == nil || !workspace.Recognises(*a.Guard)):
		err = g.trail.nothingCameBetween(t.before.Window)
	}
	field := cmp.Or(t.at.Element, t.before.Focused())
	if err == nil && t.order.Exact.Verbatim && field.IsField() && field.Role != platform.RoleCell && !field.State.Has(platform.Multiline) {
		return fault.New(fault.Unsupported, "the text has a line break, which %s would take for Enter", field)
	}
	return err
}

// nothingCameBetween keeps keys out of a window that no step can have opened.
func (tr *trail) nothingCameBetween(front platform.Window) error {
	if tr.mayOpen || tr.window == 0 || tr.window == front.ID {
		return nil
	}
	return fault.New(fault.StaleSnapshot, "window %s has come to the front, and would take the keys", excerpt.Quote(front.Title, longestQuote)).
		WithHint("close it in an optional step, or if the keys are meant for it, expect that window first")
}

// regainKeyboard lets an exact step go on after another app has come between, if the keys would go where they went in was.
func (g *Gate) regainKeyboard(ctx context.Context, t *attempt, was *som.Frame) bool {
	const mostRegains = 5
	if t.regains++; t.order.Exact == nil || !t.sent || t.regains > mostRegains {
		return false
	}
	t.diverge(action.FocusLost)
	now, err := g.Workspace.Raise(ctx)
	if err != nil {
		return false
	}
	t.after, t.broken = now, false
	field, wasField := now.Focused(), was.Focused()
	isSameField := wasField == nil || field != nil && field == counterpart(wasField, now) && (wasField.State.Has(platform.Selected) || !field.State.Has(platform.Selected))
	return now.Window.ID == was.Window.ID && workspace.HasKeyboard(now) && isSameField
}

// leaveToModel makes the step the model's, for the policy, since the user has not approved what it finds.
func (g *Gate) leaveToModel(ctx context.Context, t *attempt, notFound error) error {
	t.guess, t.order.Origin = g.Guess, action.Model
	switch err := g.prepareExact(ctx, t); fault.CodeOf(err) {
	case "":
		if err == nil {
			t.Seen = append(t.Seen, "nothing has that name, so the model chose the target")
		}
		return err
	case fault.NotFound, fault.Provider:
		t.Action.Origin = action.User
		return fault.From(notFound).WithEvidence("the model was of no help: " + err.Error())
	default:
		return err
	}
}

// whole holds a finder to the rule that Save is never Save As.
func whole(find locate.Finder) locate.Finder {
	return func(ctx context.Context, f *som.Frame, t action.Target) (locate.Match, error) {
		match, err := find(ctx, f, t)
		if e := match.Element; err == nil && e != nil && spelling.HasWords(spelling.Key(e.Name), spelling.Key(t.Name)) {
			return locate.Match{}, fault.New(fault.NotFound, "%s has another name", e)
		}
		return match, err
	}
}

// concludeExact decides what err means for a step that has nobody to plan around it.
func (t *attempt) concludeExact(err error) error {
	absent := []fault.Code{fault.NotFound, fault.WindowGone, fault.GuardFailed, fault.Unsupported}
	switch optional := t.order.Exact.Optional; {
	case optional && !t.sent && slices.Contains(absent, fault.CodeOf(err)):
		t.Skipped, t.Seen = true, append(t.Seen, err.Error())
		return nil
	case err == nil && !optional && slices.Contains(t.Divergence, action.TextLost):
		return fault.New(fault.StaleSnapshot, "some of the text did not arrive").WithEvidence(t.Seen...).
			WithHint("if the field is meant to drop characters, mark the step optional; if the app is slow, try --key-delay")
	case fault.CodeOf(err) == fault.NotFound && !t.sent && t.at.Element == nil && t.before != nil && !t.Action.Target.IsZero():
		return withLookalikes(err, t.before, t.Action.Target)
	}
	return err
}

// withLookalikes lists the controls whose names are near to the one that was not found, or else those that a small window has.
func withLookalikes(err error, f *som.Frame, wanted action.Target) error {
	const mostListed = 8
	key := spelling.Key(wanted.Name)
	named := f.Where(func(e *som.Element) bool { return e.Control && e.Visible() && e.Name != "" })
	alike := slices.DeleteFunc(slices.Clone(named), func(e *som.Element) bool {
		name := spelling.Key(e.Name)
		_, isSlip := spelling.Nearest(key, []string{name})
		return key == "" || !isSlip && !strings.Contains(name, key) && !spelling.HasWords(key, name)
	})
	if len(alike) == 0 && len(named) <= mostListed {
		alike = named
	}
	failure := fault.From(err).WithEvidence("the window is " + excerpt.Quote(f.Window.Title, longestQuote))
	if f.Gap != "" {
		failure = failure.WithEvidence(string(f.Gap))
	}
	for _, e := range alike[:min(len(alike), mostListed)] {
		failure = failure.WithEvidence("it has " + e.String())
	}
	return failure.WithHint("run-task observe lists a window's targets")
}
