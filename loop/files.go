package loop

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
)

var fileEnding = regexp.MustCompile(`\S\.\pL\w{0,4}\b`)

// namedFiles watches the files that a sentence names, since many apps show no sign of having saved. It opens none.
type namedFiles struct {
	dir, sentence string
	atStart       map[string]fs.FileInfo
	lastNews      string
}

// watchFiles looks in a folder and those just below it. It watches nothing in a folder that is too large.
func watchFiles(dir, sentence string) (w namedFiles) {
	if fileEnding.MatchString(sentence) {
		w = namedFiles{dir: dir, sentence: sentence}
		w.atStart = w.find()
	}
	return w
}

// find returns nil if it has not seen all.
func (w *namedFiles) find() map[string]fs.FileInfo {
	const mostEntries = 2000
	found, seen := map[string]fs.FileInfo{}, 0
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		entries, _ := fs.ReadDir(os.DirFS(w.dir), folders[0]) // what cannot be read has no news
		if seen += len(entries); seen > mostEntries {
			return nil
		}
		for _, entry := range entries {
			name := entry.Name()
			if entry.IsDir() && folders[0] == "." && !strings.HasPrefix(name, ".") {
				folders = append(folders, name)
			} else if !entry.IsDir() && fileEnding.MatchString(name) && spelling.IndexWords(w.sentence, name) >= 0 {
				if info, err := entry.Info(); err == nil {
					found[path.Join(folders[0], name)] = info
				}
			}
		}
	}
	return found
}

// isNews reports whether there is other news than when it was last called.
func (w *namedFiles) isNews() bool {
	was := w.lastNews
	w.lastNews = w.news()
	return w.lastNews != was
}

// news says what has become of them, or is "" if none has changed.
func (w *namedFiles) news() string {
	const mostTold = 10
	if w.atStart == nil {
		return ""
	}
	now := w.find()
	if now == nil {
		return ""
	}
	all := maps.Clone(now)
	maps.Copy(all, w.atStart)
	var changed, same []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		switch was, is, quoted := w.atStart[name], now[name], excerpt.Quote(name, 200); {
		case was == nil:
			changed = append(changed, quoted+" is new")
		case is == nil:
			changed = append(changed, quoted+" is gone")
		case !is.ModTime().Equal(was.ModTime()) || is.Size() != was.Size():
			changed = append(changed, quoted+" has been written")
		case path.Dir(name) == ".":
			same = append(same, quoted+" is untouched")
		}
	}
	if len(changed) == 0 {
		return ""
	}
	told := slices.Concat(changed, same)
	return strings.Join(told[:min(len(told), mostTold)], "; ")
}
