// Package goal reads, validates and runs goal files.
//
// [Find] lists the files, [Load] reads one and finds all its mistakes, and a [Runner] runs a set.
// docs/goals.md describes the format.
package goal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/textfile"
)

const (
	// version is the newest format that is read. A file that names none is of version 1.
	version  = 1
	maxBytes = 256 << 10
)

// A Goal is a file with no mistakes.
type Goal struct {
	Name string
	// File is the path as it was given.
	File string
	// Secrets is the names of the environment variables that it needs.
	Secrets []string

	text string
	root *notation.Node
	// path is File made absolute.
	path    string
	given   Given
	hasRows bool
	tables  []string
	// sentences are to be carried out, and judged has the steps that a model must judge.
	sentences []sentence
	judged    []*notation.Node
}

// Given is what goals get from outside their files.
type Given struct {
	// Vars come before a goal's own.
	Vars map[string]string
	// Secrets is the names of those that every goal may use.
	Secrets []string
}

// A Mistake is what is wrong at one place of a file.
type Mistake struct {
	File string
	notation.Mistake
	// Source is the line that it is on.
	Source string
}

// Located returns the error with its file, line and column before it.
func (m Mistake) Located() *fault.Error {
	if m.Line == 0 {
		return fault.From(fmt.Errorf("%s: %w", m.File, m.Error))
	}
	return fault.From(fmt.Errorf("%s:%d:%d: %w", m.File, m.Line, m.Column, m.Error))
}

// Load reads a goal. It returns either the goal or its mistakes.
func Load(file string, given Given) (*Goal, []Mistake) {
	text, err := textfile.Read(file, maxBytes)
	if err != nil {
		return nil, unreadable(file, err)
	}
	return Parse(file, text, given)
}

func unreadable(file string, err error) []Mistake {
	return []Mistake{{File: file, Mistake: notation.Mistake{Error: fault.New(fault.Usage, "cannot read it: %w", withoutPath(err))}}}
}

// Parse is [Load] for a goal's text. The file is not read: it names the goal, and relative paths start beside it.
func Parse(file, text string, given Given) (*Goal, []Mistake) {
	path, err := filepath.Abs(file)
	if len(text) > maxBytes {
		err = fmt.Errorf("it is longer than %d KB", maxBytes>>10)
	}
	if err != nil {
		return nil, unreadable(file, err)
	}
	g := &Goal{File: file, text: textfile.Newlines(strings.TrimPrefix(text, "\ufeff")), path: path, given: given}
	root, mistake := notation.Parse(g.text)
	if mistake != nil {
		return nil, g.locate(*mistake)
	}
	g.root = root
	v := validator{reader: newReader(g, notation.Value{Later: true})}
	s := v.validate()
	if len(v.Mistakes) > 0 {
		return nil, g.locate(v.Mistakes...)
	}
	g.Name, g.Secrets, g.hasRows = s.name, s.secrets, v.hasRows
	return g, nil
}

func withoutPath(err error) error {
	if ofPath, ok := errors.AsType[*fs.PathError](err); ok {
		return ofPath.Err
	}
	return err
}

// locate puts mistakes in the file's order, and tells once of one that aliases repeat.
func (g *Goal) locate(found ...notation.Mistake) (mistakes []Mistake) {
	slices.SortStableFunc(found, func(a, b notation.Mistake) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Message, b.Message))
	})
	lines := strings.Split(g.text, "\n")
	for _, m := range slices.CompactFunc(found, func(a, b notation.Mistake) bool { return a.Place == b.Place && a.Message == b.Message }) {
		mistakes = append(mistakes, Mistake{g.File, m, lines[min(m.Line, len(lines))-1]})
	}
	return mistakes
}

// Text is the goal as it was written.
func (g *Goal) Text() string { return g.text }

// Tables returns the absolute paths of the CSV files that the goal is known to read before it runs.
func (g *Goal) Tables() []string { return g.tables }

// MayAskModel reports whether the goal has a sentence to carry out or to judge.
func (g *Goal) MayAskModel() bool { return len(g.sentences)+len(g.judged) > 0 }

// Uses reports whether the goal declares a variable or refers to it.
func (g *Goal) Uses(name string) bool {
	declared := g.root.Get("vars")
	return declared != nil && slices.ContainsFunc(declared.Pairs, func(p notation.Pair) bool { return p.Key.Text == name }) ||
		slices.Contains(notation.References(g.root), name)
}
