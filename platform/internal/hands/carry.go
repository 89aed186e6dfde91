package hands

import (
	"context"
	"image"
	"slices"
	"time"
)

// A drag moves as a hand does, since apps begin one only after they have seen it move.
const (
	dragStrides = 12
	dragStride  = 12 * time.Millisecond
	// pixelsPerStride gives a route's short legs fewer strides, or a curve would take many seconds.
	pixelsPerStride = 8
)

// Carry moves the pointer along a drag, and then waits, since the drop target must accept before the button is let go.
func Carry(ctx context.Context, from image.Point, via []image.Point, to image.Point, move func(image.Point) error) error {
	for _, next := range slices.Concat(via, []image.Point{to}) {
		leg, strides := next.Sub(from), dragStrides
		if len(via) > 0 {
			strides = min(strides, 1+max(leg.X, -leg.X, leg.Y, -leg.Y)/pixelsPerStride)
		}
		for stride := 1; stride <= strides; stride++ {
			_ = Pause(ctx, dragStride) // the move sees a cancellation
			if err := move(from.Add(leg.Mul(stride).Div(strides))); err != nil {
				return err
			}
		}
		_ = Pause(ctx, 2*dragStride) // an app that takes one move for each frame would cut the corner
		from = next
	}
	return Pause(ctx, 2*dragStride)
}

// CheckRoute refuses a drag that would leave the screen.
func CheckRoute(via []image.Point, to image.Point, screen image.Rectangle) error {
	for _, p := range via {
		if err := CheckOnScreen(p, screen); err != nil {
			return err
		}
	}
	return CheckOnScreen(to, screen)
}
