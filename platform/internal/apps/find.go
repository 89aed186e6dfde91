// Package apps has what every system's [platform.Launcher] needs: [Find] for an installed app, [Check] before a program
// is started, and [Await] after. For Linux it has the whole launcher.
package apps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

const installHint = "install it, or give its full path"

// An Installed is an app, and the ways to name and start it. A terminal is never one: a name must not be a way to run a command.
type Installed struct {
	platform.App
	// OwnNames are its name in every language and its ID, ProgramNames those of its program, and GenericNames what kind of app it is.
	OwnNames, ProgramNames, GenericNames []string
	// Command returns its command line. The document is always an argument of its own, unless it is empty.
	Command func(document string) []string
}

// DocumentLast returns the Command of an app that takes its document after all else.
func DocumentLast(args ...string) func(document string) []string {
	return func(document string) []string {
		if document == "" {
			return slices.Clone(args)
		}
		return append(slices.Clone(args), document)
	}
}

// List implements [platform.Launcher.Apps].
func List(installed []Installed) (apps []platform.App) {
	for _, app := range installed {
		apps = append(apps, app.App)
	}
	return apps
}

// Find implements [platform.Launcher.FindApp].
func Find(installed []Installed, name, document string) ([]string, error) {
	if strings.HasPrefix(strings.TrimSpace(document), "-") { // Chromium trims its arguments
		return nil, fault.New(fault.HardDenied, "%q is an option, not a document", document)
	}
	isName := func(known string) bool { return strings.EqualFold(known, strings.TrimSpace(name)) }
	for kind := range 3 {
		matches := slices.DeleteFunc(slices.Clone(installed), func(app Installed) bool {
			return !slices.ContainsFunc([][]string{app.OwnNames, app.ProgramNames, app.GenericNames}[kind], isName)
		})
		if len(matches) == 1 {
			return matches[0].Command(document), nil
		}
		if len(matches) > 1 {
			return nil, fault.New(fault.Ambiguous, "%d installed apps are called %q", len(matches), name).WithEvidence(describe(matches)...)
		}
	}
	return nil, fault.New(fault.NotFound, "no app %q is installed", name).
		WithEvidence("installed: " + strings.Join(describe(installed), ", ")).
		WithHint(installHint)
}

func describe(apps []Installed) (lines []string) {
	const most = 40
	for _, app := range apps[:min(len(apps), most)] {
		lines = append(lines, fmt.Sprintf("%s (%s)", app.Name, app.ID))
	}
	return lines
}
