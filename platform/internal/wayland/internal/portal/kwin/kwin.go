// Package kwin lists and activates the windows of KDE Plasma 6, through a script that KWin runs for any program that asks.
package kwin

import (
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/atspi"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/surface"
)

// Program begins the name of KWin's program, and that of the wrapper which opens its socket.
const Program = "kwin_wayland"

// Config says which KWin it is.
type Config struct {
	// SessionBus is an address.
	SessionBus string
	// Dir is a private folder, for the script.
	Dir  string
	Bus  *atspi.Client
	Seat platform.Seat
}

// A Shell is one KWin.
type Shell struct{ config Config }

// New asks nothing yet.
func New(config Config) *Shell { return &Shell{config} }

// A window is as the script sends it.
type window struct {
	ID, Owner, Title, App string
	PID                   int
	Bounds, Outer         [4]int

	Active, Modal, Hidden, Popup, Tooltip, Special bool
}

func (w window) portable() platform.Window {
	box := func(edges [4]int) image.Rectangle { return image.Rect(edges[0], edges[1], edges[2], edges[3]) }
	p := platform.Window{
		ID: surface.ID(w.ID), Title: w.Title, App: w.App, PID: max(0, w.PID), Bounds: box(w.Bounds), Outer: box(w.Outer),
		Active: w.Active, Modal: w.Modal, Hidden: w.Hidden,
	}
	switch {
	case w.Tooltip:
		p.Kind = platform.Tooltip
	case w.Special || p.PID == 0: // KWin's own have no process
		p.Kind = platform.Shell
	case w.Popup:
		p.Kind = platform.Popup
	case w.Owner != "":
		p.Owner = surface.ID(w.Owner)
	}
	return p
}

// Windows implements [platform.Screen], but for Program.
func (s *Shell) Windows(ctx context.Context) (windows []platform.Window, err error) {
	listed, err := s.ask(ctx, "")
	for _, w := range listed {
		windows = append(windows, w.portable())
	}
	if i := slices.IndexFunc(listed, isActive); i >= 0 {
		surface.FindMenus(ctx, s.config.Bus, s.config.Seat, windows[i], windows[:i])
	}
	return windows, err
}

func isActive(w window) bool { return w.Active }

// Focused returns the window that takes keys, or the zero Window. Another app's menu takes them from the active window.
func (s *Shell) Focused(ctx context.Context) (platform.Window, error) {
	listed, err := s.ask(ctx, "")
	for _, w := range listed {
		if p := w.portable(); p.Active || p.Kind == platform.Popup && !p.Hidden {
			return p, nil
		}
	}
	return platform.Window{}, err
}

// Activate implements [platform.Screen]. KWin moves the keyboard before the script goes on.
func (s *Shell) Activate(ctx context.Context, w platform.Window) error {
	isMeant := func(other window) bool { return surface.ID(other.ID) == w.ID }
	listed, err := s.ask(ctx, "")
	if i := slices.IndexFunc(listed, isMeant); i >= 0 && !listed[i].Active {
		listed, err = s.ask(ctx, listed[i].ID)
	}
	switch i := slices.IndexFunc(listed, isMeant); {
	case err != nil:
		return err
	case i < 0:
		return fault.New(fault.WindowGone, "window %q is gone", w.Title)
	case !listed[i].Active:
		return fault.New(fault.FocusFailed, "window %q did not take the keyboard", w.Title)
	}
	return nil
}
