// Package report shows runs to people and to CI: a trace as a page, and a set of goals as an index or as JUnit XML.
package report

import (
	"time"

	"github.com/runtask/runtask/fault"
)

// An Outcome is how a goal ended, over all its attempts.
type Outcome string

// The outcomes.
const (
	Passed  Outcome = "passed"
	Flaky   Outcome = "flaky" // it passed on a retry
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped" // the set was stopped before its turn
)

// An Entry is one goal of a set.
type Entry struct {
	Name, File string
	Outcome    Outcome
	// Attempts has the last one last.
	Attempts []Attempt
}

// An Attempt is one run of a goal.
type Attempt struct {
	// RunDir is empty if it could not start, as for a file with a mistake.
	RunDir string
	Time   time.Duration
	// Reason and Error are empty if it passed. Line is where in the file it failed, or 0.
	Reason string
	Error  *fault.Error
	Line   int
}
