package secret

import (
	"bytes"
	"encoding/json"
	"image"
	"maps"
	"slices"

	"github.com/runtask/runtask/platform"
)

const coversNote = "covers"

// covers is where secrets have been typed. It has none of their text.
type covers struct {
	Fields []string
	Areas  map[platform.WindowID][]image.Rectangle
}

// ShareCovers takes over where other processes have typed secrets, from a note on the desktop. From
// then on each new cover is noted there at once, so that it outlasts a kill. End drops those of closed windows.
func (v *Veil) ShareCovers() (end func()) {
	data, _ := v.Note(coversNote)
	var noted covers
	if json.Unmarshal(data, &noted) == nil {
		maps.Copy(v.drawn, noted.Areas)
		for _, ref := range noted.Fields {
			v.addField(ref)
		}
	}
	v.noted = v.encodeCovers()
	return v.noteCovers
}

// Expose is called before a secret goes to a window that names no field, and end once its cover is known.
// Meanwhile captures may show it, and another process would cover the whole window.
func (v *Veil) Expose(in platform.Window) (end func()) {
	v.exposed = in
	v.noteCovers()
	return func() {
		v.exposed = platform.Window{}
		v.noteCovers()
	}
}

// IsExposed reports whether a capture may show a secret just now.
func (v *Veil) IsExposed() bool { return v.exposed.ID != 0 }

func (v *Veil) noteCovers() {
	if v.noted == nil {
		return
	}
	maps.DeleteFunc(v.drawn, func(id platform.WindowID, _ []image.Rectangle) bool {
		return v.windows != nil && !slices.ContainsFunc(v.windows, func(w platform.Window) bool { return w.ID == id })
	})
	if now := v.encodeCovers(); !bytes.Equal(now, v.noted) {
		v.noted = now
		_ = v.SetNote(coversNote, now) // a desktop that is gone shows nothing
	}
}

func (v *Veil) encodeCovers() []byte {
	const mostFields = 500
	c := covers{v.fields[max(0, len(v.fields)-mostFields):], maps.Clone(v.drawn)}
	if v.IsExposed() {
		c.Areas[v.exposed.ID] = []image.Rectangle{{Max: v.exposed.Bounds.Size()}}
	}
	data, _ := json.Marshal(c) // it is plain data
	return data
}
