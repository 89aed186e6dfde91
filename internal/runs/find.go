package runs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/trace"
)

// Find returns the folder of the run that a person names: by its id, by a start or an end
// that no other id has, as "last", or by the path of its folder or of a file in that.
func Find(home, id string) (dir string, err error) {
	const mostListed = 5
	folders, err := surveyRuns(home)
	if err != nil {
		return "", err
	}
	if id == "last" {
		if len(folders) == 0 {
			return "", fault.New(fault.Usage, "no run is stored in %s", storeOf(home))
		}
		return newestFirst(folders)[0].dir, nil
	}
	if i := slices.IndexFunc(folders, func(f folder) bool { return f.id == id }); i >= 0 {
		return folders[i].dir, nil
	}
	if dir, isPath := byPath(id); isPath {
		return filepath.Abs(dir)
	}
	folders = slices.DeleteFunc(folders, func(f folder) bool { return id == "" || !strings.HasPrefix(f.id, id) && !strings.HasSuffix(f.id, id) })
	switch len(folders) {
	case 0:
		return "", fault.New(fault.Usage, "there is no run %q", id).WithHint("run-task runs lists them")
	case 1:
		return folders[0].dir, nil
	}
	ambiguous := fault.New(fault.Usage, "%d runs match %q", len(folders), id).WithHint("give more of the id, such as its last digits")
	for _, f := range newestFirst(folders)[:min(len(folders), mostListed)] {
		ambiguous = ambiguous.WithEvidence(f.id)
	}
	return "", ambiguous
}

func byPath(path string) (dir string, isRun bool) {
	info, err := os.Stat(path)
	if err != nil {
		return "", false
	}
	if !info.IsDir() {
		path = filepath.Dir(path)
	}
	_, err = os.Lstat(filepath.Join(path, trace.FileName))
	return path, err == nil
}
