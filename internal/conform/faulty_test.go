//go:build linux && full

package conform_test

import (
	"context"
	"image"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/runtask/runtask/internal/conform"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
)

// A faulty desktop has the faults that a new back end is likeliest to have.
type faulty struct{ platform.Desktop }

// aside is about a title bar's height.
var aside = image.Pt(0, 20)

func (d faulty) Click(ctx context.Context, w platform.Window, at image.Point, button platform.Button, times int, held ...platform.Key) error {
	return d.Desktop.Click(ctx, w, at.Add(aside), button, times, held...)
}

func (d faulty) Type(ctx context.Context, w platform.Window, text string) error {
	return d.Desktop.Type(ctx, w, strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 }), ""))
}

func (d faulty) Tree(ctx context.Context, windows []platform.Window) (platform.Tree, error) {
	tree, err := d.Desktop.Tree(ctx, windows)
	for i := range tree.Elements {
		tree.Elements[i].Bounds = tree.Elements[i].Bounds.Sub(windows[0].Bounds.Min)
	}
	return tree, err
}

func (d faulty) Press(ctx context.Context, w platform.Window, chord platform.Chord) error {
	if err := d.Activate(ctx, w); err != nil {
		return err
	}
	return d.Desktop.Press(ctx, w, chord)
}

func TestTheSuiteFindsFaults(t *testing.T) {
	t.Parallel()
	var failed []string
	for result := range conform.Run(t.Context(), faulty{desktest.Desktop(t)}, conform.Subject{Editor: conform.Editor(platform.Linux)}) {
		if result.Err != nil {
			failed = append(failed, result.Name)
		}
	}
	if want := []string{"scroll", "unicode", "click", "shift", "tree", "set", "focus"}; !slices.Equal(failed, want) {
		t.Errorf("the checks %q failed, want %q", failed, want)
	}
}
