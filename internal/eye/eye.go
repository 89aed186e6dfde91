// Package eye gives marks to what only a window's picture shows.
//
// [Eye.See] is a [som.Sight]. It joins the detector to tesseract, and keeps a control the same from look to look.
package eye

import (
	"context"
	"fmt"
	"hash/maphash"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/ocr"
	"github.com/runtask/runtask/internal/sight"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// mostViews bounds the blanks whose last look is kept.
const mostViews = 32

// An Eye reads the blanks of one desktop's windows, one at a time.
type Eye struct {
	// Redact, which may be nil, takes the secrets out of an element's texts, and reports whether it showed one.
	Redact func(*platform.Element) bool
	// Warn, which may be nil, hears once why words cannot be read.
	Warn func(string)

	words     *ocr.Reader
	hasWarned bool
	seed      maphash.Seed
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
func New(languages []string) *Eye {
	return &Eye{words: ocr.New(languages), seed: maphash.MakeSeed(), views: map[place]view{}}
}

// Close ends tesseract.
func (e *Eye) Close() { e.words.Close() }

// See is a [som.Sight].
func (e *Eye) See(ctx context.Context, pixels *image.RGBA, blank som.Blank) ([]som.Element, error) {
	at := place{blank.Window.ID, blank.Area.Min.Sub(blank.Window.Bounds.Min)}
	last, now := e.views[at], view{digest: e.digestOf(pixels, blank.Area)}
	if now.elements = last.elements; now.digest != last.digest {
		items, err := sight.Find(ctx, pixels, blank.Area, e.words)
		if err != nil && ctx.Err() == nil {
			e.warn(err)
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
		if e.Redact != nil && e.Redact(&drawn.Element) {
			draw.Draw(pixels, drawn.Bounds.Union(drawn.Ink), image.NewUniform(color.Gray{Y: 0x30}), image.Point{}, draw.Src)
		}
	}
	return found, nil
}

func (e *Eye) digestOf(pixels *image.RGBA, area image.Rectangle) uint64 {
	var hash maphash.Hash
	hash.SetSeed(e.seed)
	maphash.WriteComparable(&hash, area.Size())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		_, _ = hash.Write(pixels.Pix[pixels.PixOffset(area.Min.X, y):][:4*area.Dx()]) // it cannot fail
	}
	return hash.Sum64()
}

func (e *Eye) warn(cause error) {
	if e.Warn != nil && !e.hasWarned {
		e.hasWarned = true
		e.Warn(strings.TrimSuffix("the words in the picture are not read: "+cause.Error()+"; "+fault.From(cause).Hint, "; "))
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
