// Package eye gives marks to what only a window's picture shows.
//
// [Eye.See] is a [som.Sight]. It joins the detector to tesseract and the album, hides secrets, and keeps a control the same from look to look.
package eye

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/crop"
	"github.com/runtask/runtask/internal/ocr"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/sight"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
)

// mostViews bounds the blanks whose last look is kept.
const mostViews = 32

// An Eye reads the blanks of one desktop's windows, one at a time.
type Eye struct {
	// Album has the remembered controls, whose names it adds.
	Album *album.Album

	veil      *secret.Veil
	warn      func(string)
	words     *ocr.Reader
	hasWarned bool
	views     map[place]view
}

// A place names a blank, wherever its window stands.
type place struct {
	window platform.WindowID
	corner image.Point
}

// A view is the last look at a blank. Its boxes count from the blank's corner.
type view struct {
	digest   uint64
	elements []som.Element
}

// New returns an eye that reads tesseract's languages, or by default those of [ocr.New]. It starts nothing yet.
// Warn hears once why words cannot be read.
func New(veil *secret.Veil, languages []string, pages album.Source, warn func(string)) *Eye {
	e := &Eye{Album: album.New(pages), veil: veil, warn: warn, words: ocr.New(languages), views: map[place]view{}}
	e.Album.Redact = veil.RedactDrawn
	return e
}

// Close ends tesseract.
func (e *Eye) Close() { e.words.Close() }

// See is a [som.Sight].
func (e *Eye) See(ctx context.Context, pixels *image.RGBA, blank som.Blank) ([]som.Element, error) {
	return e.Album.Naming(e.read)(ctx, pixels, blank)
}

func (e *Eye) read(ctx context.Context, pixels *image.RGBA, blank som.Blank) ([]som.Element, error) {
	at := place{blank.Window.ID, blank.Area.Min.Sub(blank.Window.Bounds.Min)}
	last, now := e.views[at], view{digest: crop.Digest(pixels, blank.Area)}
	if now.elements = last.elements; now.digest != last.digest {
		items, err := sight.Find(ctx, pixels, blank.Area, e.words)
		if err != nil && ctx.Err() == nil {
			e.warnOnce(err)
			now.digest = 0 // tesseract may do better next time
			items, err = sight.Find(ctx, pixels, blank.Area, nil)
		}
		if err != nil {
			return nil, err
		}
		now.elements = identify(items, blank.Area.Min, at, last.elements)
	}
	if len(e.views) == mostViews {
		clear(e.views)
	}
	e.views[at] = now

	found := slices.Clone(now.elements)
	for i := range found {
		drawn := &found[i]
		drawn.Bounds, drawn.Ink = drawn.Bounds.Add(blank.Area.Min), drawn.Ink.Add(blank.Area.Min)
		if e.veil.RedactDrawn(&drawn.Element) || !e.veil.IsEmpty() && now.digest != 0 && isIllegible(drawn) {
			draw.Draw(pixels, drawn.Bounds.Union(drawn.Ink), image.NewUniform(color.Gray{Y: 0x30}), image.Point{}, draw.Src)
		}
	}
	return found, nil
}

// isIllegible is true of a line that tesseract has given up on, as it does on a random token.
func isIllegible(e *som.Element) bool {
	const shortestLine = 4 // heights
	return (e.Role == platform.RoleText && e.Name == "" || e.IsField() && e.Value == "") && e.Ink.Dx() > shortestLine*e.Ink.Dy()
}

func (e *Eye) warnOnce(cause error) {
	if !e.hasWarned {
		e.hasWarned = true
		e.warn(strings.TrimSuffix("the words in the picture are not read: "+cause.Error()+"; "+fault.From(cause).Hint, "; "))
	}
}

// identify turns items into elements. One that was there at the last look keeps its Ref and its box, which a highlight may seem to have moved.
func identify(items []sight.Item, corner image.Point, at place, earlier []som.Element) (elements []som.Element) {
	for _, item := range items {
		e := som.Element{Ink: item.Ink.Sub(corner)}
		e.Role, e.Name, e.Value, e.State, e.Bounds = item.Role, item.Name, item.Value, item.State, item.Bounds.Sub(corner)
		centre := e.Centre().Add(at.corner)
		e.Ref = fmt.Sprintf("drawn:%d:%d,%d", at.window, centre.X, centre.Y)
		if i := slices.IndexFunc(earlier, func(old som.Element) bool { return isSame(old, e) }); i >= 0 {
			e.Ref, e.Bounds = earlier[i].Ref, earlier[i].Bounds
		}
		elements = append(elements, e)
	}
	return elements
}

func isSame(a, b som.Element) bool {
	const highlight = 3 // pixels
	return a.Role == b.Role && a.Name == b.Name && a.Bounds.In(b.Bounds.Inset(-highlight)) && b.Bounds.In(a.Bounds.Inset(-highlight))
}
