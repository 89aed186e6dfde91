//go:build linux

package portal

import (
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/seat"
)

// WithoutCompositor returns a desktop that can only be held and captured, and a function that closes it.
func WithoutCompositor(env platform.Env, dir string) (_ *Desktop, closeIt func(), err error) {
	d := &Desktop{consent: newConsent(env, 1)}
	d.Seat, err = seat.Open(dir, d.consent)
	return d, d.consent.close, err
}
