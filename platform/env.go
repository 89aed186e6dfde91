package platform

import (
	"slices"
	"strings"
)

// An Env is an environment as a value, in the form of [os.Environ], so that
// one process can drive several desktops.
type Env []string

// Get returns the value of a variable, or "".
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// With returns a copy in which each "NAME=value" is set, and each bare "NAME" is removed.
func (e Env) With(changes ...string) Env {
	changed := slices.Clone(e)
	for _, change := range changes {
		name, _, set := strings.Cut(change, "=")
		changed = slices.DeleteFunc(changed, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
		if set {
			changed = append(changed, change)
		}
	}
	return changed
}
