package xkb

import (
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/keysym"
)

// latin1 has the names of the symbols from 0xa0 on.
var latin1 = strings.Fields(`nobreakspace exclamdown cent sterling currency yen brokenbar section diaeresis copyright ordfeminine
	guillemotleft notsign hyphen registered macron degree plusminus twosuperior threesuperior acute mu paragraph periodcentered cedilla
	onesuperior masculine guillemotright onequarter onehalf threequarters questiondown
	Agrave Aacute Acircumflex Atilde Adiaeresis Aring AE Ccedilla Egrave Eacute Ecircumflex Ediaeresis Igrave Iacute Icircumflex Idiaeresis
	ETH Ntilde Ograve Oacute Ocircumflex Otilde Odiaeresis multiply Oslash Ugrave Uacute Ucircumflex Udiaeresis Yacute THORN ssharp
	agrave aacute acircumflex atilde adiaeresis aring ae ccedilla egrave eacute ecircumflex ediaeresis igrave iacute icircumflex idiaeresis
	eth ntilde ograve oacute ocircumflex otilde odiaeresis division oslash ugrave uacute ucircumflex udiaeresis yacute thorn ydiaeresis`)

// misread are names of symbols that [platform.ParseChord] takes for another key.
var misread = []string{"Meta_L", "Meta_R"}

// symbolNamed knows numbers, Latin-1 and the keys of a chord. Any other name is 0.
func symbolNamed(name string) uint32 {
	if digits, ok := strings.CutPrefix(name, "0x"); ok {
		symbol, _ := strconv.ParseUint(digits, 16, 32)
		return uint32(symbol)
	}
	if digits, ok := strings.CutPrefix(name, "U"); ok {
		if character, err := strconv.ParseUint(digits, 16, 21); err == nil {
			return keysym.Of(platform.Key(rune(character)))
		}
	}
	if i := slices.Index(latin1, name); i >= 0 {
		return 0xa0 + uint32(i)
	}
	if chord, err := platform.ParseChord(name); err == nil && len(chord) == 1 && !slices.Contains(misread, name) {
		return keysym.Of(chord[0])
	}
	return 0
}
