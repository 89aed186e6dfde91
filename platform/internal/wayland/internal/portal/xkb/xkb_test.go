package xkb_test

import (
	"flag"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/keysym"
	"github.com/runtask/runtask/platform/internal/wayland/internal/portal/xkb"
)

// threeLayouts has pieces of German, Russian and American keyboards, in the forms that versions of libxkbcommon write.
const threeLayouts = `xkb_keymap {
xkb_keycodes "(unnamed)" { minimum = 8; <AE02> = 11; <AD01> = 24; <AD06> = 29; <RTRN> = 36; <AC02> = 39; <AB01> = 52; <LALT> = 64; <KP1> = 87; <I300> = 300; };
xkb_symbols "(unnamed)" {
	name[Group1]="German";
	key <I300> { [ at, Control_L ] };
	key <AE02> { symbols[Group1]= [ 2, quotedbl, twosuperior, at ], symbols[Group2]= [ 2, quotedbl, U20AC ], symbols[Group3]= [ 2, at ] };
	key <AD01> { symbols[1]= [ 0x71, 0x22, 0x10020ac ], symbols[2]= [ Cyrillic_shorti ], symbols[3]= [ Q, quotedbl, U20AC ] };
	key <AD06> { symbols[Group1]= [ z ], symbols[Group2]= [ Cyrillic_en ], symbols[Group3]= [ y ] };
	key <RTRN> {	[          Return, eacute ] };
	key <AC02> {
		type[Group1]= "ALPHABETIC",
		symbols[Group1]= [ s, S ],
		actions[Group1]= [ NoAction(), NoAction() ],
		symbols[Group2]= [ Cyrillic_yeru, Cyrillic_YERU ],
		symbols[Group3]= [ s, S ]
	};
	key <AB01> { symbols[Group1]= [ y ], symbols[Group2]= [ Cyrillic_ya ], symbols[Group3]= [ z ] };
	key <LALT> { [ Alt_L, Meta_L ] };
};};`

func TestOnlyWhatEveryLayoutReachesIsHad(t *testing.T) {
	keymap := xkb.Parse(threeLayouts)
	for key, want := range map[platform.Key]bool{
		"2": true, `"`: true, "€": true, "é": true, "enter": true, "alt": true, "ctrl": true,
		"s": false, "²": false, "中": false, "super": false,
		"@": false, // its first place in German is on the fourth level
	} {
		if got := keymap.Has(keysym.Of(key)); got != want {
			t.Errorf("%q: got %t", key, got)
		}
	}
}

func TestASymbolIsShiftedIfAnyLayoutShiftsIt(t *testing.T) {
	keymap := xkb.Parse(threeLayouts)
	for key, want := range map[platform.Key]bool{`"`: true, "€": true, "S": true, "2": false, "s": false, "enter": false, "中": false} {
		if got := keymap.IsShifted(keysym.Of(key)); got != want {
			t.Errorf("%q: got %t", key, got)
		}
	}
}

func TestAShortcutNeedsOnePlainKey(t *testing.T) {
	keymap := xkb.Parse(threeLayouts)
	for key, want := range map[platform.Key]uint32{"s": 31, "q": 16, "z": 0, "S": 0, "w": 0} {
		if got, ok := keymap.Shortcut(keysym.Of(key)); got != want || ok != (want != 0) {
			t.Errorf("%q: got %d, %t; want %d", key, got, ok, want)
		}
	}
}

func TestADamagedKeymapInventsNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(threeLayouts)).Draw(t, "from")
		to := rapid.IntRange(from, len(threeLayouts)).Draw(t, "to")
		if keymap := xkb.Parse(threeLayouts[:from] + threeLayouts[to:]); keymap.Has(keysym.Of("中")) || keymap.Has(0) {
			t.Error("it has a symbol that is on no key")
		}
	})
}

// TestMain seeds the properties, unless the command line does.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}
