// Package typeface draws text in any script that a font of the machine has. [New] returns a [font.Face].
package typeface

import (
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/golang/freetype/truetype"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A Face is the Go font, and for letters that it lacks, the machine's. It is not safe to share.
type Face struct {
	font.Face
	size float64
	// files has nil for a file that is no font, and letters the face that draws each letter.
	files     map[string]font.Face
	letters   map[rune]font.Face
	hasLacked bool
}

// New returns a face whose size is in pixels. It reads no file until a letter needs one.
func New(size float64) *Face {
	f := &Face{size: size, files: map[string]font.Face{}, letters: map[rune]font.Face{}}
	f.Face = f.parse(goregular.TTF)
	return f
}

// HasLacked reports whether it has met a letter that no font has.
func (f *Face) HasLacked() bool { return f.hasLacked }

// Glyph implements [font.Face].
func (f *Face) Glyph(dot fixed.Point26_6, r rune) (image.Rectangle, image.Image, image.Point, fixed.Int26_6, bool) {
	return f.faceOf(r).Glyph(dot, r)
}

// GlyphBounds implements [font.Face].
func (f *Face) GlyphBounds(r rune) (fixed.Rectangle26_6, fixed.Int26_6, bool) {
	return f.faceOf(r).GlyphBounds(r)
}

// GlyphAdvance implements [font.Face].
func (f *Face) GlyphAdvance(r rune) (fixed.Int26_6, bool) { return f.faceOf(r).GlyphAdvance(r) }

func (f *Face) faceOf(r rune) font.Face {
	if f.letters[r] == nil {
		f.letters[r] = f.find(r)
	}
	return f.letters[r]
}

func (f *Face) find(r rune) font.Face {
	if has(f.Face, r) {
		return f.Face
	}
	for _, face := range f.files {
		if has(face, r) {
			return face
		}
	}
	for _, path := range candidates(r) {
		if _, isRead := f.files[path]; !isRead {
			data, _ := os.ReadFile(path) // one that is not there is no font
			if f.files[path] = f.parse(data); has(f.files[path], r) {
				return f.files[path]
			}
		}
	}
	f.hasLacked = true
	return f.Face
}

func has(face font.Face, r rune) bool {
	if face == nil {
		return false
	}
	_, ok := face.GlyphAdvance(r)
	return ok
}

// parse returns the first font of a file, or nil.
func (f *Face) parse(data []byte) font.Face {
	if len(data) == 0 {
		return nil
	}
	if collection, err := opentype.ParseCollection(data); err == nil {
		if first, err := collection.Font(0); err == nil {
			face, _ := opentype.NewFace(first, &opentype.FaceOptions{Size: f.size, DPI: 72, Hinting: font.HintingFull}) // it never fails
			return face
		}
	}
	// The older reader knows no CFF outlines, but takes tables that are not aligned, as WenQuanYi's are.
	if parsed, err := truetype.Parse(data); err == nil {
		return lenient{truetype.NewFace(parsed, &truetype.Options{Size: f.size}), parsed}
	}
	return nil
}

// A lenient face admits to a letter that it lacks, which package truetype's does not.
type lenient struct {
	font.Face
	font *truetype.Font
}

func (l lenient) GlyphAdvance(r rune) (fixed.Int26_6, bool) {
	advance, ok := l.Face.GlyphAdvance(r)
	return advance, ok && l.font.Index(r) != 0
}

// candidates returns fontconfig's choice for a letter, and the fonts with most scripts that macOS and Windows come with.
func candidates(r rune) []string {
	chosen, _ := exec.Command("fc-match", "--format=%{file}", "sans:charset="+strconv.FormatInt(int64(r), 16)).Output() // it may not be installed
	paths := []string{string(chosen), "/System/Library/Fonts/Supplemental/Arial Unicode.ttf", "/System/Library/Fonts/Hiragino Sans GB.ttc"}
	if windows := os.Getenv("SystemRoot"); windows != "" {
		for _, name := range []string{"msyh.ttc", "malgun.ttf", "segoeui.ttf"} {
			paths = append(paths, filepath.Join(windows, "Fonts", name))
		}
	}
	return paths
}
