package runs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/trace"
)

const (
	// scratchLife is how long a scratch folder is kept after its last change, and shortScratchLife the same for [Limits.All].
	scratchLife      = 7 * 24 * time.Hour
	shortScratchLife = time.Hour
	// birth is how long a run may take from making its folder to locking it and writing its first record.
	birth = time.Minute
)

// Limits say which runs go: those past any one of them. Zero is no limit.
type Limits struct {
	// Keep counts runs. A set's index goes with the runs of its time.
	Keep  int
	Age   time.Duration
	Bytes int64
	All   bool
}

// A Removal is a folder that this process has removed.
type Removal struct {
	// Kind is "run", "set" or "scratch folder".
	Kind, Name string
	Bytes      int64
}

// Prune removes old runs, oldest first and never a live one, and the scratch folders that have been left lying.
func Prune(ctx context.Context, home string, limits Limits) ([]Removal, error) {
	return StartPruning(ctx, home, limits)()
}

// StartPruning is [Prune] in the background. What is stored after it has returned is neither counted nor removed.
// Ending ctx leaves the rest for another time, and is no error.
func StartPruning(ctx context.Context, home string, limits Limits) (wait func() ([]Removal, error)) {
	folders, err := survey(home)
	s, done := sweep{err: err}, make(chan struct{})
	go func() {
		defer close(done)
		s.runs(ctx, home, surplus(ctx, newestFirst(folders), limits))
		s.scratch(ctx, home, limits)
	}()
	return func() ([]Removal, error) {
		<-done
		return s.removed, s.err
	}
}

// surplus returns the folders past the limits. It counts from the newest, so that two processes agree on what stays.
func surplus(ctx context.Context, folders []folder, limits Limits) []folder {
	var runs int
	var bytes int64
	for i, f := range folders {
		if ctx.Err() != nil {
			break
		}
		if !f.isSet {
			runs++
		}
		size, _ := measure(f.dir)
		bytes += size
		if limits.All || exceeds(runs, limits.Keep) || exceeds(time.Since(f.began), limits.Age) || exceeds(bytes, limits.Bytes) {
			return folders[i:]
		}
	}
	return nil
}

func exceeds[N ~int | ~int64](n, limit N) bool { return limit > 0 && n > limit }

// A sweep is what one pruning has done. It goes on after an error, and keeps the first.
type sweep struct {
	removed []Removal
	err     error
}

func (s *sweep) runs(ctx context.Context, home string, doomed []folder) {
	s.note(emptyTrash(storeOf(home)))
	for _, f := range slices.Backward(doomed) {
		switch isBeingBorn := !f.hasStart && time.Since(f.began) < birth; {
		case ctx.Err() != nil:
			return
		case f.isSet:
			s.remove("set", f.dir)
		case !isBeingBorn && !trace.IsLive(f.dir):
			s.remove("run", f.dir)
		}
	}
}

func (s *sweep) scratch(ctx context.Context, home string, limits Limits) {
	work, life := filepath.Join(home, "work"), scratchLife
	if limits.All {
		life = shortScratchLife
	}
	s.note(emptyTrash(work))
	entries, _ := os.ReadDir(work) // with no folder, no goal has run
	for _, entry := range entries {
		path := filepath.Join(work, entry.Name())
		if info, err := entry.Info(); err != nil || ctx.Err() != nil || !info.IsDir() || isTrash(path) || time.Since(info.ModTime()) <= life {
			continue // which spares a walk through the folders in use
		}
		if _, changed := measure(path); time.Since(changed) > life {
			s.remove("scratch folder", path)
		}
	}
}

func (s *sweep) remove(kind, dir string) {
	size, _ := measure(dir)
	err := discard(dir)
	if err == nil {
		s.removed = append(s.removed, Removal{kind, filepath.Base(dir), size})
	}
	if !errors.Is(err, errTaken) {
		s.note(err)
	}
}

func (s *sweep) note(err error) {
	if err != nil {
		s.err = cmp.Or(s.err, error(fault.New(fault.Usage, "cannot prune the stored runs: %w", err)))
	}
}

// PruneFolders holds those folders in parent that mayGo names to an age and a size. The ones that changed last stay.
func PruneFolders(ctx context.Context, parent string, limits Limits, mayGo func(name string) bool) error {
	var folders []folder
	entries, _ := os.ReadDir(parent) // no folder has nothing to prune
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.IsDir() && mayGo(entry.Name()) {
			folders = append(folders, folder{dir: filepath.Join(parent, entry.Name()), began: info.ModTime()})
		}
	}
	slices.SortFunc(folders, func(a, b folder) int { return b.began.Compare(a.began) })
	var s sweep
	s.note(emptyTrash(parent))
	for _, f := range surplus(ctx, folders, limits) {
		s.remove("folder", f.dir)
	}
	return s.err
}
