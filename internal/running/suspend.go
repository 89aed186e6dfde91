package running

import (
	"os"
	"path/filepath"
	"slices"
)

// A Suspension lasts until [ResumeAll]. The zero value never ends.
type Suspension struct{ entry string }

// Suspend lists something that has been stopped, and waits for the person.
func Suspend(home, description string) (Suspension, error) {
	entry, err := newEntry(filepath.Join(home, "suspended"), description)
	return Suspension{entry}, err
}

// IsOver reports whether the person has resumed.
func (s Suspension) IsOver() bool { return s.entry != "" && !exists(s.entry) }

// End takes it off the list.
func (s Suspension) End() { _ = os.Remove(s.entry) }

// ResumeAll ends every suspension, and returns their descriptions.
func ResumeAll(home string) (resumed []string) {
	dir := filepath.Join(home, "suspended")
	entries, _ := os.ReadDir(dir) // with no folder, nothing has ever been suspended
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if description, _ := os.ReadFile(path); os.Remove(path) == nil {
			resumed = append(resumed, string(description))
		}
	}
	slices.Sort(resumed)
	return resumed
}
