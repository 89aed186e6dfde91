package atspi

import (
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

const maxOptions = 5000

// SetValue implements [platform.Accessibility].
func (c *Client) SetValue(ctx context.Context, e platform.Element, value string) error {
	return c.change(ctx, e, "be set", func(ctx context.Context, n node) bool {
		switch offered := n.interfaces(ctx); {
		case n.app.toolkit == browser && e.Role != platform.RoleSlider:
			return false // a page's scripts want keys
		case offered.has("Value"):
			number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
			return err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) && n.invoke(ctx, "org.freedesktop.DBus.Properties.Set",
				[]any{"org.a11y.atspi.Value", "CurrentValue", dbus.MakeVariant(number)}) == nil
		case offered.has("EditableText") && e.State.Has(platform.Editable):
			return call[bool](ctx, n, "EditableText.SetTextContents", value)
		}
		return false
	})
}

// Choose implements [platform.Accessibility].
func (c *Client) Choose(ctx context.Context, option platform.Element) error {
	return c.change(ctx, option, "be chosen", func(ctx context.Context, n node) bool {
		list, index := n.parent(ctx), n.indexInParent(ctx)
		if box := list.parent(ctx); box.role(ctx) == roleComboBox && box.interfaces(ctx).has("Selection") {
			list = box // GTK 3's menu would only highlight it
		}
		if n.app.toolkit == browser {
			return call[bool](ctx, n, "Action.DoAction", int32(0))
		}
		if list.interfaces(ctx).has("Selection") && call[bool](ctx, list, "Selection.SelectChild", index) {
			return true
		}
		return list.interfaces(ctx).has("Table") &&
			call[bool](ctx, list, "Table.AddRowSelection", call[int32](ctx, list, "Table.GetRowAtIndex", index))
	})
}

// change makes one attempt. A call that timed out may still be carried out, so it is never reported as not done.
func (c *Client) change(ctx context.Context, e platform.Element, what string, attempt func(context.Context, node) bool) error {
	n, err := c.nodeOf(e)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	switch done := attempt(limited, n); {
	case done:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		return fault.New(fault.AppHung, "the app did not answer within %s", deadline)
	}
	return fault.New(fault.Unsupported, "%s %q cannot %s directly", e.Role, e.Name, what)
}

// Options implements [platform.Accessibility].
func (c *Client) Options(ctx context.Context, e platform.Element) ([]platform.Element, error) {
	n, err := c.nodeOf(e)
	if err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, 2*deadline)
	defer cancel()
	if options := optionsUnder(limited, n, 0); limited.Err() == nil { // a part of the list would pass for the whole
		return options, nil
	}
	return nil, ctx.Err()
}

func optionsUnder(ctx context.Context, n node, depth int) []platform.Element {
	const deepest = 6
	if count := n.childCount(ctx); count <= 0 || count > maxOptions || depth > deepest {
		return nil
	}
	return slices.Concat(gather(n.children(ctx), func(child node) []platform.Element {
		switch role := child.role(ctx).portable(); role {
		case platform.RoleMenuItem, platform.RoleItem, platform.RoleCell:
			name := cleanName(child.name(ctx), n.app.toolkit)
			if name == "" {
				name = new(reader).read(ctx, child, 0)
			}
			return []platform.Element{{Ref: child.ref(), Parent: -1, Role: role, Name: name, State: child.states(ctx).portable()}}
		}
		return optionsUnder(ctx, child, depth+1)
	})...)
}
