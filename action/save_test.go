package action_test

import (
	"testing"

	"github.com/runtask/runtask/action"
)

func TestSaveAsNeedsAPathOnOneLine(t *testing.T) {
	for path, valid := range map[string]bool{"/a 日本.txt": true, "": false, "/a\n.txt": false} {
		if err := (action.Action{Verb: action.SaveAs, Path: path}).Validate(); (err == nil) != valid {
			t.Errorf("%q: got %v", path, err)
		}
	}
}

func TestSaveAsSaysThatItOverwrites(t *testing.T) {
	save := action.Action{Verb: action.SaveAs, Path: "/a.txt", Overwrite: true}
	if got, want := save.String(), `save_as "/a.txt" with overwrite`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
