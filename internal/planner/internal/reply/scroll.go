package reply

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	maxNotches     = 30
	pixelsPerNotch = 100
)

// scroll returns a direction and notches. A direction in words beats a sign.
func (f *fields) scroll() (string, int) {
	signed, notches := f.scrollDistance()
	inVerb := strings.TrimPrefix(fold(writtenVerb(f.object)), "scroll")
	if !isDirection(inVerb) {
		inVerb = ""
	}
	direction := cmp.Or(fold(f.string("direction", "scroll_direction")), inVerb, signed)
	if !isDirection(direction) {
		f.fail(`scroll needs a "direction": up, down, left or right`)
	}
	if notches == 0 {
		return direction, 0
	}
	return direction, int(min(max(math.Round(notches), 1), maxNotches))
}

// scrollDistance returns the notches, and the direction if a sign gives one.
func (f *fields) scrollDistance() (string, float64) {
	amount := f.number("amount", "scroll_amount", "notches")
	if amount > 0 {
		return "", amount
	}
	// Qwen and PyAutoGUI turn the wheel, so up is positive. They count notches
	// or pixels as the platform does, and only the size tells which.
	if turn := cmp.Or(amount, f.number("pixels", "clicks")); turn != 0 {
		notches := math.Abs(turn)
		if notches > maxNotches {
			notches /= pixelsPerNotch
		}
		return bySign(turn, "down", "up"), notches
	}
	// OpenAI and browsers move the view, in pixels, so down is positive.
	dx, dy := f.number("scroll_x", "delta_x", "dx"), f.number("scroll_y", "delta_y", "dy")
	if math.Abs(dx) > math.Abs(dy) {
		return bySign(dx, "left", "right"), math.Abs(dx) / pixelsPerNotch
	}
	return bySign(dy, "up", "down"), math.Abs(dy) / pixelsPerNotch
}

func bySign(n float64, negative, positive string) string {
	switch {
	case n < 0:
		return negative
	case n > 0:
		return positive
	}
	return ""
}

func isDirection(name string) bool {
	return slices.Contains([]string{"up", "down", "left", "right"}, name)
}
