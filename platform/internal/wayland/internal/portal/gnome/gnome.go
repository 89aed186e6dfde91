// Package gnome lists and activates the windows of GNOME Shell, which has no interface for either.
//
// The shell's own accessibility tree has the place and the order of every surface, but not whose it is. The apps' trees have
// titles, sizes and who has the keyboard, but no places. A [Shell] joins the two, and a surface that it cannot account for is off limits.
package gnome

import (
	"context"
	"encoding/json"
	"image"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/surface"
)

const (
	// Program is the name of the shell's program.
	Program = "gnome-shell"
	// pairsNote passes what is proven on to the next process.
	pairsNote = "gnome-windows"
)

// Config says which shell it is.
type Config struct {
	PID int
	Env platform.Env
	Bus *atspi.Client
	// Seat keeps notes, for no longer than the shell runs.
	Seat platform.Seat
	// Monitors is in the apps' pixels, each of which is Scale of the shell's wide.
	Monitors []image.Rectangle
	Scale    int
	// Cycle holds Alt, and taps Escape so many times.
	Cycle func(ctx context.Context, times int) error
}

// A Shell is one GNOME Shell.
type Shell struct {
	config Config

	mu      sync.Mutex // held throughout a survey
	matcher matcher
	// focused is the window that had the keyboard at the last survey, and focusedTop is set unless that is a menu without one.
	focused    platform.Window
	focusedTop atspi.TopLevel
}

// New asks nothing yet.
func New(config Config) *Shell {
	proven := pairs{}
	if note, _ := config.Seat.Note(pairsNote); json.Unmarshal(note, &proven) != nil || proven == nil {
		proven = pairs{}
	}
	return &Shell{config: config, matcher: matcher{monitors: config.Monitors, proven: proven}}
}

// Windows implements [platform.Screen], but for Program. A window whose surface is not known counts as hidden, until it is activated.
func (s *Shell) Windows(ctx context.Context) ([]platform.Window, error) {
	windows, _, err := s.survey(ctx)
	return windows, err
}

// Focused returns the window that takes keys, or the zero Window if that is unknown.
func (s *Shell) Focused(ctx context.Context) (platform.Window, error) {
	s.mu.Lock()
	w, top := s.focused, s.focusedTop
	s.mu.Unlock()
	if top.Ref != "" && s.config.Bus.IsActive(ctx, top) {
		return w, nil
	}
	_, _, err := s.survey(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.focused, err
}

func (s *Shell) survey(ctx context.Context) ([]platform.Window, sight, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.focused, s.focusedTop = platform.Window{}, atspi.TopLevel{}
	now, hung, err := s.look(ctx)
	if err != nil {
		return nil, now, err
	}
	known := maps.Clone(s.matcher.proven)
	paired := s.matcher.match(now)
	if !maps.Equal(known, s.matcher.proven) {
		note, _ := json.Marshal(s.matcher.proven)
		_ = s.config.Seat.SetNote(pairsNote, note) // without it, the next process proves them again
	}
	windows := arrange(now, paired, s.config.PID)
	s.findMenus(ctx, windows, now)
	if i := slices.IndexFunc(windows, isActive); i >= 0 && !slices.Contains(hung, windows[i].PID) {
		s.focused = windows[i]
		s.focusedTop, _ = now.active()
	}
	return windows, now, ctx.Err()
}

// findMenus asks the window that has the keyboard or, if none has, the foremost: in GTK 3 a window gives the keyboard to its menu.
func (s *Shell) findMenus(ctx context.Context, windows []platform.Window, now sight) {
	active, isAnyActive := now.active()
	owner := slices.IndexFunc(windows, func(w platform.Window) bool {
		return w.Kind == platform.Normal && w.PID != 0 && !w.Hidden && (!isAnyActive || w.PID == active.PID)
	})
	if owner < 0 {
		return
	}
	before := slices.Clone(windows[:owner])
	takesKeys := !isAnyActive && now.IsPlain || active.Kind == platform.Popup && !slices.ContainsFunc(windows, isActive)
	surface.FindMenus(ctx, s.config.Bus, s.config.Seat, windows[owner], windows[:owner])
	for i, w := range slices.Backward(before) {
		if isMenu := windows[i] != w; isMenu && takesKeys {
			windows[i].Active = true
			return
		}
	}
}

// look asks the apps first, so that each window that they tell of has its surface.
func (s *Shell) look(ctx context.Context) (now sight, hung []int, err error) {
	bus, isRead := s.config.Bus, false
	if now.tops, hung, err = bus.TopLevels(ctx, s.config.PID); err == nil {
		now.Stage, isRead = bus.Stage(ctx, s.config.PID)
	}
	switch {
	case ctx.Err() != nil:
		return now, nil, ctx.Err()
	case !isRead:
		return now, nil, fault.New(fault.Desktop, "GNOME Shell does not say where its windows are, so no click could be checked").
			WithHint("it does so on the accessibility bus: install at-spi2-core, unset NO_AT_BRIDGE, and log in again; or add --headless")
	case !now.ShowsWindows:
		return now, nil, fault.New(fault.FocusFailed, "the Activities overview hides the windows").WithHint("leave it with Esc")
	}
	for i, top := range now.tops {
		now.tops[i].Active = top.Active && bus.IsActive(ctx, top) // else the stage is of a later moment
	}
	_, isAnyActive := now.active()
	for _, top := range s.matcher.last.tops {
		if slices.Contains(hung, top.PID) {
			top.Active = top.Active && !isAnyActive
			now.tops = append(now.tops, top)
		}
	}
	for _, surfaces := range [][]atspi.Surface{now.Surfaces, now.Chrome} {
		for i, each := range surfaces {
			surfaces[i].Bounds = surface.Shrink(each.Bounds, s.config.Scale)
		}
	}
	now.at = time.Now()
	return now, hung, nil
}

func isActive(w platform.Window) bool { return w.Active }
