package spelling_test

import (
	"testing"

	"github.com/runtask/runtask/internal/spelling"
)

func TestHasWords(t *testing.T) {
	for _, c := range []struct {
		text, phrase string
		want         bool
	}{
		{"437", "437", true}, {"It is 437.", "437", true}, {"23×19=437", "437", true}, {"14370 or 437", "437", true},
		{"A-437", "437", true}, {"−437", "-437", true}, {"a\u00a0 b\n", "a b", true}, {"合计42元", "42", true}, {"文件已保存了", "保存", true},
		{"cafe\u0301", "café", true},
		{"14370", "437", false}, {"437.5", "437", false}, {"0.437", "437", false}, {"1,437", "437", false}, {"437,000", "437", false},
		{"-437", "437", false}, {"= −437", "437", false}, {"Unsaved", "saved", false}, {"Saved", "saved", false}, {"café", "caf", false}, {"a", "", false},
	} {
		if got := spelling.HasWords(c.text, c.phrase); got != c.want {
			t.Errorf("%q in %q: got %v", c.phrase, c.text, got)
		}
	}
}

func TestKey(t *testing.T) {
	for name, want := range map[string]string{"Save  As… ": "save as", "Open...": "open", "Name :": "name", "...": "...", "STRASSE": "strasse", "Straße": "strasse"} {
		if got := spelling.Key(name); got != want {
			t.Errorf("%q: got %q", name, got)
		}
	}
}
