package platform

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
)

// A Key is one character, or the lower-case name of a key that types none:
// "ctrl", "enter", "f5", "kp_0". A Mac's Command key is "super".
type Key string

// A Chord is keys that are pressed together: any modifiers, then at most one other.
type Chord []Key

// Key is the key that the others are held for.
func (c Chord) Key() Key { return c[len(c)-1] }

// Holds reports whether the chord has a modifier such as "ctrl", on either side of the keyboard.
// AltGr counts as "alt" too, which it is on a Mac and in a US layout.
func (c Chord) Holds(modifier Key) bool {
	return slices.Contains(c, modifier) || slices.Contains(c, modifier+"_r") || modifier == "alt" && slices.Contains(c, "altgr")
}

var modifierKeys = strings.Fields("ctrl shift alt super altgr ctrl_r shift_r alt_r super_r")

var namedKeys = strings.Fields(`enter tab escape backspace delete insert home end pageup pagedown
	left right up down menu print pause capslock numlock scrolllock
	kp_enter kp_add kp_subtract kp_multiply kp_divide kp_decimal kp_equal`)

// keyAliases holds X keysym names and what people and models write, without underscores.
var keyAliases = map[string]Key{
	"control": "ctrl", "controll": "ctrl", "ctrll": "ctrl", "ctl": "ctrl", "controlr": "ctrl_r",
	"shiftl": "shift", "altl": "alt", "option": "alt", "isolevel3shift": "altgr",
	"superl": "super", "win": "super", "windows": "super", "meta": "super", "metal": "super",
	"cmd": "super", "command": "super",
	"return": "enter", "esc": "escape", "del": "delete", "ins": "insert",
	"prior": "pageup", "pgup": "pageup", "next": "pagedown", "pgdn": "pagedown",
	"arrowleft": "left", "arrowright": "right", "arrowup": "up", "arrowdown": "down",
	"apps": "menu", "contextmenu": "menu", "printscreen": "print",
	"space": " ", "spacebar": " ", "plus": "+", "minus": "-", "equal": "=", "equals": "=",
	"asterisk": "*", "slash": "/", "backslash": `\`, "period": ".", "comma": ",",
	"colon": ":", "semicolon": ";", "apostrophe": "'", "quotedbl": `"`, "grave": "`",
	"exclam": "!", "question": "?", "at": "@", "numbersign": "#", "dollar": "$", "percent": "%",
	"asciicircum": "^", "ampersand": "&", "underscore": "_", "bar": "|", "asciitilde": "~",
	"parenleft": "(", "parenright": ")", "bracketleft": "[", "bracketright": "]",
	"braceleft": "{", "braceright": "}", "less": "<", "greater": ">",
}

// ParseChord reads a chord such as "ctrl+s", "Control_L+s", "KP_0" or "ctrl++".
// Letter case is ignored, except that a capital on its own stays a capital.
func ParseChord(text string) (Chord, error) {
	names := splitChord(text)
	var chord Chord
	for i, name := range names {
		key, known := lookUpKey(name)
		if !known {
			return nil, fault.New(fault.Usage, "unknown key %q in %q", name, text).
				WithHint("write keys as ctrl+s, enter, f5 or KP_0")
		}
		if i < len(names)-1 && !slices.Contains(modifierKeys, string(key)) {
			return nil, fault.New(fault.Usage, "%q is not one chord: only ctrl, shift, alt, cmd and super can be held", text)
		}
		if len(names) > 1 {
			key = Key(strings.ToLower(string(key)))
		}
		chord = append(chord, key)
	}
	return chord, nil
}

func splitChord(text string) []string {
	if text != " " {
		text = strings.Join(strings.Fields(text), "")
	}
	if text == "+" {
		return []string{"+"}
	}
	if held, ok := strings.CutSuffix(text, "++"); ok {
		return append(strings.Split(held, "+"), "+")
	}
	return strings.Split(text, "+")
}

func lookUpKey(name string) (Key, bool) {
	if utf8.RuneCountInString(name) == 1 {
		return Key(name), strconv.IsGraphic([]rune(name)[0])
	}
	bare := strings.ReplaceAll(strings.ToLower(name), "_", "")
	if key, ok := keyAliases[bare]; ok {
		return key, true
	}
	for _, key := range slices.Concat(modifierKeys, namedKeys, numberedKeys()) {
		if strings.ReplaceAll(key, "_", "") == bare {
			return Key(key), true
		}
	}
	return "", false
}

func numberedKeys() (keys []string) {
	for n := range 24 {
		keys = append(keys, "f"+strconv.Itoa(n+1))
	}
	for n := range 10 {
		keys = append(keys, "kp_"+strconv.Itoa(n))
	}
	return keys
}
