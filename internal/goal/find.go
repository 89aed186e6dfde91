package goal

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/recipe"
)

// Find returns the goal files at paths, each once: files as they are named, and in
// folders, all YAML and JSON files at any depth, apart from recipes and what begins with . or _.
func Find(paths []string) ([]string, error) {
	f := finder{seen: map[string]bool{}}
	for _, path := range paths {
		before := f.met
		if err := f.visit(path, true); err != nil {
			return nil, fault.New(fault.Usage, "cannot read the folder %s: %w", path, err)
		}
		if f.met == before && (len(paths) == 1 || !strings.HasSuffix(path, recipe.FileSuffix)) { // a shell's *.yaml names recipes too
			return nil, fault.New(fault.Usage, "%s has no goal: a .yaml, .yml or .json file that is no recipe", path).WithHint("run-task goal --new %s writes one", filepath.Join(path, "first.yaml"))
		}
	}
	if len(f.files) == 0 {
		return nil, fault.New(fault.Usage, "these files are recipes, and no goals")
	}
	return f.files, nil
}

type finder struct {
	files []string
	// seen has real paths, so that a link neither repeats a goal nor leads round in a circle. met counts repeats too.
	seen map[string]bool
	met  int
}

func (f *finder) visit(path string, isNamed bool) error {
	info, err := os.Stat(path)
	isFolder, resolved := err == nil && info.IsDir(), realPath(path)
	if !isFolder && (!isNamed && !isGoalName(path) || strings.HasSuffix(path, recipe.FileSuffix)) {
		return nil
	}
	if f.seen[resolved] || !isFolder {
		f.met++
	}
	if f.seen[resolved] {
		return nil
	}
	if f.seen[resolved] = true; !isFolder {
		f.files = append(f.files, path) // of one that is not there, Load tells beside the other files' mistakes
		return nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if err == nil && !strings.ContainsAny(entry.Name()[:1], "._") {
			err = f.visit(filepath.Join(path, entry.Name()), false)
		}
	}
	return err
}

func isGoalName(path string) bool {
	name := strings.ToLower(path)
	return slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)) && !strings.HasSuffix(name, ".schema.json")
}

// realPath is the same for all the ways to name a file.
func realPath(path string) string {
	whole, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(whole)
	return cmp.Or(resolved, whole)
}
