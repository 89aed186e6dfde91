package jobs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/goal"
	"github.com/runtask/runtask/internal/home"
)

const maxGoalBytes = 16 << 20

// A GoalFile is a goal as it was when it was handed over, with what it needs on another machine.
type GoalFile struct {
	// Path is where it was, on Machine.
	Path    string            `json:"path"`
	Machine string            `json:"machine"`
	Text    string            `json:"text"`
	Vars    map[string]string `json:"vars,omitempty"`
	// Files are its recipes and tables, by their paths from its folder.
	Files map[string][]byte `json:"files,omitempty"`
}

// Pack makes a goal ready to be handed over.
func (b *Board) Pack(g *goal.Goal, vars map[string]string) (*GoalFile, error) {
	path, err := filepath.Abs(g.File)
	recipes, recipesErr := filepath.Abs(g.RecipeFile())
	if err = cmp.Or(err, recipesErr); err != nil {
		return nil, fault.New(fault.Usage, "cannot find the goal's folder: %w", err)
	}
	packed, size := &GoalFile{Path: path, Machine: b.machine, Text: g.Text(), Vars: vars, Files: map[string][]byte{}}, len(g.Text())
	if !b.db.isShared { // it is run where it is
		return packed, nil
	}
	for _, file := range append(g.Tables(), recipes) {
		name, _ := filepath.Rel(filepath.Dir(path), file)
		data, err := os.ReadFile(file)
		switch size += len(data); {
		case !filepath.IsLocal(name) || errors.Is(err, fs.ErrNotExist): // the goal may make it
		case err != nil:
			return nil, fault.New(fault.Usage, "cannot read a file of the goal: %w", err)
		case size > maxGoalBytes:
			return nil, fault.New(fault.Usage, "the goal and its files are larger than %d MB", maxGoalBytes>>20)
		default:
			packed.Files[filepath.ToSlash(name)] = data
		}
	}
	return packed, nil
}

// unpack reads a goal in its own folder, or where this machine has none such, in the job's.
func (b *Board) unpack(id string, spec Spec) (*goal.Goal, error) {
	f, path := spec.Goal, spec.Goal.Path
	if _, err := os.Stat(path); err != nil && f.Machine != b.machine {
		dir := filepath.Join(b.dir, id, "goal")
		path = filepath.Join(dir, filepath.Base(f.Path))
		err := writeWithin(dir, filepath.Base(path), []byte(f.Text))
		for name, data := range f.Files {
			err = cmp.Or(err, writeWithin(dir, name, data))
		}
		if err != nil {
			return nil, home.Cannot("unpack the goal", err)
		}
	}
	g, mistakes := goal.Parse(path, f.Text, goal.Given{Vars: f.Vars, Secrets: spec.Secrets})
	if len(mistakes) > 0 {
		return nil, mistakes[0].Located()
	}
	return g, nil
}

// writeWithin takes a name that another machine has given.
func writeWithin(dir, name string, data []byte) error {
	local, err := filepath.Localize(name)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, local)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return home.Replace(path, data)
}
