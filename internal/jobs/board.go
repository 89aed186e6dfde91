// Package jobs keeps tasks that run without their submitter, and the workers that run them.
//
// [Open] a [Board], [Board.Submit] a job, and ask for its [Board.Result]. [Board.Work] runs jobs. docs/jobs.md describes them.
//
// A job's row is the truth about it. River only decides which worker gets a queued one.
package jobs

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/runtask/runtask/internal/home"
)

// Options say where the jobs are, and how this process stands to their workers.
type Options struct {
	Home string
	// Database is the URL of a fleet's PostgreSQL. With none, the jobs are in the home folder.
	Database string
	// Display names the person's own desktop, if there is one.
	Display string
	// VNC is the address of a server whose screen stands in Display's place.
	VNC string
	// Secret, which may be nil, gives the value of a secret that this process has, so that it is never stored.
	Secret func(name string) string

	// Hire, which may be nil, starts a process that calls [Board.Work] with this offer.
	Hire func(Offer) error
	// Profile is the same for the processes whose hired workers would be alike. It may hold secrets: only a salted digest is stored.
	Profile string
}

// A Board is the jobs of one database, as one machine sees them. Any number of goroutines and processes may share them.
type Board struct {
	options Options
	db      *database
	// dir has the evidence. Machine stands for all that is local: that folder, the runs and the desktops.
	dir, machine string
	// own is this process's worker, if it has one.
	own atomic.Pointer[shift]
}

// Open opens a board, and creates it if need be.
func Open(ctx context.Context, options Options) (_ *Board, err error) {
	b := &Board{options: options, dir: filepath.Join(options.Home, "jobs")}
	if err := os.MkdirAll(filepath.Join(b.dir, "workers"), 0o700); err != nil {
		return nil, home.Cannot("make the folder for jobs", err)
	}
	salt, err := home.Once(filepath.Join(b.dir, "machine"), rand.Text())
	if err != nil {
		return nil, home.Cannot("name this machine", err)
	}
	host, _ := os.Hostname() // a home folder may be copied with a machine's image
	b.machine, b.options.Profile = digest(salt, host), digest(salt, options.Profile)
	if options.Database != "" {
		b.db, err = openPostgres(ctx, options.Database)
	} else {
		b.db, err = openSQLite(ctx, filepath.Join(b.dir, sqliteName))
	}
	if err != nil {
		return nil, err
	}
	return b, nil
}

// Exists reports whether a home folder has ever had a job of its own.
func Exists(home string) bool {
	_, err := os.Stat(filepath.Join(home, "jobs", sqliteName))
	return !errors.Is(err, fs.ErrNotExist)
}

// Close closes the board. Its worker must have ended.
func (b *Board) Close() error { return b.db.close() }

func digest(parts ...string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
}

const idLength = 12

func newID() string { return strings.ToLower(rand.Text()[:idLength]) }

// A place is a kind of desktop, and the name of its queue: any private one, or one display or VNC server of one machine.
type place string

const private place = "private"

// ownDisplay is empty where there is none.
func (b *Board) ownDisplay() place { return b.displayOr(b.options.VNC) }

// displayOr returns the place of a VNC server, if one is named. An address may mean another server on another machine.
func (b *Board) displayOr(vnc string) place {
	switch {
	case vnc != "":
		return place("vnc-" + digest(b.machine, vnc))
	case b.options.Display == "":
		return ""
	}
	return place("display-" + digest(b.machine, strings.TrimSuffix(b.options.Display, ".0")))
}

func (b *Board) placeFor(isPrivate bool, vnc string) place {
	if isPrivate || b.displayOr(vnc) == "" {
		return private
	}
	return b.displayOr(vnc)
}
