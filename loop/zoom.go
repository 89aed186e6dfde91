package loop

import (
	"image"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/gate"
)

// zoomAfter enlarges the next picture where the model has asked for that, or has clicked a bare point in vain.
// A miss in an enlarged picture is followed by the whole one, since the right place is then elsewhere.
func (r *run) zoomAfter(order gate.Order, outcome gate.Outcome) {
	isClick := order.Verb == action.Click || order.Verb == action.DoubleClick || order.Verb == action.RightClick
	hasMissed := isClick && order.Target.Point != nil && outcome.Element == nil && outcome.Effect == action.Unchanged
	switch {
	case outcome.Error == nil && (order.Verb == action.Zoom || hasMissed && !r.wasZoomed):
		r.zoom = zoomAround(*outcome.Point, order.Planned.Pixels.Rect)
	case outcome.Effect == action.Changed: // the click may only have given the keyboard to a field
		r.zoom = image.Rectangle{}
	}
}

// zoomAround returns a patch around a point, moved to lie within the picture where it can.
func zoomAround(p action.Point, within image.Rectangle) image.Rectangle {
	const width, height = 420, 264
	left := max(within.Min.X, min(p.X-width/2, within.Max.X-width))
	top := max(within.Min.Y, min(p.Y-height/2, within.Max.Y-height))
	return image.Rect(left, top, left+width, top+height)
}
