package loop

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/recipe"
)

// A Replay says how a run uses what earlier ones have learned. The default replays, heals and learns.
type Replay string

const (
	// NoReplay reads no recipe, word or hint. It still learns.
	NoReplay Replay = "off"
	// Frozen only replays. It asks no model and learns nothing, and ends as [Drift] where a recipe does not fit.
	Frozen Replay = "frozen"
)

// A memory is a run's way to the store and to its file of recipes. A fault of the store costs a warning, and never the run.
type memory struct {
	// store is nil if it cannot be used.
	store *experience.Store
	file  string
	warn  func(string)
	// inFile has the file's recipes, and fresh those that this run has learned and seen verified.
	inFile, fresh []*recipe.Recipe
	// ids has the store's id of each recipe that came from there.
	ids map[*recipe.Recipe]int64
}

// openMemory fails only for what a later version has written.
func openMemory(ctx context.Context, home string, task Task, warn func(string)) (m *memory, err error) {
	m = &memory{file: task.RecipeFile, warn: warn, ids: map[*recipe.Recipe]int64{}}
	if m.file != "" {
		var skipped []error
		if m.inFile, skipped, err = recipe.Load(m.file); err != nil {
			return nil, err
		}
		m.skip(skipped...)
	}
	switch {
	case task.Replay == Frozen && m.file != "":
	case task.Replay == Frozen || task.DryRun:
		m.store, err = experience.OpenToRead(ctx, home)
	default:
		m.store, err = experience.Open(ctx, home)
	}
	if errors.Is(err, experience.ErrTooNew) {
		return nil, err
	}
	m.doWithout(err)
	return m, nil
}

func (m *memory) close() {
	if m.store != nil {
		_ = m.store.Close() // all that it wrote is committed
	}
}

// doWithout gives up the store, if there is an error.
func (m *memory) doWithout(err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		m.warn(strings.TrimSuffix("going on without what was learned: "+err.Error()+"; "+fault.From(err).Hint, "; "))
		m.close()
		m.store = nil
	}
}

func (m *memory) skip(causes ...error) {
	for _, cause := range causes {
		m.warn("a corrupt recipe is skipped: " + cause.Error())
	}
}

// find returns the recipe that fits a sentence, or nil. Of those in the store it takes the ones that isOfApp accepts.
func (m *memory) find(ctx context.Context, s recipe.Sentence, isOfApp func(string) bool) *recipe.Recipe {
	if found := s.Choose(m.fresh); found != nil {
		return found
	}
	if m.file != "" || m.store == nil {
		return s.Choose(m.inFile)
	}
	stored, err := m.store.Recipes(ctx, s.MayFit)
	m.doWithout(err)
	var all []*recipe.Recipe
	for _, entry := range stored {
		recipes, skipped, err := recipe.Parse(entry.Text)
		if err = errors.Join(append(skipped, err)...); err != nil {
			m.skip(fmt.Errorf("number %d: %w", entry.ID, err))
		} else if len(recipes) == 1 && isOfApp(entry.App) {
			all, m.ids[recipes[0]] = append(all, recipes[0]), entry.ID
		}
	}
	return s.Choose(all)
}

func (m *memory) isRetired(ctx context.Context, r *recipe.Recipe) bool {
	if m.store == nil {
		return false
	}
	retired, err := m.store.IsRetired(ctx, recipe.Format(r))
	m.doWithout(err)
	return retired
}

func (m *memory) score(ctx context.Context, r *recipe.Recipe, passed bool) (retired bool) {
	if m.store == nil {
		return false
	}
	retired, err := m.store.Score(ctx, recipe.Format(r), passed)
	m.doWithout(err)
	return retired
}

// keep stores a recipe in the place of an earlier one, which may be nil.
func (m *memory) keep(ctx context.Context, r, was *recipe.Recipe) error {
	text := recipe.Format(r)
	if _, skipped, err := recipe.Parse(text); err != nil || len(skipped) > 0 {
		return fmt.Errorf("it could not be read again: %w", errors.Join(append(skipped, err)...))
	}
	if m.file == "" {
		if m.store == nil {
			return errors.New("there is no store")
		}
		return m.store.PutRecipe(ctx, experience.Recipe{App: r.App, Task: r.Task, Text: text}, m.ids[was])
	}
	others, _, err := recipe.Load(m.file) // another run may have written since
	if err != nil {
		return err
	}
	if m.store != nil {
		m.doWithout(m.store.ClearScore(ctx, text))
	}
	return recipe.Save(m.file, append(slices.DeleteFunc(others, func(other *recipe.Recipe) bool { return other.Task == r.Task }), r))
}

// hints tells how similar tasks have gone, each in one quoted line.
func (m *memory) hints(ctx context.Context, task, app string) (lines []string) {
	if m.store == nil {
		return nil
	}
	runs, err := m.store.Recall(ctx, task, app)
	m.doWithout(err)
	for _, run := range runs {
		ending := "was completed by"
		if !run.Completed {
			ending = "was NOT completed, after"
		}
		lines = append(lines, fmt.Sprintf("%s %s: %s", excerpt.Quote(run.Task, 120), ending, excerpt.Quote(run.Outline, 400)))
	}
	return lines
}

func (m *memory) record(ctx context.Context, run experience.Run, dir string) {
	if run.Name = filepath.Base(dir); m.store != nil {
		m.doWithout(m.store.Record(ctx, run))
	}
}

// HasRecipe reports whether [Agent.Run] has a recipe to try for a task, so that it may need no model. It does not use the desktop.
func (a *Agent) HasRecipe(ctx context.Context, task Task) bool {
	home, err := a.home()
	if err != nil || task.Replay == NoReplay || task.DryRun {
		return false
	}
	if heritage, err := inherit(task.Continues, task.redactedGoal()); err != nil || !isUntouched(heritage.Work) {
		return false
	}
	isFrozen := task.Replay == Frozen
	task.DryRun = true
	m, err := openMemory(ctx, home, task, func(string) {}) // the run tells of what is wrong
	if err != nil {
		return false
	}
	defer m.close()
	found := m.find(ctx, recipe.Sentence{Text: task.redactedGoal()}, func(string) bool { return true })
	return found != nil && found.ModelStep() == "" && (isFrozen || !m.isRetired(ctx, found))
}
