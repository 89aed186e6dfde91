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
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/platform"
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
	if s.Picture = m.Picture; !m.Before.IsKeypad() {
		s.Target.Near = escape(c.askedBeside(m))
	}
	return s, true
}

// askedBeside returns a text in the row of a move's picture that has a word of the task, such as a first name. It may be why that row was chosen.
func (c *compiler) askedBeside(m *Move) string {
	for _, text := range textsBeside(m.Before, m.Picture.Bounds(m.Before)) {
		if slices.ContainsFunc(wordsOf(text), func(word string) bool { return !isFiller(word) && mentions(c.Text, word) }) {
			return text
		}
	}
	return ""
}

// inRowOf leaves out fields, whose text is not the row's own.
func inRowOf(f *som.Frame, picture image.Rectangle) func(*som.Element) bool {
	place := &som.Element{Element: platform.Element{Window: f.Window.ID, Bounds: picture}}
	return func(e *som.Element) bool { return som.SameRow(e, place) && !isField(e) }
}

func textsBeside(f *som.Frame, picture image.Rectangle) []string {
	isInRow, centre := inRowOf(f, picture), album.Spot{Bounds: picture}.Centre()
	return textsWhere(f, func(e *som.Element) bool { return isInRow(e) && !centre.In(e.Bounds) })
}

// guardPicture keeps a picture from standing for a choice that another task, or another screen, would have made otherwise.
func (c *compiler) guardPicture(d *draft) {
	f := d.move.Before
	switch {
	case ranks(c.wording()):
		d.Step = d.forModel("its target has no name, and the task picks something by its order or size")
	case slices.ContainsFunc(textsWhere(f, inRowOf(f, d.Picture.Bounds(f))), c.namesValue):
		c.pinAll()
	}
}

// findByPicture is for a target that words have not found, with that error.
func (c Cue) findByPicture(f *som.Frame, unfound error) (_ locate.Match, drawn *som.Element, _ error) {
	spot, err := c.Picture.Find(f)
	switch {
	case err != nil:
	case spot.IsPart && c.Target.Role != string(platform.RoleImage):
		err = fault.New(fault.NotFound, "its picture is now only a part of something")
	case c.Target.Near != "" && !slices.ContainsFunc(textsBeside(f, spot.Bounds), named(c.Target.Near)):
		err = fault.New(fault.NotFound, "its picture is not in the row of %s", excerpt.Quote(plain(c.Target.Near), 40))
	default:
		return locate.Match{Point: spot.Centre()}, spot.Control, nil
	}
	if unfound != nil {
		err = fault.From(unfound).WithEvidence(err.Error())
	}
	return locate.Match{}, nil, err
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
