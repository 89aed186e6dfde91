//go:build windows

package launch

import (
	"cmp"
	"context"
	"debug/pe"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/sys/windows"
	"golang.org/x/text/unicode/norm"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// shellDeadline is generous, since the shell is slow the first time.
const shellDeadline = 20 * time.Second

// The parties that the shell's thread asks. One that hangs leaves the others to answer.
const (
	shortcuts = iota
	packages
	activation
)

// runsCommands matches the programs with windows that are terminals, run what they are given, or remove an app.
var runsCommands = regexp.MustCompile(`(?i)^(wt|.*terminal.*|.*powershell.*|conhost|openconsole|mintty|git-(bash|cmd)|conemu.*|cmder|wsl.*|msys2|(mingw|ucrt|clang)(32|64)` +
	`|explorer|control|[wc]script|mshta|rundll32|msiexec|pyw|pythonw.*|autohotkey.*|unins.*|.*uninst.*)$`)

// Apps implements [platform.Launcher].
func (l *Launcher) Apps() []platform.App { return apps.List(l.installed()) }

// FindApp implements [platform.Launcher].
func (l *Launcher) FindApp(name, document string) ([]string, error) {
	if mayHoldOption(document) {
		return nil, fault.New(fault.HardDenied, "%q could be taken for an option, and is no document", document)
	}
	return apps.Find(l.installed(), name, document)
}

// mayHoldOption knows that each program splits its own command line. Chromium drops the spaces before an option, many
// know no escape for a quote, and one that takes its arguments in a code page gets lookalikes of these characters as the real ones.
func mayHoldOption(document string) bool {
	plain := strings.TrimSpace(norm.NFKC.String(document))
	first, _ := utf8.DecodeRuneInString(plain)
	return first == '/' || unicode.Is(unicode.Dash, first) || strings.Contains(plain, `"`) || strings.ContainsFunc(document, unicode.IsControl)
}

// installed has one app of each name: the user's own shortcut, or else that of all users, or else a packaged app.
func (l *Launcher) installed() (installed []apps.Installed) {
	linked, _ := com.Do(context.Background(), l.shell, shortcuts, shellDeadline, func(s shell) ([]apps.Installed, error) {
		return append(s.shortcutsUnder(l.env.Get("APPDATA")), s.shortcutsUnder(l.env.Get("ProgramData"))...), nil
	})
	packaged, _ := com.Do(context.Background(), l.shell, packages, shellDeadline, shell.packagedApps)
	for _, app := range append(linked, packaged...) {
		isNamesake := func(other apps.Installed) bool { return strings.EqualFold(other.Name, app.Name) }
		if !runsCommands.MatchString(app.Program) && !slices.ContainsFunc(installed, isNamesake) {
			installed = append(installed, app)
		}
	}
	return installed
}

func newApp(name, id, program string, command []string) apps.Installed {
	return apps.Installed{
		App: platform.App{Name: name, ID: id, Program: program}, OwnNames: []string{name, id}, ProgramNames: []string{program},
		Command: apps.DocumentLast(command...),
	}
}

func (s shell) shortcutsUnder(data string) (found []apps.Installed) {
	if !filepath.IsAbs(data) {
		return nil
	}
	_ = filepath.WalkDir(filepath.Join(data, `Microsoft\Windows\Start Menu\Programs`), func(path string, _ fs.DirEntry, _ error) error {
		if !strings.EqualFold(filepath.Ext(path), ".lnk") {
			return nil
		}
		if command := readShortcut(path); len(command) > 0 && hasWindows(command[0]) {
			item, id := s.open(path), win32.ProgramName(path)
			defer item.Release()
			name := strings.TrimSuffix(nameOf(item, abi.NameShown), ".lnk")
			found = append(found, newApp(cmp.Or(name, id), id, win32.ProgramName(command[0]), command))
		}
		return nil
	})
	return found
}

// readShortcut returns a shortcut's command line, if it has one.
func readShortcut(path string) []string {
	link, _ := com.Create(abi.ShellLinkClass, abi.ShellLink)
	defer link.Release()
	file := link.As(abi.PersistFile)
	defer file.Release()
	if file.Call(abi.FileLoad, uintptr(unsafe.Pointer(win32.UTF16(path))), 0) != nil {
		return nil
	}
	var program, arguments [2048]uint16
	_ = link.Call(abi.LinkPath, uintptr(unsafe.Pointer(&program)), uintptr(len(program)), 0, 0)
	_ = link.Call(abi.LinkArguments, uintptr(unsafe.Pointer(&arguments)), uintptr(len(arguments)))
	command, _ := windows.DecomposeCommandLine(`"` + windows.UTF16ToString(program[:]) + `" ` + windows.UTF16ToString(arguments[:]))
	return command
}

// hasWindows is false for a document, for a program that runs in a console, and for the icon that an installer's own kind of shortcut points to.
func hasWindows(program string) bool {
	if !strings.EqualFold(filepath.Ext(program), ".exe") || strings.Contains(strings.ToLower(program), `\installer\{`) {
		return false
	}
	file, err := pe.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	switch header := file.OptionalHeader.(type) {
	case *pe.OptionalHeader64:
		return header.Subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_GUI
	case *pe.OptionalHeader32:
		return header.Subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_GUI
	}
	return false
}
