//go:build unix

// Package launch lists a Mac's apps, starts them, and says which app a process is.
package launch

import (
	"cmp"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/macos/internal/cf"
	"github.com/runtask/runtask/platform/internal/macos/internal/native"
)

// A Launcher is a [platform.Launcher].
type Launcher struct {
	Mac *native.Mac
	Env platform.Env
	// Folders hold the apps. Of two with one id, the earlier counts.
	Folders []string
	// Opener is the path of open(1).
	Opener string
}

// New returns a Launcher for the usual places.
func New(mac *native.Mac, env platform.Env) *Launcher {
	folders := []string{"/Applications", "/System/Applications", "/System/Library/CoreServices/Applications"}
	if home := env.Get("HOME"); home != "" {
		folders = slices.Insert(folders, 0, filepath.Join(home, "Applications"))
	}
	return &Launcher{Mac: mac, Env: env, Folders: folders, Opener: "/usr/bin/open"}
}

// Start implements [platform.Launcher]. An app is opened through Launch Services, since one in a sandbox may read no file that it is
// merely told the path of. "X.app" goes to the instance that is running, if one is. "X.app/Contents/MacOS/X" starts another.
func (l *Launcher) Start(c platform.Command, output *os.File) (platform.Process, error) {
	if err := apps.Check(c); err != nil {
		return nil, err
	}
	env := l.Env.With(c.Env...)
	path, err := locate(c.Args[0], env, c.Dir)
	if err != nil {
		return nil, err
	}
	p := &process{mac: l.Mac, before: l.Mac.Processes()}
	args := l.plan(p, path, c)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = c.Dir, env, &syscall.SysProcAttr{Setsid: true}
	if output != nil {
		cmd.Stdout, cmd.Stderr = output, output
	}
	if err := cmd.Start(); err != nil {
		return nil, fault.New(fault.Usage, "cannot start %q: %w", c.Args[0], err)
	}
	p.child, p.Ending = cmd.Process, apps.Await(cmd.Wait)
	return p, nil
}

// plan returns the command line to run, and tells p which app that opens, if a new instance of one.
func (l *Launcher) plan(p *process, path string, c platform.Command) []string {
	documents, options := c.Args[1:], []string(nil)
	if i := slices.IndexFunc(documents, func(arg string) bool { return strings.HasPrefix(arg, "-") }); i >= 0 {
		documents, options = documents[:i], slices.Clone(documents[i:])
	}
	bundle, isAnother := path, len(options) > 0 // one that is running would never see them
	if filepath.Ext(path) != ".app" {
		if bundle, isAnother = Executable(path).Bundle(), true; bundle == "" || len(options) > 0 || !l.isMain(Executable(path)) {
			return append([]string{path}, c.Args[1:]...)
		}
	}
	args := []string{l.Opener, "-a", bundle}
	if isAnother {
		args = append(args, "-n")
	}
	if isAnother || len(instancesOf(l.Mac, bundle, p.before)) == 0 {
		args, p.bundle = append(args, "-W"), bundle // it then lasts as long as the app
		if isChromium(bundle) {
			options = append(options, "--force-renderer-accessibility")
		}
	}
	for _, document := range documents {
		if address, err := url.Parse(document); err != nil || address.Scheme == "" {
			document = absolute(document, c.Dir)
		}
		args = append(args, document)
	}
	if len(options) > 0 {
		args = append(append(args, "--args"), options...)
	}
	return args
}

func (l *Launcher) isMain(program Executable) bool {
	pool := cf.Open(l.Mac)
	defer pool.Close()
	return readList(pool, program.Bundle(), "Contents", "Info.plist").Get("CFBundleExecutable").Text() == program.Program()
}

func absolute(path, from string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(from, path)
	}
	whole, _ := filepath.Abs(path)
	return cmp.Or(whole, path)
}

// locate returns the full path of a bundle or a program.
func locate(name string, env platform.Env, from string) (string, error) {
	candidates := []string{absolute(name, from)}
	if !strings.Contains(name, "/") {
		candidates = apps.OnPath(name, env)
	}
	for _, path := range candidates {
		if info, err := os.Stat(path); err == nil && (info.IsDir() && filepath.Ext(path) == ".app" || info.Mode().IsRegular() && info.Mode()&0o111 != 0) {
			return path, nil
		}
	}
	return "", apps.ErrNoProgram(name)
}
