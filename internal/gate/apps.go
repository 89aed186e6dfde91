package gate

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/policy"
)

func (g *Gate) visit(ctx context.Context, t *attempt) error {
	w, err := g.Workspace.Find(ctx, t.Action.Window)
	if err == nil {
		err = g.approveApp(ctx, t, w)
	}
	if err != nil {
		return err
	}
	return g.send(ctx, t, nil, func() error { return g.Workspace.Visit(ctx, w) })
}

// launch takes a name only. A command line is the user's to give, through the workspace.
func (g *Gate) launch(ctx context.Context, t *attempt) error {
	app, document := t.Action.App, t.Action.Text
	args, err := g.Workspace.Desktop.FindApp(app, document)
	for _, word := range append([]string{app}, args...) { // a wrapper such as flatpak names the app further on
		if kind := policy.KindOf(filepath.Base(word)); kind != "" && word != document {
			return policy.Never("%s is %s, and is never launched", excerpt.Quote(app, 80), kind)
		}
	}
	if err = cmp.Or(err, policy.ForbidAddress(document)); err != nil {
		return err
	}
	err = g.send(ctx, t, nil, func() error {
		output, err := g.Trace.CreateOutput()
		if err != nil {
			return err
		}
		defer output.Close()
		return g.Workspace.Launch(ctx, args, output)
	})
	if err != nil {
		return err
	}
	return g.approveApp(ctx, t, t.after.Window) // an instance that was running may have answered
}
