package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/loop"
)

// goals returns the desktop suite. The comment on each goal's function is the way that its fewest counts.
func goals() []task {
	suite := []task{
		// Easy.
		goal("append-line", 3, appendLine),
		goal("correct-price", 2, correctPrice),
		goal("manual-lookup", 2, manualLookup),
		goal("percentage", 1, percentage),
		goal("rename-file", 3, renameFile),
		goal("replace-name", 4, replaceName),
		goal("square-root", 2, squareRoot),
		// Medium.
		goal("book-room", 5, bookRoom),
		goal("editor-settings", 5, editorSettings),
		goal("extract-file", 5, extractFile),
		goal("format-report", 9, formatReport),
		goal("rotate-picture", 6, rotatePicture),
		goal("sort-staff", 7, sortStaff),
		goal("update-customer", 5, updateCustomer),
		// Hard: long, or with two apps, dragging, or dialogs within dialogs.
		goal("enter-invoices", 6, enterInvoices),
		goal("frame-icon", 5, frameIcon),
		goal("make-certificate", 15, makeCertificate),
		goal("rename-function", 9, renameFunction),
		goal("sales-chart", 8, salesChart),
		goal("tidy-folder", 11, tidyFolder),
	}
	slices.SortFunc(suite, func(a, b task) int { return cmp.Compare(a.name, b.name) })
	for i, g := range draw(len(suite), len(suite)) {
		suite[i].group = g
	}
	return suite
}

// An errand is a goal with one seed's values.
type errand struct {
	sentence string
	launch   []string
	given    files
	// prepare, which may be nil, sets up what is not a plain file.
	prepare func() error
	// outputs names the files that the work may make, change or remove. All others must stay as they are.
	outputs []string
	judge   func(now files, answer string) error
}

func goal(name string, fewest int, compose func(context.Context, scene) errand) task {
	return task{suite: "goals", name: name, fewest: fewest, stage: func(ctx context.Context, s scene) (trial, error) {
		e := compose(ctx, s)
		if err := e.given.write(s.dir); err != nil {
			return trial{}, err
		}
		if e.prepare != nil {
			if err := e.prepare(); err != nil {
				return trial{}, err
			}
		}
		staged, err := readFiles(s.dir)
		return trial{Task: loop.Task{Goal: e.sentence, Launch: e.launch}, judge: func(_ context.Context, result loop.Result) error {
			now, err := readFiles(s.dir)
			if err != nil {
				return err
			}
			return worst(untouched(now, staged, e.outputs), e.judge(now, result.Answer))
		}}, err
	}}
}

// pick returns the value for the scene's seed.
func pick[T any](s scene, first, replay T) T {
	if s.seed == firstSeed {
		return first
	}
	return replay
}

// gsettings runs that tool on the scene's own settings.
func (s scene) gsettings(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "gsettings", args...)
	command.Env = s.desktop.Env()
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("gsettings %s: %w", strings.Join(args, " "), err)
	}
	return strings.TrimSpace(string(output)), nil
}

// files has contents by path, with slashes.
type files map[string]string

func (f files) write(dir string) error {
	for name, content := range f {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// readFiles leaves out the locks, backups and journals that apps keep beside an open file.
func readFiles(dir string) (files, error) {
	found, tree := files{}, os.DirFS(dir)
	return found, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(name, "~") || strings.HasSuffix(name, "-journal") {
			return err
		}
		content, err := fs.ReadFile(tree, name)
		found[name] = string(content)
		return err
	})
}
