package gate

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/platform"
)

func (g *Gate) visit(ctx context.Context, t *attempt) error {
	w, err := g.Workspace.Find(ctx, t.Action.Window)
	if err == nil {
		err = g.approveApp(ctx, t, w)
	}
	if err != nil {
		return err
	}
	return g.send(ctx, t, nil, func() error {
		if t.Action.Origin == action.User {
			return g.Workspace.Enter(ctx, w)
		}
		return g.Workspace.Visit(ctx, w)
	})
}

// launch takes a name only, unless it is the user who gives a command line.
func (g *Gate) launch(ctx context.Context, t *attempt) error {
	if t.Action.Origin == action.User {
		return g.launchLine(ctx, t)
	}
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
	if err := g.send(ctx, t, nil, func() error { return g.Workspace.Launch(ctx, args) }); err != nil {
		return err
	}
	return g.approveApp(ctx, t, t.after.Window) // an instance that was running may have answered
}

func (g *Gate) launchLine(ctx context.Context, t *attempt) error {
	words, err := notation.SplitCommand(t.Action.App)
	if err != nil {
		return err
	}
	if t.Action.Text != "" {
		words = append(words, t.Action.Text)
	}
	return g.send(ctx, t, nil, func() error {
		return g.Workspace.Start(ctx, platform.Command{Args: g.Veil.FillAll(words), Env: g.Workspace.Env, Dir: g.Workspace.Dir})
	})
}
