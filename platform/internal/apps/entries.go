//go:build linux

package apps

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/runtask/runtask/platform"
)

// An entry is the main group of a .desktop file.
type entry struct {
	id     string
	fields map[string]string
}

// Apps implements [platform.Launcher].
func (l *Launcher) Apps() []platform.App { return List(l.installed()) }

// FindApp implements [platform.Launcher].
func (l *Launcher) FindApp(name, document string) ([]string, error) {
	return Find(l.installed(), name, document)
}

func (l *Launcher) installed() (apps []Installed) {
	locale, _, _ := strings.Cut(cmp.Or(l.Env.Get("LC_ALL"), l.Env.Get("LC_MESSAGES"), l.Env.Get("LANG")), ".")
	language, _, _ := strings.Cut(locale, "_")
	for _, e := range l.entries() {
		name := cmp.Or(e.fields["Name["+locale+"]"], e.fields["Name["+language+"]"], e.fields["Name"], e.id)
		program := filepath.Base(e.command("")[0])
		apps = append(apps, Installed{
			App:          platform.App{Name: name, ID: e.id, Program: program},
			OwnNames:     append(e.translations("Name"), e.id),
			ProgramNames: []string{program, e.id[strings.LastIndexAny(e.id, ".-")+1:]},
			GenericNames: e.translations("GenericName"),
			Command:      e.command,
		})
	}
	return apps
}

func (l *Launcher) entries() (installed []entry) {
	home := cmp.Or(l.Env.Get("XDG_DATA_HOME"), filepath.Join(l.Env.Get("HOME"), ".local", "share"))
	shared := filepath.SplitList(cmp.Or(l.Env.Get("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))
	seen := map[string]bool{}
	for _, dir := range append([]string{home}, shared...) {
		files, _ := os.ReadDir(filepath.Join(dir, "applications"))
		for _, file := range files {
			id, ok := strings.CutSuffix(file.Name(), ".desktop")
			if !ok || seen[id] {
				continue
			}
			seen[id] = true // an earlier folder overrides a later one, even to hide an app
			text, _ := os.ReadFile(filepath.Join(dir, "applications", file.Name()))
			if e := parseEntry(id, string(text)); e.isApp() {
				installed = append(installed, e)
			}
		}
	}
	return installed
}

func parseEntry(id, text string) entry {
	e, inMainGroup := entry{id, map[string]string{}}, false
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			inMainGroup = line == "[Desktop Entry]"
		} else if key, value, ok := strings.Cut(line, "="); ok && inMainGroup {
			e.fields[strings.TrimSpace(key)] = strings.NewReplacer(`\\`, `\`, `\s`, " ").Replace(strings.TrimSpace(value))
		}
	}
	return e
}

func (e entry) isApp() bool {
	return e.fields["Type"] == "Application" && len(e.command("")) > 0 &&
		e.fields["Hidden"] != "true" && e.fields["NoDisplay"] != "true" &&
		e.fields["Terminal"] != "true" && !strings.Contains(e.fields["Categories"], "TerminalEmulator")
}

func (e entry) translations(field string) (values []string) {
	for key, value := range e.fields {
		if key == field || strings.HasPrefix(key, field+"[") {
			values = append(values, value)
		}
	}
	return values
}

var fieldCode = regexp.MustCompile(`%[%fFuUickdDnNvm]`)

// meaningOf is empty for a document inside a word, which may be a shell's script, and for what an app can do without.
func (e entry) meaningOf(code string) string {
	return map[string]string{"%%": "%", "%c": e.fields["Name"]}[code]
}

// command fills in the Exec line. The document is always an argument of its own.
func (e entry) command(document string) (args []string) {
	words, _ := shellwords.Parse(e.fields["Exec"])
	for _, word := range words {
		switch word {
		case "%f", "%F", "%u", "%U":
			if document != "" {
				args, document = append(args, document), ""
			}
		default:
			if filled := fieldCode.ReplaceAllStringFunc(word, e.meaningOf); filled != "" || word == "" {
				args = append(args, filled)
			}
		}
	}
	if document != "" {
		args = append(args, document)
	}
	return args
}
