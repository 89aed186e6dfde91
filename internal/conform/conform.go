// Package conform is the one test of what every [platform.Desktop] must do. Our tests run it on each back end, and
// `run-task doctor --self-test` on the user's own machine.
//
// [Run] drives an ordinary text editor, and judges by the file that it saves. [Editor] finds one.
package conform

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"os"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// checkTimeout bounds one check, and patience any one wait in it. Neither is a measure of speed.
const (
	checkTimeout = 2 * time.Minute
	patience     = 20 * time.Second
)

// A Subject is the app that the suite drives.
type Subject struct {
	// Editor is the command line of a text editor. It gets a file's path as a further argument, shows that file's name in its
	// title, and saves it on ctrl+s, or cmd+s. Without one, the checks that need it are skipped.
	Editor []string
	// Launcher starts it. The default is the desktop.
	Launcher platform.Launcher
}

// A Result is how one check went.
type Result struct {
	// Name is a word, and Claim what has been shown if neither Err nor Skipped is set.
	Name, Claim string
	Err         error
	// Skipped says why the check could not be made.
	Skipped string
}

type check struct {
	name, claim string
	run         func(*suite, context.Context) error
}

// A skip is the error of a check that does not apply.
type skip string

func (s skip) Error() string { return string(s) }

// ofDesktop need no app, and no hold.
var ofDesktop = []check{
	{"capture", "the screen, and any part of it, can be captured", (*suite).capture},
	{"notes", "notes are kept, removed and limited", (*suite).notes},
	{"lock", "one run at a time holds the desktop, and can be stopped", (*suite).lock},
}

// ofInput run in this order: scroll needs the file as it was opened, and the last two leave no editor to work in.
var ofInput = []check{
	{"pointer", "the pointer goes where it is sent, and never off the screen", (*suite).pointer},
	{"launch", "the editor starts, is listed, and takes the keyboard", (*suite).launch},
	{"scroll", "the wheel scrolls down and up", (*suite).scroll},
	{"type", "letters, signs, Tab and Enter arrive exactly", (*suite).typePlain},
	{"unicode", "accents, Chinese and emoji arrive exactly", (*suite).typeUnicode},
	{"chords", "named keys and chords arrive, and no modifier stays down", (*suite).chords},
	{"refusal", "text with a control character is refused whole", (*suite).refusal},
	{"cancel", "typing stops when it is cancelled, and says how far it got", (*suite).cancel},
	{"changes", "painting is noticed, and a blinking caret is not", (*suite).changes},
	{"click", "a double click hits the word that the picture shows there", (*suite).click},
	{"shift", "a click with Shift held extends the selection, and lets go of Shift", (*suite).shiftClick},
	{"drag", "a drag selects what it passes over", (*suite).drag},
	{"menu", "the right button opens a menu, and Escape closes it", (*suite).menu},
	{"tree", "the tree has the text, where the picture shows it", (*suite).tree},
	{"set", "a value is set through the tree", (*suite).setValue},
	{"focus", "keys and clicks never go to another window than was meant", (*suite).focus},
	{"kill", "a launched app can be ended", (*suite).kill},
}

type suite struct {
	platform.Desktop
	subject Subject
	dir     string
	editor  *editor // nil until it has been launched
	started []platform.Process
}

// Run makes each check in turn. It holds the desktop while it sends input, so the person can stop it as they would a run.
func Run(ctx context.Context, d platform.Desktop, subject Subject) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		s := &suite{Desktop: d, subject: subject}
		defer s.cleanUp()
		if !s.runAll(ctx, ofDesktop, yield) {
			return
		}
		held, hold, err := d.Hold(ctx, "the self-test")
		if err != nil {
			yield(Result{Name: "input", Err: err})
			return
		}
		defer hold.Release()
		s.runAll(held, ofInput, yield)
	}
}

func (s *suite) runAll(ctx context.Context, checks []check, yield func(Result) bool) (goOn bool) {
	for _, c := range checks {
		limited, cancel := context.WithTimeoutCause(ctx, checkTimeout, wrong("it did not end within %v", checkTimeout))
		result := Result{Name: c.name, Claim: c.claim, Err: c.run(s, limited)}
		result.Err = cmp.Or(context.Cause(limited), result.Err)
		cancel()
		if why, ok := errors.AsType[skip](result.Err); ok {
			result.Err, result.Skipped = nil, string(why)
		}
		if !yield(result) || ctx.Err() != nil {
			return false
		}
	}
	return true
}

func (s *suite) cleanUp() {
	for _, process := range s.started {
		process.Kill()
		select {
		case <-process.Done():
		case <-time.After(patience):
		}
	}
	_ = os.RemoveAll(s.dir) // it is in the system's temporary folder
}

// hasWindows is false where the whole screen is one window.
func (s *suite) hasWindows() bool { return s.System() != platform.UnknownSystem }

func wrong(format string, args ...any) error { return fault.New(fault.Desktop, format, args...) }

// wantRefusal judges the error of input that must not have been sent.
func wantRefusal(what string, err error, code fault.Code) error {
	switch {
	case err == nil:
		return wrong("%s was not refused", what)
	case fault.CodeOf(err) != code:
		return wrong("%s did not fail as %s: %w", what, code, err)
	case !errors.Is(err, platform.ErrNotSent):
		return wrong("%s may have been sent: %w", what, err)
	}
	return nil
}

// eventually returns nil once try does, or else its last error.
func eventually(ctx context.Context, try func() error) error {
	for deadline := time.Now().Add(patience); ; {
		err := try()
		if err == nil || time.Now().After(deadline) {
			return err
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return err
		}
	}
}

// closes reports whether a channel is closed within limit.
func closes(ctx context.Context, c <-chan struct{}, limit time.Duration) bool {
	select {
	case <-c:
		return true
	case <-time.After(limit):
	case <-ctx.Done():
	}
	return false
}
