package recipe

import (
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/crop"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
	"github.com/runtask/runtask/som/locate"
)

// isByPicture is true of a step whose target has no words, so that only its picture can find it.
func (s Step) isByPicture() bool { return s.Picture != nil && s.Target.Name == "" }

// withPicture anchors a step on how its target looked as well, and on that alone where its words do not tell it from all others.
// One in a row that the task names keeps to its words, since the next task may name another.
func (c *compiler) withPicture(s Step, m *Move, isAnchored bool) (_ Step, ok bool) {
	switch {
	case m.Picture == nil || s.Verb == action.Drag || s.Verb == action.Read || isAnchored && mentions(c.Text, plain(s.Target.Near)):
		return s, isAnchored
	case m.At == nil:
		s.Target, s.Follows = action.Target{Role: string(platform.RoleImage)}, ""
	case !isAnchored || s.Target.Name == "" || s.Target.Near+s.Follows != "":
		s.Target, s.Follows = action.Target{Role: string(m.At.Role)}, ""
	}
	s.Picture = m.Picture
	return s, true
}

// guardPicture keeps a picture from standing for a choice that another task, or another screen, would have made otherwise.
func (c *compiler) guardPicture(d *draft) {
	f := d.move.Before
	place := &som.Element{Element: platform.Element{Window: f.Window.ID, Bounds: d.Picture.Bounds(f)}}
	switch {
	case ranks(c.wording()):
		d.Step = d.forModel("its target has no name, and the task picks something by its order or size")
	case slices.ContainsFunc(textsWhere(f, func(e *som.Element) bool { return som.SameRow(e, place) && !isField(e) }), c.namesValue):
		c.pinAll()
	}
}

// findByPicture is for a target that words have not found, with that error.
func (c Cue) findByPicture(f *som.Frame, unfound error) (locate.Match, error) {
	at, err := c.Picture.Find(f)
	switch {
	case err == nil:
		return locate.Match{Point: at}, nil
	case unfound == nil:
		return locate.Match{}, err
	}
	return locate.Match{}, fault.From(unfound).WithEvidence(err.Error())
}

// controlAt returns what is drawn at a point, or nil.
func controlAt(f *som.Frame, p image.Point) *som.Element {
	if under := f.Where(func(e *som.Element) bool { return e.IsDrawn() && e.Control && p.In(e.Bounds) }); len(under) == 1 {
		return under[0]
	}
	return nil
}

// samePicture is also true of none.
func samePicture(a, b *album.Snap) bool {
	return a == b || a != nil && b != nil && a.Crop.Same(b.Crop)
}

// doesSame reports whether two steps are one action on one target.
func (s Step) doesSame(other Step) bool {
	return s.Action == other.Action && (!s.isByPicture() && !other.isByPicture() || samePicture(s.Picture, other.Picture))
}

func formatPicture(s *album.Snap) string {
	return fmt.Sprintf("%d,%d %s", s.At.X, s.At.Y, base64.StdEncoding.EncodeToString(s.Crop.PNG()))
}

func parsePicture(text string) (*album.Snap, error) {
	var s album.Snap
	var encoded string
	if _, err := fmt.Sscanf(text, "%d,%d %s", &s.At.X, &s.At.Y, &encoded); err != nil {
		return nil, errors.New("want a place and a PNG in base64, as in \"12,34 iVBOR…\"")
	}
	if max(s.At.X, -s.At.X, s.At.Y, -s.At.Y) > 1<<16 {
		return nil, errors.New("its place is on no screen")
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err == nil {
		s.Crop, err = crop.Decode(data)
	}
	return &s, err
}
