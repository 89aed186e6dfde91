//go:build linux && full

package wayland_test

import (
	"testing"

	"github.com/runtask/runtask/internal/conform"
	"github.com/runtask/runtask/internal/desktest"
)

func TestSwayConforms(t *testing.T) {
	mousepad := []string{"mousepad", "--disable-server"}
	for name, c := range map[string]struct {
		editor, config []string
	}{
		"plain":    {mousepad, nil},
		"scale 2":  {mousepad, []string{"output * mode 2560x1600 scale 2"}},
		"Qt":       {[]string{"env", "QT_QPA_PLATFORM=wayland", "featherpad", "--standalone"}, nil},
		"XWayland": {append([]string{"env", "GDK_BACKEND=x11"}, mousepad...), []string{"xwayland force"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			desktest.Conform(t, desktest.StartSway(t, 1, c.config...).Open(t, ""), conform.Subject{Editor: c.editor})
		})
	}
}
