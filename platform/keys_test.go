package platform_test

import (
	"slices"
	"testing"

	"github.com/runtask/runtask/platform"
)

func TestParseChord(t *testing.T) {
	for text, want := range map[string]platform.Chord{
		"ctrl+s": {"ctrl", "s"}, "Ctrl + S": {"ctrl", "s"}, "Control_L+s": {"ctrl", "s"}, "S": {"S"},
		"CTRL+SHIFT+Page_Down": {"ctrl", "shift", "pagedown"}, "KP_0": {"kp_0"}, "Return": {"enter"}, "F12": {"f12"},
		"+": {"+"}, "ctrl++": {"ctrl", "+"}, "ctrl+plus": {"ctrl", "+"}, " ": {" "}, "space": {" "}, "_": {"_"},
		"Shift_R": {"shift_r"}, "alt+é": {"alt", "é"},
		"": nil, "ctrl+": nil, "++": nil, "a+b": nil, "f25": nil, "hello": nil, "\x1b": nil, "ctrl+c ctrl+v": nil,
	} {
		if got, err := platform.ParseChord(text); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestEnvIsAValue(t *testing.T) {
	base := platform.Env{"A=1", "AB=2", "C=3"}
	changed := base.With("A=x=y", "C")
	if !slices.Equal(changed, platform.Env{"AB=2", "A=x=y"}) || changed.Get("A") != "x=y" || base.Get("C") != "3" {
		t.Errorf("got %q from %q", changed, base)
	}
}
