package loop

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyTheFilesThatATaskNamesAreToldOf(t *testing.T) {
	dir := t.TempDir()
	write := func(text string, names ...string) {
		for _, name := range names {
			path := filepath.Join(dir, name)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	write("old", "a.txt", "b.txt", "my notes.md", "private.txt", "private/b.txt")
	files := watchFiles(dir, `Change a.txt by b.txt, and turn "my notes.md" into c.csv.`)
	if write("longer", "private.txt", "txt"); files.news() != "" {
		t.Errorf("before any of them has changed: %s", files.news())
	}
	write("longer", "a.txt", "out/c.csv")
	if err := os.Remove(filepath.Join(dir, "my notes.md")); err != nil {
		t.Fatal(err)
	}
	const want = `"a.txt" has been written; "my notes.md" is gone; "out/c.csv" is new; "b.txt" is untouched`
	if got := files.news(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if !files.isNews() || files.isNews() {
		t.Error("it must be news once")
	}
}
