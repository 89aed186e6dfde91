package trace

import (
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
)

// A Box is left, top, right and bottom, in the screen's pixels.
type Box [4]int

// A Screen is a picture of the run's window, with no marks drawn on it. Its
// record may come after those that name it, or in a killed run, never.
type Screen struct {
	ID     int    `json:"id"`
	File   string `json:"file"`
	Window string `json:"window"`
	// Area is what the picture shows, and Marks has mark 1 first.
	Area  Box   `json:"area"`
	Marks []Box `json:"marks,omitempty"`
}

// An Aim is an action, and where on a screen it is to go.
type Aim struct {
	// Action has a mark replaced by a description of its element, which outlasts the frame.
	Action action.Action `json:"action"`
	// Vague is set if that description fits other elements too.
	Vague bool `json:"vague,omitempty"`
	// Screen is the ID of the picture from just before, or 0.
	Screen int `json:"screen,omitempty"`
	// Point is where the action aims, Box the element there or the one with the keyboard, and To the end of a drag.
	Point *action.Point `json:"point,omitempty"`
	Box   Box           `json:"box,omitzero"`
	To    *action.Point `json:"to,omitempty"`
}

// An Intent is on disk before any of its input is sent.
type Intent struct {
	Aim
	Window string `json:"window,omitempty"`
}

// An Outcome is what is known after an action. Its record's type is "effect".
type Outcome struct {
	Aim
	Effect action.Effect `json:"effect"`
	// Skipped is set for an optional step that found nothing to do.
	Skipped bool `json:"skipped,omitempty"`
	// Seen says in words what differed afterwards.
	Seen       []string            `json:"seen,omitempty"`
	Divergence []action.Divergence `json:"divergence,omitempty"`
	// ScreenAfter is the ID of the picture from afterwards, or 0.
	ScreenAfter int           `json:"screen_after,omitempty"`
	Settling    time.Duration `json:"settling_ns"`
	Error       *fault.Error  `json:"error,omitempty"`
}

// A Program is an app that is being launched, or a command that is being run.
type Program struct {
	Args []string `json:"args"`
	// Output is the name of the file that has what it prints.
	Output string `json:"output,omitempty"`
}

// An Exit ends the last command.
type Exit struct {
	Error string `json:"error,omitempty"`
}

// A Failure is where a run went wrong. Only tidying up comes after the first.
type Failure struct {
	// Screen is the ID of a picture from that moment, or 0.
	Screen int          `json:"screen,omitempty"`
	Error  *fault.Error `json:"error"`
}

// A Goal is the file that a run follows.
type Goal struct {
	// File is the path as it was given, and Dir the whole path of its folder.
	File string `json:"file"`
	Dir  string `json:"dir"`
	Text string `json:"text"`
	// Vars is what was given from outside the file.
	Vars map[string]string `json:"vars,omitempty"`
	// Attempt counts from 1.
	Attempt int    `json:"attempt"`
	Workdir string `json:"workdir,omitempty"`
}

// A Source says which part of a goal the records after it come from.
type Source struct {
	// At is a file's name and a line, such as "save.yaml:9".
	At string `json:"at"`
	// Part is "setup", "launch", "steps", "expect" or "teardown".
	Part string `json:"part"`
	// Row is the number of the row that a for_each is at, or 0.
	Row int `json:"row,omitempty"`
	// RowKey is a hash of that row's cells.
	RowKey string `json:"row_key,omitempty"`
	// Resumed is set for a step that an earlier run had begun.
	Resumed bool `json:"resumed,omitempty"`
}

// A Row is how far one row of a for_each got.
type Row struct {
	// Of is where the for_each stands, as [Source.At] does.
	Of string `json:"of"`
	// Number counts from 1, without the header.
	Number int `json:"number"`
	// Label is the start of its cells.
	Label  string    `json:"label"`
	Status RowStatus `json:"status"`
}

// A RowStatus says what became of a row.
type RowStatus string

// The statuses of a row.
const (
	RowDone       RowStatus = "done"
	RowDoneBefore RowStatus = "done_before" // by the run that this one resumes
	RowFailed     RowStatus = "failed"
	RowUnsure     RowStatus = "unsure" // an earlier run may have entered it, so it was left out
	RowWaiting    RowStatus = "waiting"
)

// A Verdict is the result of one check.
type Verdict struct {
	Check string `json:"check"`
	Holds bool   `json:"holds"`
	// Unknown is set for a check that does not hold because it could not be found out.
	Unknown bool `json:"unknown,omitempty"`
	// Got says what was found. Found quotes a file or lists a folder, and is never shown to a model.
	Got         string `json:"got,omitempty"`
	Found       string `json:"found,omitempty"`
	ModelJudged bool   `json:"model_judged,omitempty"`
	HeldBefore  bool   `json:"held_before,omitempty"`
}

// A Recipe is news of the recipe for a sentence.
type Recipe struct {
	Event RecipeEvent `json:"event"`
	// Text tells of it in one line.
	Text string `json:"text"`
	// Diff is a unified diff from the recipe as it was, or for a new one from nothing.
	Diff string `json:"diff,omitempty"`
}

// A RecipeEvent is something that happens to a recipe in a run.
type RecipeEvent string

// The events. The last three come after all steps and checks.
const (
	RecipeBegun    RecipeEvent = "begun"
	RecipeSkipped  RecipeEvent = "skipped" // a step that was plainly done
	RecipeDrifted  RecipeEvent = "drifted"
	RecipeResumed  RecipeEvent = "resumed"
	RecipeLearned  RecipeEvent = "learned"
	RecipeRepaired RecipeEvent = "repaired"
	RecipeRetired  RecipeEvent = "retired"
)
