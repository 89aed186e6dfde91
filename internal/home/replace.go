package home

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/gofrs/flock"
)

// Replace writes a file whole or not at all, readable by its owner alone.
func Replace(path string, data []byte) error {
	draft := path + "." + rand.Text() // others may be doing the same
	err := os.WriteFile(draft, data, 0o600)
	if err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
	}
	return err
}

// Once returns the text of a file, after writing fresh there if there is none. Processes that race all get the same.
func Once(path, fresh string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		lock := flock.New(path + ".lock")
		_ = lock.Lock() // where a file system has no locks, the last one wins
		defer lock.Close()
		if text, err = os.ReadFile(path); errors.Is(err, fs.ErrNotExist) {
			return fresh, Replace(path, []byte(fresh+"\n"))
		}
	}
	return strings.TrimSpace(string(text)), err
}
