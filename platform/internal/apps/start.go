package apps

import (
	"os"
	"path/filepath"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
)

// Check refuses a command that no system could start.
func Check(c platform.Command) error {
	if len(c.Args) == 0 {
		return fault.New(fault.Usage, "there is no program to start")
	}
	if info, err := os.Stat(c.Dir); c.Dir != "" && (err != nil || !info.IsDir()) {
		return fault.New(fault.Usage, "cannot start %q: there is no folder %s", c.Args[0], c.Dir)
	}
	return nil
}

// OnPath returns where a file would be in each folder of env's PATH. A relative folder could be anyone's, and is left out.
func OnPath(file string, env platform.Env) (candidates []string) {
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		if filepath.IsAbs(dir) {
			candidates = append(candidates, filepath.Join(dir, file))
		}
	}
	return candidates
}

// ErrNoProgram returns the error for a program that is nowhere to be found.
func ErrNoProgram(name string) error {
	return fault.New(fault.NotFound, "no program %q is installed", name).WithHint(installHint)
}

// An Ending is the part of a [platform.Process] that says how it ends.
type Ending struct {
	done chan struct{}
	err  error
}

// Await calls wait in the background.
func Await(wait func() error) *Ending {
	e := &Ending{done: make(chan struct{})}
	go func() {
		e.err = wait()
		close(e.done)
	}()
	return e
}

// Done implements [platform.Process].
func (e *Ending) Done() <-chan struct{} { return e.done }

// IsOver reports whether the process has ended. Its id may then be another's.
func (e *Ending) IsOver() bool {
	select {
	case <-e.done:
		return true
	default:
		return false
	}
}

// Err implements [platform.Process].
func (e *Ending) Err() error {
	if !e.IsOver() {
		return nil
	}
	return e.err
}
