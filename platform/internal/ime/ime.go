// Package ime keeps an input method, such as Pinyin, from rewriting what is typed.
package ime

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"github.com/runtask/runtask/platform"
)

const timeout = 2 * time.Second

// Suspend switches Fcitx or IBus to plain keys, and returns a function that
// switches it back. It returns nil if the session has none that is composing.
func Suspend(ctx context.Context, env platform.Env) (resume func()) {
	ask := func(args ...string) string {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
		defer cancel()
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Env = env
		answer, _ := cmd.Output() // one that does not answer is not composing either
		return strings.TrimSpace(string(answer))
	}
	inUse := env.Get("XMODIFIERS") + env.Get("GTK_IM_MODULE") + env.Get("QT_IM_MODULE")
	switch {
	case strings.Contains(inUse, "fcitx"):
		const composing = "2"
		if ask("fcitx5-remote") == composing {
			ask("fcitx5-remote", "-c")
			return func() { ask("fcitx5-remote", "-o") }
		}
	case strings.Contains(inUse, "ibus"):
		if engine := ask("ibus", "engine"); engine != "" && !strings.HasPrefix(engine, "xkb:") {
			// "ibus engine NAME" would change the keyboard's layout too, and not change it back.
			address := ask("ibus", "address")
			use := func(engine string) {
				ask("dbus-send", "--bus="+address, "--print-reply", "--dest=org.freedesktop.IBus", "/org/freedesktop/IBus",
					"org.freedesktop.IBus.SetGlobalEngine", "string:"+engine)
			}
			use("xkb:us::eng")
			return func() { use(engine) }
		}
	}
	return nil
}
