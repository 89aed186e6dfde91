package keys

import (
	"fmt"
	"strings"
	"testing"

	"github.com/runtask/runtask/platform"
)

func layout(keys map[rune]int16) func(uint16) int16 {
	return func(character uint16) int16 {
		if found, ok := keys[rune(character)]; ok {
			return found
		}
		return -1
	}
}

func TestChordsBecomeKeys(t *testing.T) {
	german := layout(map[rune]int16{'f': 0x46, 'F': 0x146, '/': 0x137, '@': 0x651, '=': 0x130, '\uf600': 0x41})
	russian := layout(map[rune]int16{'ы': 0x53})
	for _, c := range []struct {
		keyboard    Keyboard
		chord, want string
	}{
		{Keyboard{Find: german}, "f", "46"},
		{Keyboard{Find: german}, "F", "a0 46"},
		{Keyboard{german, true}, "F", "46"},
		{Keyboard{german, true}, "ctrl+f", "a2 46"},
		{Keyboard{german, true}, "/", "a0 37"},
		{Keyboard{Find: german}, "ctrl+shift+/", "a2 a0 37"},
		{Keyboard{Find: german}, "@", "a2 a4 51"},
		{Keyboard{Find: german}, "KP_Equal", "a0 30"},
		{Keyboard{Find: german}, "😀", ""},
		{Keyboard{Find: russian}, "ctrl+s", "a2 53"},
		{Keyboard{Find: russian}, "s", ""},
		{Keyboard{Find: russian}, "shift+left", "a0 25e"},
		{Keyboard{Find: russian}, "alt+F4", "a4 73"},
		{Keyboard{Find: russian}, "f24", "87"},
		{Keyboard{Find: russian}, "KP_7", "67"},
		{Keyboard{Find: russian}, "KP_Enter", "de"},
	} {
		chord, err := platform.ParseChord(c.chord)
		if err != nil {
			t.Fatal(err)
		}
		keys, ok := c.keyboard.For(chord)
		var got []string
		for _, key := range keys {
			got = append(got, fmt.Sprintf("%x%s", key.Virtual, map[bool]string{true: "e"}[key.IsExtended]))
		}
		if strings.Join(got, " ") != c.want || ok != (c.want != "") {
			t.Errorf("%s is %q, %v; want %q", c.chord, got, ok, c.want)
		}
	}
}
