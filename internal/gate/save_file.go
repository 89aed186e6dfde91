package gate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// A destination is where a save is to land, and what was there before. No file's content is read.
type destination struct {
	// shown is path with its secrets hidden.
	path, shown string
	// was is nil for a new file.
	was fs.FileInfo
	// namesakes is the files whose names differ from it only in their extension.
	namesakes map[string]fs.FileInfo
	// isCompletable is set if a name in the folder begins with the file's.
	isCompletable bool
}

func newDestination(path, shown string) (*destination, error) {
	d := &destination{path: path, shown: shown}
	if !filepath.IsAbs(path) || strings.ContainsFunc(path, unicode.IsControl) || !utf8.ValidString(path) {
		return nil, fault.New(fault.Unsupported, "%s is not a whole path; give it from the root, on one line", d)
	}
	folder, folderErr := os.Stat(filepath.Dir(path))
	was, err := os.Stat(path)
	switch {
	case errors.Is(folderErr, fs.ErrNotExist) || folderErr == nil && !folder.IsDir():
		return nil, fault.New(fault.NotFound, "there is no folder %s", quotePath(filepath.Dir(shown))).WithHint("make the folder first")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, fault.New(fault.Unsupported, "cannot save to %s: %w", d, errors.Unwrap(err)) // the error itself has the secrets
	case err == nil && was.IsDir():
		return nil, fault.New(fault.Unsupported, "%s is a folder; add the file's name", d)
	case err == nil && !was.Mode().IsRegular():
		return nil, fault.New(fault.Unsupported, "%s is not an ordinary file", d)
	}
	d.was, d.namesakes = was, d.listNamesakes()
	d.isCompletable = slices.ContainsFunc(d.neighbours(), func(e fs.DirEntry) bool {
		return strings.HasPrefix(strings.ToLower(e.Name()), strings.ToLower(filepath.Base(path)))
	})
	return d, nil
}

func (d *destination) String() string { return quotePath(d.shown) }
func (d *destination) existed() bool  { return d.was != nil }

// landed reports whether the file is new, or has been written again.
func (d *destination) landed() bool {
	now, err := os.Stat(d.path)
	return err == nil && wasWritten(d.was, now)
}

// size is 0 for a file that is not there.
func (d *destination) size() int64 {
	if now, err := os.Stat(d.path); err == nil {
		return now.Size()
	}
	return 0
}

// untilRewriteShows is how long a rewrite could still get the old file's time, where a disk counts in seconds, or as FAT does in twos.
func (d *destination) untilRewriteShows() time.Duration {
	const tick = 2 * time.Second
	if !d.existed() || d.was.ModTime().Nanosecond() != 0 {
		return 0
	}
	return min(tick, time.Until(d.was.ModTime().Add(tick)))
}

// stray returns a namesake that has been written meanwhile, as it may be shown.
func (d *destination) stray() (shown string, found bool) {
	for extension, now := range d.listNamesakes() {
		if wasWritten(d.namesakes[extension], now) {
			return withoutExtension(d.shown) + extension, true
		}
	}
	return "", false
}

// listNamesakes has each file by what follows the common stem, such as ".ods" or ".txt.ods".
func (d *destination) listNamesakes() map[string]fs.FileInfo {
	name, found := filepath.Base(d.path), map[string]fs.FileInfo{}
	for _, entry := range d.neighbours() {
		extension, fits := strings.CutPrefix(entry.Name(), withoutExtension(name))
		if !fits || entry.Name() == name || !strings.HasPrefix(extension, ".") {
			continue
		}
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			found[extension] = info
		}
	}
	return found
}

func (d *destination) neighbours() []fs.DirEntry {
	entries, _ := os.ReadDir(filepath.Dir(d.path)) // a folder that cannot be listed may still be saved to
	return entries
}

func wasWritten(was, now fs.FileInfo) bool {
	return was == nil || !os.SameFile(was, now) || was.Size() != now.Size() || !was.ModTime().Equal(now.ModTime())
}

// withoutExtension leaves a name such as .profile whole.
func withoutExtension(path string) string {
	return strings.TrimSuffix(path, filepath.Ext(strings.TrimPrefix(filepath.Base(path), ".")))
}

func quotePath(path string) string { return excerpt.Quote(path, longestMessage) }
