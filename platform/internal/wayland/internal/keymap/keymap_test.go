package keymap

import (
	"strings"
	"testing"

	"github.com/runtask/runtask/platform"
)

func TestEveryChordHasKeysAndLeavesNothingDown(t *testing.T) {
	keys := New()
	for text := range strings.FieldsSeq(`a A ? space ctrl+shift+s ctrl++ shift+tab altgr+e ctrl_r+alt_r+delete super_r+shift_r+f24 shift
		enter escape backspace insert home end pageup pagedown left right up down menu print pause capslock numlock scrolllock f1 f12
		kp_0 kp_9 kp_enter kp_add kp_subtract kp_multiply kp_divide kp_decimal kp_equal`) {
		chord, err := platform.ParseChord(text)
		if err != nil {
			t.Fatal(err)
		}
		down := map[int]bool{}
		strokes := keys.Strokes(chord)
		for _, s := range strokes {
			if down[s.Code] = s.IsDown; !s.IsDown {
				delete(down, s.Code)
			}
		}
		if !keys.Knows(chord.Key()) || len(down) > 0 || strokes[len(strokes)-1].Modifiers != 0 {
			t.Errorf("%s is struck as %v", text, strokes)
		}
	}
}

func TestKeepsWhatItHasLearntUntilItIsFull(t *testing.T) {
	keys := New()
	var many []platform.Key
	for r := '一'; r < '一'+200; r++ {
		many = append(many, platform.Key(r))
	}
	keys.Learn("é")
	keys.Learn(many[0], many...)
	if !keys.Knows("é") || !keys.IsFull() || keys.Knows(many[199]) {
		t.Fatal("it has forgotten too soon, or learnt too much")
	}
	if keys.Learn(many[199]); keys.Knows("é") || !keys.Knows(many[199]) || !keys.Knows("e") {
		t.Error("it has not made room")
	}
}
