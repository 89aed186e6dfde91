//go:build windows

package uia

import (
	"context"
	"math"
	"runtime"
	"strconv"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/controls"
)

const maxOptions = 5000

// SetValue implements [platform.Accessibility]. It never presses or ticks anything, since the policy does not judge a value.
func (c *Client) SetValue(ctx context.Context, e platform.Element, value string) error {
	if control, ok := controls.Of(e); ok {
		return control.SetValue(value)
	}
	return c.change(ctx, e, "be set", func(_ *session, found element) bool {
		switch role := found.role(); {
		case found.isOnPage() && role != platform.RoleSlider:
			return false // a page's scripts want keys
		case found.has(abi.Number):
			return found.setNumber(value)
		case found.state(role).Has(platform.Editable) && !strings.Contains(value, "\x00"):
			pattern := found.pattern(abi.ValuePattern)
			defer pattern.Release()
			return pattern.SetText(abi.SetText, value) == nil
		}
		return false
	})
}

func (e element) setNumber(value string) bool {
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	// Only on amd64 does Go also put an argument where a float is looked for.
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) || runtime.GOARCH != "amd64" {
		return false
	}
	pattern := e.pattern(abi.RangePattern)
	defer pattern.Release()
	return pattern.Call(abi.SetNumber, uintptr(math.Float64bits(number))) == nil
}

// An option is an item of a list or of a dropdown.
type option struct{ isOfDropdown bool }

// Choose implements [platform.Accessibility]. It takes only what Options has just listed, which the gate judges as it would a click.
// A choice that does not show is followed by a click, so an item is invoked only in a dropdown, where twice is the same as once.
func (c *Client) Choose(ctx context.Context, chosen platform.Element) error {
	if control, ok := controls.Of(chosen); ok {
		return control.Choose(chosen.Name)
	}
	return c.change(ctx, chosen, "be chosen", func(s *session, found element) bool {
		switch offer, isOffered := s.offered[chosen.Ref]; {
		case !isOffered || found.name() != chosen.Name: // a list may give one element to another row
			return false
		case found.has(abi.IsSelected):
			return found.perform(abi.ItemPattern, abi.Select)
		case found.has(abi.ToggleState):
			return found.number(abi.ToggleState) == abi.ToggledOn || found.perform(abi.TogglePattern, abi.Toggle)
		default:
			return offer.isOfDropdown && found.perform(abi.InvokePattern, abi.Invoke)
		}
	})
}

func (e element) perform(p abi.Pattern, method abi.Slot) bool {
	pattern := e.pattern(p)
	defer pattern.Release()
	return pattern.Call(method) == nil
}

func (c *Client) change(ctx context.Context, e platform.Element, what string, attempt func(*session, element) bool) error {
	done, err := ask(ctx, c, e, deadline, func(s *session, found element) (bool, error) { return attempt(s, found), nil })
	if err == nil && !done {
		return fault.New(fault.Unsupported, "%s %q cannot %s directly", e.Role, e.Name, what)
	}
	return err
}

// Options implements [platform.Accessibility]. Most dropdowns and menus have none while they are closed.
func (c *Client) Options(ctx context.Context, e platform.Element) ([]platform.Element, error) {
	if control, ok := controls.Of(e); ok {
		return control.Options(), nil
	}
	return ask(ctx, c, e, 2*deadline, func(s *session, found element) ([]platform.Element, error) {
		if control, ok := controls.OfList(found.handle()); ok {
			return control.Options(), nil
		}
		s.offered = map[string]option{}
		options := s.optionsUnder(found, option{found.role() == platform.RoleCombobox}, 0)
		if s.isLate() || len(options) > maxOptions { // some would pass for all
			return nil, nil
		}
		for i := range options {
			options[i].Window = e.Window
		}
		return options, nil
	})
}

func (s *session) optionsUnder(e element, offer option, depth int) (options []platform.Element) {
	const deepest = 6
	for _, child := range s.children(e, s.everything) {
		switch described := brief(child); described.Role {
		case platform.RoleItem, platform.RoleCell:
			if s.offered[described.Ref] = offer; !child.has(abi.IsSelected) && described.State.Has(platform.Checked) {
				described.State |= platform.Selected
			}
			fallthrough
		case platform.RoleMenuItem:
			options = append(options, described)
			s.remember(described.Ref, child)
		default:
			if depth < deepest && !s.isLate() && !child.isLeaf(described.Role) {
				options = append(options, s.optionsUnder(child, offer, depth+1)...)
			}
			child.Release()
		}
	}
	return options
}
