// Package xkb reads the keymap that a compositor gives its apps, to tell which symbols it can type.
//
// Only the app that has the keyboard is told which of a keymap's layouts is in use, so every answer holds for all of them.
package xkb

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// reachableLevels are the plain one, and those of Shift and of AltGr. GNOME presses no other modifier for a symbol.
	reachableLevels = 3
	// evdevOffset is what XKB adds to the kernel's codes.
	evdevOffset = 8
	maxLayouts  = 4
)

var (
	keycodeLine = regexp.MustCompile(`<([^>]+)>\s*=\s*(\d+);`)
	keyBlock    = regexp.MustCompile(`(?s)\bkey\s*<([^>]+)>\s*\{(.*?)\}\s*;`)
	symbolList  = regexp.MustCompile(`(?:^|symbols\[\w+\]\s*=)\s*\[([^\]]*)\]`)
)

// A Keymap has, for each layout, the first place of each symbol, which is where the compositor takes it from.
type Keymap []map[uint32]place

type place struct{ code, level int }

// Parse reads a keymap as libxkbcommon writes it. What it cannot read counts as missing.
func Parse(text string) Keymap {
	codes := map[string]int{}
	for _, line := range keycodeLine.FindAllStringSubmatch(text, -1) {
		codes[line[1]], _ = strconv.Atoi(line[2])
	}
	type key struct {
		code    int
		layouts [][]string
	}
	var keys []key
	count := 0
	for _, block := range keyBlock.FindAllStringSubmatch(text, -1) {
		if k := (key{codes[block[1]], symbolList.FindAllStringSubmatch(block[2], maxLayouts)}); k.code > evdevOffset && k.layouts != nil {
			keys, count = append(keys, k), max(count, len(k.layouts))
		}
	}
	slices.SortFunc(keys, func(a, b key) int { return cmp.Compare(b.code, a.code) })
	keymap := make(Keymap, count)
	for layout := range keymap {
		keymap[layout] = map[uint32]place{}
		for _, k := range keys { // from last to first, so that the first stays
			names := strings.Split(k.layouts[layout%len(k.layouts)][1], ",")
			for level, name := range slices.Backward(names) {
				keymap[layout][symbolNamed(strings.TrimSpace(name))] = place{k.code, level}
			}
		}
		delete(keymap[layout], 0)
	}
	return keymap
}

// Has reports whether the compositor can type a symbol, whichever layout is in use.
func (k Keymap) Has(symbol uint32) bool {
	for _, layout := range k {
		if at, ok := layout[symbol]; !ok || at.level >= reachableLevels {
			return false
		}
	}
	return len(k) > 0
}

// IsShifted reports whether the compositor may press Shift or AltGr for a symbol.
func (k Keymap) IsShifted(symbol uint32) bool {
	return slices.ContainsFunc(k, func(layout map[uint32]place) bool { return layout[symbol].level > 0 })
}

// Shortcut returns the evdev code of the key that stands for a symbol in shortcuts. Under a layout that lacks it, as
// a Russian one lacks the s of ctrl+s, apps go by the other layouts. There is none if those do not agree.
func (k Keymap) Shortcut(symbol uint32) (code uint32, ok bool) {
	var agreed place
	for _, layout := range k {
		switch at, has := layout[symbol]; {
		case !has:
		case at.level > 0 || ok && at != agreed:
			return 0, false
		default:
			agreed, code, ok = at, uint32(at.code-evdevOffset), true
		}
	}
	return code, ok
}
