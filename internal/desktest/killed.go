package desktest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/trace"
)

// KilledAfter returns a folder with a run's trace as a kill would have left it: just after its last record of a type, and in the middle of the next.
func KilledAfter(t testing.TB, runDir, kind string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(runDir, trace.FileName))
	text := string(data)
	at := strings.LastIndex("\n"+text, "\n"+`{"type":"`+kind+`"`)
	if err != nil || at < 0 {
		t.Fatalf("there is no %s record (%v) in\n%s", kind, err, text)
	}
	last, _, _ := strings.Cut(text[at:], "\n")
	return filepath.Dir(File(t, trace.FileName, text[:at]+last+"\n"+`{"type":"eff`))
}
