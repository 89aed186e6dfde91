//go:build linux && full

package x11_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/x11"
)

const fcitxProfile = `[Groups/0]
Name=Default
Default Layout=us
DefaultIM=pinyin
[Groups/0/Items/0]
Name=keyboard-us
[Groups/0/Items/1]
Name=pinyin
[GroupOrder]
0=Default
`

func TestPinyinIsBypassedAndThenRestored(t *testing.T) {
	for name, method := range map[string]struct{ daemon, switchOn, ask, on string }{
		"fcitx": {"fcitx5 --disable=cloudpinyin", "fcitx5-remote -o", "fcitx5-remote", "2"},
		"ibus":  {"ibus-daemon --panel=disable --emoji-extension=disable", "ibus engine libpinyin", "ibus engine", "libpinyin"},
	} {
		t.Run(name, func(t *testing.T) {
			private := desktest.Desktop(t)
			profile := filepath.Join(private.Env().Get("HOME"), ".config/fcitx5/profile")
			must(t, os.MkdirAll(filepath.Dir(profile), 0o700))
			must(t, os.WriteFile(profile, []byte(fcitxProfile), 0o600))
			// To us, this now looks like a person's own desktop.
			d, err := x11.Open(t.Context(), x11.Config{Env: private.Env().With("GTK_IM_MODULE="+name, "XMODIFIERS=@im="+name)})
			must(t, err)
			defer d.Close()
			_, err = d.Start(platform.Command{Args: strings.Fields(method.daemon)}, nil)
			must(t, err)
			try := func(line string) string {
				command := exec.Command("sh", "-c", line)
				command.Env = d.Env()
				output, _ := command.Output()
				return strings.TrimSpace(string(output))
			}
			path := desktest.File(t, "typed.txt", "")
			ws := desktest.Launch(t, d, "mousepad "+path)
			desktest.Eventually(t, "Pinyin rewrites another program's keys", func() bool {
				try(method.switchOn + "; xdotool type 'nihao '")
				return strings.Contains(desktest.Look(t, ws).Describe(9999), "你好")
			})

			window := desktest.Look(t, ws).Window
			press(t, d, window, "ctrl+a")
			must(t, d.Type(t.Context(), window, "hello team"))
			press(t, d, window, "ctrl+s")
			desktest.WantFile(t, path, "hello team")
			if state := try(method.ask); state != method.on {
				t.Errorf("the input method is left as %q", state)
			}
		})
	}
}
