package planner

import (
	"context"
	"image"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/planner/internal/reply"
	"github.com/runtask/runtask/internal/prompts"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/providers"
)

const (
	// smallSide is, in the picture's pixels, about as far as a model's points stray.
	smallSide = 16
	// mostCloserLooks bounds the further calls for one plan.
	mostCloserLooks = 3
)

// sharpen has the model point again, in an enlarged picture, at each small thing that a plan clicks by its coordinates.
func (p *Planner) sharpen(ctx context.Context, f *som.Frame, seen sight, plan *Plan) (err error) {
	looks := 0
	for i := range plan.Actions {
		a := &plan.Actions[i]
		if isClick := a.Verb == action.Click || a.Verb == action.DoubleClick || a.Verb == action.RightClick; isClick && looks < mostCloserLooks && seen.isSmall(f, a.Target) {
			looks++
			if a.Target, err = p.lookCloser(ctx, f, a.Target, excerpt.Quote(plan.Note, 400)); err != nil {
				return err
			}
		}
	}
	return nil
}

// isSmall reports whether a target is a point at or beside a figure that the picture showed too small to be hit surely.
func (s sight) isSmall(f *som.Frame, t action.Target) bool {
	if t.Point == nil || s.Zoomed || f.Pixels == nil {
		return false
	}
	at := image.Pt(t.Point.X, t.Point.Y)
	if slices.ContainsFunc(f.Elements, func(e som.Element) bool { return e.Control && (e.ActsAsOne() || e.TakesText()) && at.In(e.Bounds) }) {
		return false
	}
	side := smallSide * s.Picture.Area.Dx() / s.Picture.Size.X
	figure := figureAt(f.Pixels, at, side)
	return !figure.Empty() && max(figure.Dx(), figure.Dy()) <= side
}

// lookCloser keeps the first point if the model gives no other.
func (p *Planner) lookCloser(ctx context.Context, f *som.Frame, first action.Target, purpose string) (action.Target, error) {
	const across, down = 100, 75
	patch := image.Rect(-across, -down, across, down).Add(image.Pt(first.Point.X, first.Point.Y))
	seen, err := p.show(f, som.View{Zoom: patch, Bare: true})
	if err != nil {
		return first, err
	}
	prompt, err := prompts.Render("closer", struct {
		Purpose string
		sight
	}{purpose, seen})
	if err != nil {
		return first, err
	}
	var second action.Target
	err = p.ask(ctx, providers.Request{Prompt: prompt, Image: seen.Picture.Data, Schema: placeSchema()}, func(r providers.Reply) error {
		place, err := reply.ReadPlace(r)
		if err == nil && place.Point != nil {
			second, err = seen.point(*place.Point)
		}
		return err
	})
	if err == nil && second.IsZero() || fault.CodeOf(err) == fault.BadReply {
		return first, nil
	}
	return second, err
}
