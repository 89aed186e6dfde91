package gate

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// passLife is for how many actions an approval waits to be used. To answer, the
// person may have had to close the menu that holds the control.
const passLife = 3

// clear returns nil if a piece of input may go out at once.
func (g *Gate) clear(ctx context.Context, t *attempt, risks []policy.Question) error {
	if g.Policy.Confirm && len(risks)+len(t.approved) == 0 {
		risks = []policy.Question{{Reason: "every action is to be confirmed"}}
	}
	asked, err := g.consult(ctx, t, risks)
	switch {
	case err != nil:
		return err
	case g.DryRun:
		return errDryRun
	}
	paused, err := g.Workspace.Yield(ctx)
	if err != nil || !asked && !paused {
		return err
	}
	return g.resume(ctx, t)
}

// consult asks what has not been answered yet, and reports whether it had to.
func (g *Gate) consult(ctx context.Context, t *attempt, questions []policy.Question) (asked bool, err error) {
	for _, q := range questions {
		switch q.Action = t.Action.String(); {
		case slices.Contains(t.approved, q):
			continue
		case g.DryRun:
			t.Seen = append(t.Seen, "it would need approval: "+q.Reason)
		case g.passes[q] == 0:
			answer, err := g.Policy.Put(ctx, q)
			record := map[string]any{"question": q, "answer": cmp.Or(answer, "no")}
			if err = cmp.Or(err, g.Trace.Write("approval", record)); err != nil {
				return false, err
			}
			asked = true
			if _, isInMenu := t.latest().Popup(); isInMenu || t.Action.Origin != action.Host { // its next action may come hours later
				g.passes[q] = passLife + 1
			}
		}
		t.approved = append(t.approved, q)
	}
	return asked, nil
}

func (g *Gate) spendPasses(t *attempt) {
	for q := range g.passes {
		g.passes[q]--
	}
	maps.DeleteFunc(g.passes, func(q policy.Question, life int) bool { return life == 0 || t.sent && slices.Contains(t.approved, q) })
}

// resume gives the app its focus back after a person has had the desktop. An
// action that has not begun starts again; one that has goes on only if nothing has changed.
func (g *Gate) resume(ctx context.Context, t *attempt) error {
	now, err := g.Workspace.Raise(ctx)
	switch was := t.latest(); {
	case err != nil:
		return err
	case !t.sent:
		return errInterrupted
	case !g.isAsItWas(was, now):
		t.after = now
		return fault.New(fault.StaleSnapshot, "the window changed while the person had the desktop, so the rest was not sent")
	}
	return nil
}

// isAsItWas goes by the tree, and by the pixels where there is none.
func (g *Gate) isAsItWas(was, now *som.Frame) bool {
	return g.fingerprint(was) == g.fingerprint(now) && slices.Equal(layout(was), layout(now)) && (len(now.Marks) > 0 || redrawn(was, now, nil) == "")
}

// approveApp stands before all work in an app that the run did not launch.
func (g *Gate) approveApp(ctx context.Context, t *attempt, w platform.Window) error {
	if w.ID == 0 || g.Workspace.IsGiven(w) || t.Action.Origin == action.User {
		return nil
	}
	q, needed := g.Policy.AboutApp(w, g.programOf)
	if !needed {
		return nil
	}
	if asked, err := g.consult(ctx, t, []policy.Question{q}); err != nil || !asked {
		return err
	}
	return g.resume(ctx, t)
}

// programOf reads through the installed apps once for each name.
func (g *Gate) programOf(app string) string {
	if _, isKnown := g.programs[app]; !isKnown {
		g.programs[app] = ""
		if args, err := g.Workspace.Desktop.FindApp(app, ""); err == nil {
			g.programs[app] = filepath.Base(args[0])
		}
	}
	return g.programs[app]
}

// refuseRepeat holds back an action that has been tried enough, or whose fate nobody has seen yet.
func (g *Gate) refuseRepeat(t *attempt) error {
	switch {
	case t.order.Refuses != nil && t.order.Refuses(t.Action, g.fingerprint(t.before)):
		return fault.New(fault.Repeated, "it has been tried on this screen, to no avail")
	case t.order.Planned.Gap == platform.Hung && t.Action.Verb.Acts() && g.trail.unsettled.Resembles(t.Action):
		return fault.New(fault.Repeated, "it was sent before, and may yet take effect")
	}
	return nil
}
