package ax

import (
	"context"
	"math"
	"strconv"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// Limits of one call of Options.
const (
	maxOptions      = 5000
	deepestOption   = 6
	optionsDeadline = 2 * walkDeadline
)

// SetValue implements [platform.Accessibility].
func (c *Client) SetValue(ctx context.Context, e platform.Element, value string) error {
	return c.change(ctx, e, "be set", func(found element) bool {
		if e.Role != platform.RoleSlider && found.upToPage() != nil || !found.isSettable("AXValue") { // a page's scripts want keys
			return false
		}
		switch e.Role {
		case platform.RoleSlider, platform.RoleSpinner:
			number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
			return err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) && found.set("AXValue", found.q.Number(number))
		case platform.RoleTextbox, platform.RoleCombobox, platform.RolePassword:
			isPathForName := e.ID == "saveAsNameTextField" && strings.Contains(value, "/") // a Save panel would make one name of it, with colons
			return e.State.Has(platform.Editable) && !isPathForName && found.set("AXValue", found.q.String(value))
		}
		return false
	})
}

// Choose implements [platform.Accessibility].
func (c *Client) Choose(ctx context.Context, option platform.Element) error {
	return c.change(ctx, option, "be chosen", func(found element) bool {
		if option.Role == platform.RoleMenuItem {
			return found.perform("AXPress")
		}
		return found.isSettable("AXSelected") && found.set("AXSelected", found.q.Bool(true))
	})
}

// change makes one attempt. A call that timed out may still be carried out, so it is never reported as not done.
func (c *Client) change(ctx context.Context, e platform.Element, what string, attempt func(element) bool) error {
	q := c.query(ctx)
	defer q.Close()
	found, err := c.find(q, e)
	switch {
	case err != nil || attempt(found):
		return err
	case q.isOver():
		return q.err()
	}
	return fault.New(fault.Unsupported, "%s %q cannot %s directly", e.Role, e.Name, what)
}

// Options implements [platform.Accessibility]. A pop-up button has none while it is closed.
func (c *Client) Options(ctx context.Context, e platform.Element) ([]platform.Element, error) {
	limited, cancel := context.WithTimeout(ctx, optionsDeadline)
	defer cancel()
	q := c.query(limited)
	defer q.Close()
	found, err := c.find(q, e)
	if fault.CodeOf(err) == fault.StaleSnapshot {
		return nil, err
	}
	options := c.optionsUnder(found.facts(), 0)
	if q.isOver() { // a part would pass for all
		return nil, ctx.Err()
	}
	return options, nil
}

func (c *Client) optionsUnder(f facts, depth int) (options []platform.Element) {
	attribute := f.contents()
	count := f.count(attribute)
	if f.isLeaf() || count == 0 || count > maxOptions || depth > deepestOption {
		return nil
	}
	for _, child := range f.list(attribute, count) {
		about := child.facts()
		option := platform.Element{Parent: -1, Role: about.portable, Name: about.ownName(), State: about.state()}
		switch {
		case about.isNoise():
			continue
		case option.Role == platform.RoleMenuItem:
		case option.Role == platform.RoleRow || f.portable == platform.RoleList:
			firstCell, _, _ := strings.Cut(strings.TrimLeft(new(reader).read(about, 1), "\t"), "\t")
			option.Role, option.Name = platform.RoleItem, firstCell
		default:
			options = append(options, c.optionsUnder(about, depth+1)...)
			continue
		}
		option.Ref = c.refs.name(child)
		options = append(options, option)
	}
	return options
}
