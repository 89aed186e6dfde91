//go:build linux

package apps

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

func TestFindApp(t *testing.T) {
	own, system := t.TempDir(), t.TempDir()
	const head = "[Desktop Entry]\nType=Application\n"
	for path, text := range map[string]string{
		system + "/applications/org.x.Pad.desktop": head + "Name=Pad\nName[zh_CN]=记事本\nGenericName=Editor\nExec=\"/opt/my pad/pad\" --new %U --x=5%%\n[Desktop Action a]\nExec=other\n",
		system + "/applications/ink.desktop":       "\ufeff[Desktop Entry]\r\nType=Application\r\nName = Ink\r\nGenericName=Editor\r\nExec=ink\r\n",
		system + "/applications/tunes.desktop":     head + "Name=Tunes\nExec=tunes %m --uri=%U -caption \"%c\"\n",
		system + "/applications/old.desktop":       head + "Name=Old\nExec=old\n",
		own + "/applications/old.desktop":          head + "Name=Old\nExec=old\nHidden=true\n",
		system + "/applications/top.desktop":       head + "Name=Top\nExec=top\nTerminal=true\n",
		system + "/applications/shell.desktop":     head + "Name=Shell\nExec=shell\nCategories=System;TerminalEmulator;\n",
	} {
		write(t, path, text)
	}
	launcher := Launcher{Env: platform.Env{"XDG_DATA_HOME=" + own, "XDG_DATA_DIRS=" + system}}
	for asked, want := range map[[2]string]string{
		{"pad", ""}:             `["/opt/my pad/pad" "--new" "--x=5%"]`,
		{"记事本", "a b; rm %f"}:   `["/opt/my pad/pad" "--new" "a b; rm %f" "--x=5%"]`,
		{"Ink", "a.svg"}:        `["ink" "a.svg"]`,
		{"Ink", "--exec=sh"}:    "hard_denied",
		{"Ink", " \t--exec=sh"}: "hard_denied",
		{"Tunes", ""}:           `["tunes" "--uri=" "-caption" "Tunes"]`,
		{"Tunes", "a.ogg"}:      `["tunes" "--uri=" "-caption" "Tunes" "a.ogg"]`,
		{"Editor", ""}:          "ambiguous",
		{"Old", ""}:             "not_found",
		{"Top", ""}:             "not_found",
		{"Shell", ""}:           "not_found",
	} {
		args, err := launcher.FindApp(asked[0], asked[1])
		if got := cmp.Or(string(fault.CodeOf(err)), fmt.Sprintf("%q", args)); got != want {
			t.Errorf("%q: got %s, want %s", asked, got, want)
		}
	}
	launcher.Env = launcher.Env.With("LANG=zh_CN.UTF-8")
	if got := fmt.Sprint(launcher.Apps()); got != "[{Ink ink ink []} {记事本 org.x.Pad pad []} {Tunes tunes tunes []}]" {
		t.Errorf("the apps are %s", got)
	}
}

func TestAnElectronAppIsKnownThroughItsLauncher(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{"app/bin/notes", "app/chrome_100_percent.pak", "plain/bin/tool"} {
		write(t, filepath.Join(dir, path), "")
	}
	if err := os.Symlink(filepath.Join(dir, "app/bin/notes"), filepath.Join(dir, "plain/bin/notes")); err != nil {
		t.Fatal(err)
	}
	if !isChromium(filepath.Join(dir, "plain/bin/notes")) || isChromium(filepath.Join(dir, "plain/bin/tool")) {
		t.Error("want notes to be Chromium, and tool not")
	}
}
