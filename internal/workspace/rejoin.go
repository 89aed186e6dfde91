package workspace

import (
	"cmp"
	"context"
	"slices"

	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/platform"
)

func (s standing) String() string { return [...]string{"outsider", "guest", "given"}[s] }

// Roster returns the run's windows as they were last seen, for [Workspace.Rejoin] in another process.
// It also has the other windows of their processes, so that those are not taken for later ones.
func (ws *Workspace) Roster() (roster trace.Windows) {
	isOwn := map[int]bool{}
	for w, as := range ws.windows {
		isOwn[w.pid] = isOwn[w.pid] || as != outsider
	}
	for w, as := range ws.windows {
		if as != outsider || w.pid != 0 && isOwn[w.pid] {
			roster = append(roster, trace.Window{ID: w.id, PID: w.pid, Standing: as.String()})
		}
	}
	slices.SortFunc(roster, func(a, b trace.Window) int { return cmp.Compare(a.ID, b.ID) })
	return roster
}

// Rejoin takes over those of a roster that still stand, and what their processes have opened since. It reports whether there are any.
func (ws *Workspace) Rejoin(ctx context.Context, roster trace.Windows) (bool, error) {
	stack, err := ws.Stack(ctx)
	if err != nil {
		return false, err
	}
	var later []platform.Window
	for _, w := range workable(stack) {
		switch i := slices.IndexFunc(roster, func(was trace.Window) bool { return identity{was.ID, was.PID} == identify(w) }); {
		case i < 0:
			later = append(later, w)
		case roster[i].Standing == given.String():
			ws.join(w, given, stack)
		case roster[i].Standing == guest.String():
			ws.join(w, guest, stack)
		}
	}
	for _, w := range later {
		if as := ws.apps[w.PID]; as != outsider {
			ws.join(w, as, stack)
		}
	}
	return len(ws.Own(stack)) > 0, nil
}
