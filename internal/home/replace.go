package home

import "os"

// Replace writes a file whole or not at all, readable by its owner alone.
func Replace(path string, data []byte) error {
	draft := path + ".new"
	if err := os.WriteFile(draft, data, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
