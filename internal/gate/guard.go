package gate

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// errNotYet is for a guard that costs nothing to try again.
var errNotYet = errors.New("does not hold")

// checkGuard passes only if the action's guard holds of the very frame that the next input goes to.
func (g *Gate) checkGuard(ctx context.Context, t *attempt) error {
	guard, frame := t.Action.Guard, t.latest()
	if guard == nil || g.DryRun || t.guarded != nil && g.isAsItWas(t.guarded, frame) {
		return nil
	}
	t.guarded = nil
	switch holds, got, err := g.Guard(ctx, frame, *guard); {
	case err != nil:
		return err
	case !holds && guard.NeedsModel():
		return fault.New(fault.GuardFailed, "its guard %s does not hold", guard).WithEvidence(got)
	case !holds:
		return fault.New(fault.GuardFailed, "its guard %s %w", guard, errNotYet).WithEvidence(got)
	case !guard.NeedsModel():
		t.guarded = frame
		return nil
	}
	// The model has taken seconds. A window that changes each time has a counter, whose digits cannot be waited out.
	now, err := g.Workspace.LookAfresh(ctx)
	if err != nil {
		return err
	}
	if !g.isAsItWas(frame, now) && (!t.restless || !differsInDigitsAlone(frame, now)) {
		t.restless = true
		return fault.New(fault.GuardFailed, "the window changed while its guard was judged, so %w", platform.ErrNotSent)
	}
	t.guarded = now
	return nil
}

func differsInDigitsAlone(a, b *som.Frame) bool {
	words := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "0")
	}
	return a.Window == b.Window && len(a.Marks) > 0 && slices.EqualFunc(a.Elements, b.Elements, func(x, y som.Element) bool {
		return x.Value == y.Value && x.State == y.State && (!x.Control || x.Bounds == y.Bounds) && words(x.Name) == words(y.Name)
	})
}
