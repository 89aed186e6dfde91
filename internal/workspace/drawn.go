package workspace

import (
	"cmp"
	"context"
	"image"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// withDrawn is a desktop that also answers for the elements which were found in its picture, and of which their app knows nothing.
type withDrawn struct{ platform.Desktop }

func isDrawn(e platform.Element) bool { return e.State.Has(platform.Drawn) }

func (d withDrawn) Read(ctx context.Context, e platform.Element, cells string) (string, error) {
	switch {
	case !isDrawn(e):
		return d.Desktop.Read(ctx, e, cells)
	case e.Role == platform.RoleTextbox:
		return e.Value, nil
	}
	return cmp.Or(e.Value, e.Name), nil
}

func (d withDrawn) SetValue(ctx context.Context, e platform.Element, value string) error {
	if isDrawn(e) {
		return fault.New(fault.Unsupported, "a control that is known from the picture alone cannot be set directly")
	}
	return d.Desktop.SetValue(ctx, e, value)
}

func (d withDrawn) Cover(ctx context.Context, e platform.Element, at image.Point) (cover platform.Element, covered bool) {
	if isDrawn(e) {
		return cover, false
	}
	return d.Desktop.Cover(ctx, e, at)
}

func (d withDrawn) Options(ctx context.Context, e platform.Element) ([]platform.Element, error) {
	if isDrawn(e) {
		return nil, nil
	}
	return d.Desktop.Options(ctx, e)
}

func (d withDrawn) Shortcuts(ctx context.Context, e platform.Element) []platform.Chord {
	if isDrawn(e) {
		return nil
	}
	return d.Desktop.Shortcuts(ctx, e)
}
