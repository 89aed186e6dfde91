package gnome

import (
	"image"
	"maps"
	"slices"
	"time"

	"github.com/runtask/runtask/platform/internal/atspi"
)

// atOnce is how long after a surface comes forward its app may take to say that it has the keyboard. One that is starting is slow to.
const atOnce = 5 * time.Second

// A sight is both halves of the desktop at one moment: what the apps say, and what the shell says.
type sight struct {
	at   time.Time
	tops []atspi.TopLevel
	atspi.Stage
}

// active returns the top level that has the keyboard. If those of several processes claim it, none is believed.
func (s sight) active() (active atspi.TopLevel, ok bool) {
	for _, top := range s.tops {
		if top.Active && ok && top.PID != active.PID {
			return atspi.TopLevel{}, false
		} else if top.Active {
			active, ok = top, true // the later one is a menu of the earlier
		}
	}
	return active, ok
}

// pairs has the Ref of a surface for that of each top level.
type pairs map[string]string

// A matcher works out which surface is which top level's. It pairs only what cannot be otherwise.
type matcher struct {
	monitors []image.Rectangle
	// proven lasts for as long as both halves do.
	proven pairs

	last        sight
	roseAt      map[string]time.Time
	activatedAt time.Time
}

// match takes the sights in their order.
func (m *matcher) match(now sight) pairs {
	m.notice(now)
	maps.DeleteFunc(m.proven, func(top, surface string) bool {
		return !slices.ContainsFunc(now.tops, func(t atspi.TopLevel) bool { return t.Ref == top }) || depthOf(surface, now.Surfaces) < 0
	})
	if active, ok := now.active(); ok && m.proven[active.Ref] == "" {
		// A window that has the keyboard is in sight.
		candidates := slices.DeleteFunc(candidatesFor(active, now.Surfaces, m.proven), func(s atspi.Surface) bool { return s.Hidden })
		if len(candidates) == 1 || len(candidates) > 1 && m.isInFront(candidates) {
			m.proven[active.Ref] = candidates[0].Ref
		}
	}

	// What is left is paired by size alone, and so only for now: an app may tell of a window that the shell has yet to show.
	paired, claims := maps.Clone(m.proven), map[string][]string{}
	for _, top := range now.tops {
		if candidates := candidatesFor(top, now.Surfaces, m.proven); m.proven[top.Ref] == "" && len(candidates) == 1 {
			claims[candidates[0].Ref] = append(claims[candidates[0].Ref], top.Ref)
		}
	}
	for surface, tops := range claims {
		if len(tops) == 1 {
			paired[tops[0]] = surface
		}
	}
	return paired
}

// candidatesFor returns the surfaces that could be a top level's, and are no other's. One without a size could be anyone's.
func candidatesFor(top atspi.TopLevel, surfaces []atspi.Surface, taken pairs) []atspi.Surface {
	others := slices.Collect(maps.Values(taken))
	return slices.DeleteFunc(slices.Clone(surfaces), func(s atspi.Surface) bool {
		_, fits := fit(top, s.Bounds)
		return !fits && !s.Bounds.Empty() || slices.Contains(others, s.Ref)
	})
}

// isInFront reports whether the active window must be the first of several surfaces. It need not be, since another may be always on top.
// It is if that came forward as the window got the keyboard, or if all are maximised on one monitor, where none can be always on top.
func (m *matcher) isInFront(surfaces []atspi.Surface) bool {
	front := surfaces[0]
	if rose, ok := m.roseAt[front.Ref]; ok && rose.Sub(m.activatedAt).Abs() <= atOnce {
		return true
	}
	return isMaximised(front.Bounds, m.monitors) && !slices.ContainsFunc(surfaces, func(s atspi.Surface) bool { return s.Bounds != front.Bounds })
}

// notice notes when the keyboard moves, and when a surface comes into sight or overtakes another.
func (m *matcher) notice(now sight) {
	last, roseAt := m.last, map[string]time.Time{}
	if m.last = now; last.at.IsZero() {
		return
	}
	was, _ := last.active()
	if is, _ := now.active(); is.Ref != was.Ref {
		m.activatedAt = now.at
	}
	for depth, s := range now.Surfaces {
		before := depthOf(s.Ref, last.Surfaces)
		wasInFront := func(other atspi.Surface) bool {
			return !other.Hidden && depthOf(other.Ref, last.Surfaces[:before]) >= 0
		}
		if before < 0 || last.Surfaces[before].Hidden || slices.ContainsFunc(now.Surfaces[depth+1:], wasInFront) {
			roseAt[s.Ref] = now.at
		} else if at, ok := m.roseAt[s.Ref]; ok {
			roseAt[s.Ref] = at
		}
	}
	m.roseAt = roseAt
}

// depthOf is -1 for a surface that is not among others.
func depthOf(ref string, among []atspi.Surface) int {
	return slices.IndexFunc(among, func(s atspi.Surface) bool { return s.Ref == ref })
}
