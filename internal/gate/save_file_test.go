package gate

import (
	"os"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
)

func TestAnOldFileDoesNotPassForASave(t *testing.T) {
	path := desktest.File(t, "a.txt", "old")
	inWholeSeconds := time.Now().Add(time.Hour).Truncate(time.Second)
	if err := os.Chtimes(path, inWholeSeconds, inWholeSeconds); err != nil {
		t.Fatal(err)
	}
	file, err := newDestination(path, path)
	if err != nil {
		t.Fatal(err)
	}
	if file.landed() || file.untilRewriteShows() <= 0 {
		t.Errorf("landed is %t, and a rewrite would show in %v", file.landed(), file.untilRewriteShows())
	}
	if err := os.WriteFile(path, []byte("new"), 0o600); err != nil || !file.landed() {
		t.Errorf("a rewrite of the same size was missed: %v", err)
	}
}
