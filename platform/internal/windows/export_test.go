//go:build windows && full

package windows

// Demote makes the desktop take itself for a program that is trusted less than any other.
func (d *Desktop) Demote() { d.device.integrity = 0 }
