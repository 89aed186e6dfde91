// Package ime keeps an input method, such as Pinyin, from rewriting what is typed.
package ime

import (
	"context"
	"os/exec"
	"strings"
	"time"

	"github.com/runtask/runtask/platform"
)

const timeout = time.Second

// Suspend switches Fcitx or IBus to plain keys, if the session uses one, and
// returns a function that switches it back.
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
			ask("ibus", "engine", "xkb:us::eng")
			return func() { ask("ibus", "engine", engine) }
		}
	}
	return func() {}
}
