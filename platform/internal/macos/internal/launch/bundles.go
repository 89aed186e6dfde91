//go:build unix

package launch

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/macos/internal/cf"
)

// commandRunners are the terminals, and the apps that run a script that they are given, by bundle id in lower case.
var commandRunners = strings.Fields(`com.apple.terminal com.googlecode.iterm2 dev.warp.warp-stable dev.warp.warp-preview net.kovidgoyal.kitty
	org.alacritty io.alacritty com.github.wez.wezterm com.mitchellh.ghostty co.zeit.hyper org.tabby com.raphaelamorim.rio dev.commandline.waveterm
	com.termius-dmg.mac com.termius.mac com.apple.scripteditor2 com.apple.automator com.apple.shortcuts org.python.pythonlauncher org.python.idle`)

// Apps implements [platform.Launcher].
func (l *Launcher) Apps() []platform.App { return apps.List(l.installed()) }

// FindApp implements [platform.Launcher].
func (l *Launcher) FindApp(name, document string) ([]string, error) {
	return apps.Find(l.installed(), name, document)
}

func (l *Launcher) installed() (installed []apps.Installed) {
	seen := map[string]bool{}
	for _, folder := range l.Folders {
		for _, bundle := range bundlesIn(folder, 1) {
			if app, ok := l.read(bundle); ok && !seen[app.ID] {
				installed, seen[app.ID] = append(installed, app), true
			}
		}
	}
	return installed
}

// bundlesIn also looks in folders such as Utilities.
func bundlesIn(folder string, depth int) (bundles []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case filepath.Ext(path) == ".app":
			bundles = append(bundles, path)
		case entry.IsDir() && depth > 0:
			bundles = append(bundles, bundlesIn(path, depth-1)...)
		}
	}
	return bundles
}

func (l *Launcher) read(bundle string) (_ apps.Installed, isApp bool) {
	pool := cf.Open(l.Mac)
	defer pool.Close()
	info := readList(pool, bundle, "Contents", "Info.plist")
	id, program := cmp.Or(info.Get("CFBundleIdentifier").Text(), nameOf(bundle)), info.Get("CFBundleExecutable").Text()
	if program == "" || info.Get("LSBackgroundOnly").IsTrue() || isCommandRunner(id, info) {
		return apps.Installed{}, false
	}
	names := localNames(pool, filepath.Join(bundle, "Contents", "Resources"))
	return apps.Installed{
		App:          platform.App{Name: cmp.Or(preferred(pool, names), nameOf(bundle)), ID: id, Program: program},
		OwnNames:     append(slices.Collect(maps.Values(names)), nameOf(bundle), id),
		ProgramNames: slices.DeleteFunc([]string{program, info.Get("CFBundleName").Text()}, func(name string) bool { return name == "" }),
		Command:      apps.DocumentLast(bundle),
	}, true
}

// isCommandRunner also knows a terminal by its offer to be the shell for executable files.
func isCommandRunner(id string, info cf.Value) bool {
	runsPrograms := func(kind cf.Value) bool {
		isProgram := func(content cf.Value) bool {
			return content.Text() == "public.unix-executable" || content.Text() == "com.apple.terminal.shell-script"
		}
		return kind.Get("CFBundleTypeRole").Text() == "Shell" && slices.ContainsFunc(kind.Get("LSItemContentTypes").Items(), isProgram)
	}
	return slices.Contains(commandRunners, strings.ToLower(id)) || slices.ContainsFunc(info.Get("CFBundleDocumentTypes").Items(), runsPrograms)
}

func readList(pool *cf.Pool, path ...string) cf.Value {
	file, _ := os.ReadFile(filepath.Join(path...))
	return pool.PropertyList(file)
}

// localNames returns an app's name by language. Apple's own apps have one table, and others a file for each language.
func localNames(pool *cf.Pool, resources string) map[string]string {
	tables := readList(pool, resources, "InfoPlist.loctable").Entries()
	entries, _ := os.ReadDir(resources)
	for _, entry := range entries {
		if code, ok := strings.CutSuffix(entry.Name(), ".lproj"); ok && !tables[code].Exists() {
			tables[code] = readList(pool, resources, entry.Name(), "InfoPlist.strings")
		}
	}
	names := map[string]string{}
	for code, table := range tables {
		if name := cmp.Or(table.Get("CFBundleDisplayName").Text(), table.Get("CFBundleName").Text()); name != "" {
			names[code] = name
		}
	}
	return names
}

// preferred returns the name in the user's language, or "".
func preferred(pool *cf.Pool, names map[string]string) string {
	codes := slices.Sorted(maps.Keys(names))
	var offered []language.Tag
	for _, code := range codes {
		offered = append(offered, language.Make(code))
	}
	wanted := pool.Own(pool.CFLocaleCopyPreferredLanguages()).Items()
	if len(offered) == 0 || len(wanted) == 0 {
		return ""
	}
	if _, i, confidence := language.NewMatcher(offered).Match(language.Make(wanted[0].Text())); confidence >= language.High {
		return names[codes[i]]
	}
	return ""
}
