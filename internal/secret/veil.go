package secret

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"unicode/utf8"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
)

// A Veil is a desktop whose titles, trees and captures show no secret. It
// stands below everything else, so that nothing is cut short or quoted before it is redacted.
type Veil struct {
	platform.Desktop
	Set

	// Entering is to be set from just before a secret is sent until the next input. Whatever changes meanwhile is suspect.
	Entering bool

	// fields and suspects hold the Ref of each element that a secret was typed into, or has changed.
	fields   []string
	suspects map[string]bool
	// texts is what each element of the last tree said.
	texts map[string]string
	// found is where the last tree of each window had a secret, and drawn is
	// where one was typed with no tree to say so. Both count from the window's
	// corner, and serve while its tree cannot be read, as behind a dialog.
	found, drawn map[platform.WindowID][]image.Rectangle
	windows      []platform.Window
	titleBars    []image.Rectangle
	// exposed is the window that may show a secret which has no cover yet, or zero.
	exposed platform.Window
	// noted is the desktop's note as it was last read or written. It is nil until the covers are shared.
	noted []byte
}

// NewVeil hides a set of secrets on a desktop. One that hides them already is returned as it is, with all that it has learned.
func NewVeil(d platform.Desktop, set Set) *Veil {
	if v, isVeil := d.(*Veil); isVeil && v.isSame(set) {
		return v
	}
	return &Veil{
		Desktop: d, Set: set, suspects: map[string]bool{},
		found: map[platform.WindowID][]image.Rectangle{}, drawn: map[platform.WindowID][]image.Rectangle{},
	}
}

// HideField covers a field from now on. Call it before a secret goes in.
func (v *Veil) HideField(e platform.Element, in platform.Window) {
	// A password field hides its own text, and shows by its dots that typing worked.
	if v.suspects[e.Ref] = true; e.Role != platform.RolePassword {
		v.addField(e.Ref)
		v.found[in.ID] = append(v.found[in.ID], e.Bounds.Sub(in.Bounds.Min))
		v.noteCovers()
	}
}

// HideArea covers a part of a window for as long as that is open.
func (v *Veil) HideArea(area image.Rectangle, in platform.Window) {
	v.drawn[in.ID] = append(v.drawn[in.ID], area.Sub(in.Bounds.Min))
	v.noteCovers()
}

func (v *Veil) addField(ref string) {
	if !slices.Contains(v.fields, ref) {
		v.fields, v.suspects[ref] = append(v.fields, ref), true
	}
}

// Windows implements [platform.Screen].
func (v *Veil) Windows(ctx context.Context) ([]platform.Window, error) {
	windows, err := v.Desktop.Windows(ctx)
	v.titleBars = nil
	for i, w := range windows {
		if windows[i].Title = v.Redact(w.Title); windows[i].Title != w.Title && !w.Hidden {
			v.titleBars = append(v.titleBars, image.Rect(w.Outer.Min.X, w.Outer.Min.Y, w.Outer.Max.X, w.Bounds.Min.Y))
		}
	}
	v.windows = slices.Clone(windows)
	return windows, err
}

// Tree implements [platform.Accessibility].
func (v *Veil) Tree(ctx context.Context, windows []platform.Window) (platform.Tree, error) {
	tree, err := v.Desktop.Tree(ctx, windows)
	if v.IsEmpty() && len(v.fields) == 0 {
		return tree, err
	}
	found := map[platform.WindowID][]image.Rectangle{}
	texts := map[string]string{}
	for i, e := range tree.Elements {
		if texts[e.Ref] = e.Name + "\n" + e.Value; v.Entering && texts[e.Ref] != v.texts[e.Ref] {
			v.suspects[e.Ref] = true
		}
		if v.redact(&tree.Elements[i]) {
			found[e.Window] = append(found[e.Window], e.Bounds)
		}
	}
	if len(texts) > 0 {
		v.texts = texts
	}
	for _, w := range windows {
		if tree.Gap == "" || tree.Gap == platform.TooLarge {
			delete(v.found, w.ID)
		}
		for _, area := range found[w.ID] {
			v.found[w.ID] = append(v.found[w.ID], area.Sub(w.Bounds.Min))
		}
	}
	return tree, err
}

// redact reports whether e draws a secret.
func (v *Veil) redact(e *platform.Element) bool {
	was := *e
	e.Name, e.Value, e.ID, e.URL = v.Redact(e.Name), v.redactValue(was, e.Value), v.Redact(e.ID), v.Redact(e.URL)
	if v.suspects[e.Ref] && e.Role == platform.RoleText {
		e.Name = v.redactSuspect(was.Name, longRun)
	}
	if excerpt.Head(was.Value, e.Caret) != excerpt.Head(e.Value, e.Caret) { // the caret is behind what was redacted
		e.Caret = max(0, e.Caret+utf8.RuneCountInString(e.Value)-utf8.RuneCountInString(was.Value))
	}
	onlyNamed := e.Role == platform.RoleWindow || e.Role == platform.RoleDocument // their names are titles
	return slices.Contains(v.fields, e.Ref) || e.Value != was.Value || e.Name != was.Name && !onlyNamed
}

// redactValue looks for parts too, as is not done in names: there, "password1" would blot each label "Password".
func (v *Veil) redactValue(e platform.Element, text string) string {
	switch {
	case v.IsEmpty():
		return text
	case !v.suspects[e.Ref]:
		return v.redactParts(text, longRun)
	case e.State.Has(platform.Multiline):
		return v.redactSuspect(text, longRun)
	}
	return v.redactSuspect(text, shortRun)
}

// Read implements [platform.Accessibility].
func (v *Veil) Read(ctx context.Context, e platform.Element, cells string) (string, error) {
	text, err := v.Desktop.Read(ctx, e, cells)
	return v.redactValue(e, text), err
}

// Options implements [platform.Accessibility].
func (v *Veil) Options(ctx context.Context, e platform.Element) ([]platform.Element, error) {
	options, err := v.Desktop.Options(ctx, e)
	for i := range options {
		v.redact(&options[i])
	}
	return options, err
}

// Cover implements [platform.Accessibility].
func (v *Veil) Cover(ctx context.Context, e platform.Element, at image.Point) (platform.Element, bool) {
	cover, covered := v.Desktop.Cover(ctx, e, at)
	v.redact(&cover)
	return cover, covered
}

// Submitter implements [platform.Accessibility].
func (v *Veil) Submitter(ctx context.Context, field platform.Element) (platform.Element, bool) {
	button, found := v.Desktop.Submitter(ctx, field)
	v.redact(&button)
	return button, found
}

// Capture implements [platform.Screen].
func (v *Veil) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	pixels, err := v.Desktop.Capture(ctx, area)
	if err != nil {
		return nil, err
	}
	ink := image.NewUniform(color.Gray{Y: 0x30})
	for _, bar := range v.titleBars {
		draw.Draw(pixels, bar, ink, image.Point{}, draw.Src)
	}
	for i, w := range v.windows {
		for _, cover := range slices.Concat(v.found[w.ID], v.drawn[w.ID]) {
			if cover = cover.Add(w.Bounds.Min); !w.Hidden {
				draw.DrawMask(pixels, cover, ink, image.Point{}, outside(v.windows[:i]), cover.Min, draw.Over)
			}
		}
	}
	return pixels, nil
}

// outside is a mask that spares windows, so that a cover does not hide the dialog in front of its field.
type outside []platform.Window

func (o outside) ColorModel() color.Model { return color.AlphaModel }
func (o outside) Bounds() image.Rectangle { return image.Opaque.Bounds() }

func (o outside) At(x, y int) color.Color {
	if slices.ContainsFunc(o, func(w platform.Window) bool { return !w.Hidden && image.Pt(x, y).In(w.Outer) }) {
		return color.Transparent
	}
	return color.Opaque
}
