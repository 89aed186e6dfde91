package main

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/runtask/runtask/internal/detach"
	"github.com/runtask/runtask/internal/jobs"
	"github.com/runtask/runtask/loop"
)

// jobOptions holds what the commands that hand jobs over, or run them, take.
type jobOptions struct {
	runOptions
	database        string
	desktops        int
	dryRun, restart bool
	keep, patience  time.Duration
}

func (o *jobOptions) addDatabaseFlag(flags *pflag.FlagSet) {
	flags.StringVar(&o.database, "database", "", "the `URL` of a fleet's PostgreSQL (default: RUN_TASK_DATABASE, or this machine's own jobs)")
}

func (o *jobOptions) addJobFlags(flags *pflag.FlagSet) {
	o.keep, o.patience = jobs.DefaultKeep, jobs.DefaultPatience
	flags.BoolVar(&o.restart, "restart", false, "a job may start again from the beginning, if a crash has taken its desktop")
	flags.Var((*duration)(&o.keep), "keep-desktop", "how long a job's private desktop waits for a message after its end")
	flags.Var((*duration)(&o.patience), "patience", "how long a job waits for an approval or an answer")
}

// namedModel is what the flags alone say, since the worker has its own environment and config file.
func (o *jobOptions) namedModel() jobs.Model {
	f := o.layers.flags
	return jobs.Model{
		Provider: f.Provider, Name: f.Model, BaseURL: f.BaseURL, Coordinates: f.Coordinates,
		ContextTokens: f.ContextTokens, RequestTimeout: f.RequestTimeout, PictureBytes: f.PictureBytes,
	}
}

// specOf returns all of a job that the flags say.
func (o *jobOptions) specOf(base loop.Task) jobs.Spec {
	dir, _ := os.Getwd() // the worker's will do
	return jobs.Spec{
		Launch: base.Launch, Windows: base.Windows, Exclude: base.Exclude, Dir: dir, Limits: base.Limits, Allow: base.Allow,
		Confirm: base.Confirm, DryRun: o.dryRun, Replay: base.Replay, KeyDelay: o.KeyDelay,
		VNC: o.desktop.VNC, Private: !o.hasOwnDesktop(), Screen: [2]int{o.desktop.Size.X, o.desktop.Size.Y}, Monitor: o.desktop.Monitor,
		MayRestart: o.restart, Keep: o.keep, Patience: o.patience,
	}
}

func (o *jobOptions) display() string {
	if o.desktop.Private {
		return ""
	}
	return ownDisplay()
}

// ownDisplay names the person's desktop, if there is one. Only Linux has several to a user, or none.
func ownDisplay() string {
	if runtime.GOOS != "linux" {
		return runtime.GOOS
	}
	return cmp.Or(os.Getenv("WAYLAND_DISPLAY"), os.Getenv("DISPLAY"))
}

// hasOwnDesktop reports whether a job has anywhere to run but a private desktop.
func (o *jobOptions) hasOwnDesktop() bool { return o.desktop.VNC != "" || o.display() != "" }

func (o *jobOptions) databaseURL() string { return cmp.Or(o.database, os.Getenv("RUN_TASK_DATABASE")) }

func (o *jobOptions) boardOptions() jobs.Options {
	return jobs.Options{Home: o.home, Database: o.databaseURL(), Display: o.display(), VNC: o.desktop.VNC, Secret: os.Getenv}
}

// openHiring opens the board for a process that has no worker of its own.
func (o *jobOptions) openHiring(ctx context.Context) (*jobs.Board, error) {
	options := o.boardOptions()
	options.Display, options.Hire, options.Profile = ownDisplay(), o.hire, profileOf(os.Environ())
	return jobs.Open(ctx, options)
}

// hire starts a worker that outlives this process and its terminal.
func (o *jobOptions) hire(offer jobs.Offer) error {
	const mostLogged = 1 << 20
	path, mode := filepath.Join(o.home, "jobs", "worker.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND
	if info, err := os.Stat(path); err == nil && info.Size() > mostLogged {
		mode |= os.O_TRUNC
	}
	log, err := os.OpenFile(path, mode, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	program, err := os.Executable()
	if err != nil {
		return err
	}
	encoded, _ := json.Marshal(offer) // it is plain data
	worker := exec.Command(program, "worker", "--hired", string(encoded))
	worker.Env = append(os.Environ(), "RUN_TASK_HOME="+o.home, "RUN_TASK_DATABASE="+o.databaseURL()) // arguments would show a password to all
	worker.Dir, worker.Stdout, worker.Stderr, worker.SysProcAttr = o.home, log, log, detach.Attributes()
	if err := worker.Start(); err != nil {
		return err
	}
	go func() { _ = worker.Wait() }()
	return nil
}

// incidental matches the variables that tell one shell or terminal from the next, and nothing else.
var incidental = regexp.MustCompile(`^(_|PWD|OLDPWD|SHLVL|COLUMNS|LINES|WINDOWID|STY|GPG_TTY|SSH_(TTY|CLIENT|CONNECTION)|(TERM|WT|ITERM|TMUX|GNOME_TERMINAL|KONSOLE|KITTY|ALACRITTY|WEZTERM|VSCODE)(_\w+)?)=`)

// profileOf stands for an environment, which a worker passes on to its jobs' apps and commands.
func profileOf(environment []string) string {
	decisive := slices.Sorted(slices.Values(slices.DeleteFunc(environment, incidental.MatchString)))
	return strings.Join(decisive, "\x00")
}
