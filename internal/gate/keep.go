package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/policy"
)

// A Keepsake is text that was read from the screen.
type Keepsake struct{ Name, Text string }

func (g *Gate) read(ctx context.Context, t *attempt) error {
	const mostKept = 50
	if t.at.Element == nil {
		return fault.New(fault.Unsupported, "read needs a mark or a name, not a point")
	}
	if err := policy.ForbidElement(t.before, t.at.Element); err != nil {
		return err
	}
	text, err := g.Workspace.Desktop.Read(ctx, t.at.Element.Element, t.Action.Text)
	if err != nil {
		return err
	}
	g.Kept = slices.DeleteFunc(g.Kept, func(k Keepsake) bool { return k.Name == t.Action.As })
	if len(g.Kept) == mostKept {
		return fault.New(fault.Unsupported, "%d names are kept already; use one again", mostKept)
	}
	g.Kept = append(g.Kept, Keepsake{t.Action.As, text})
	t.Seen = append(t.Seen, fmt.Sprintf("kept %d line(s)", strings.Count(text, "\n")+1))
	return g.Trace.Write("read", map[string]string{"as": t.Action.As, "text": text})
}

// KeptAs returns the text that was kept under a name.
func (g *Gate) KeptAs(name string) string {
	if i := slices.IndexFunc(g.Kept, func(k Keepsake) bool { return k.Name == name }); i >= 0 {
		return g.Kept[i].Text
	}
	return ""
}

// WithKept replaces each ${name} that read has kept.
func (g *Gate) WithKept(text string) string {
	return strings.NewReplacer(g.keptPairs()...).Replace(text)
}

func (g *Gate) keptPairs() (pairs []string) {
	for _, k := range g.Kept {
		pairs = append(pairs, "${"+k.Name+"}", k.Text)
	}
	return pairs
}

// fillIn replaces each {{SECRET}}, and in a model's text what read has kept. What it puts in is not looked at again.
func (g *Gate) fillIn(t *attempt, text string) string {
	if t.order.Exact != nil {
		return g.Veil.Fill(text)
	}
	return g.Veil.Fill(text, g.keptPairs()...)
}
