package sight

import (
	"context"
	"fmt"
	"image"
	"slices"
)

// The confidences from which a reading is believed: of what looks like text, and of what may be an icon.
const readable, certain = 0.3, 0.6

// read has words read every phrase that may be text.
func (p *picture) read(ctx context.Context, surfaces []*surface, words Words) error {
	if words == nil {
		return nil
	}
	var phrases []*phrase
	for _, s := range surfaces {
		for _, f := range s.phrases {
			if f.form != figure && f.form != arrow && (s.isBox() && len(s.phrases) == 1 || !f.isFleck() && !f.isTick()) {
				phrases = append(append(phrases, f), f.links...)
			}
		}
	}
	if len(phrases) == 0 {
		return nil
	}
	crops := make([]*image.Gray, len(phrases))
	for i, f := range phrases {
		crops[i] = p.crop(f)
	}
	lines, err := words.Read(ctx, crops)
	if err != nil {
		return err
	}
	if len(lines) != len(crops) {
		return fmt.Errorf("read %d lines from %d crops", len(lines), len(crops))
	}
	for i, f := range phrases {
		f.Line = lines[i]
	}
	return nil
}

func (f *phrase) isTick() bool { return f.form == square || f.form == round }

// words returns what f says, or nothing if it is an icon.
func (f *phrase) words() string {
	if f.Confidence >= certain || f.Confidence >= readable && !f.mayBeIcon() {
		return f.Text
	}
	return ""
}

func (f *phrase) mayBeIcon() bool {
	w, h := f.bounds.Dx(), f.bounds.Dy()
	return f.form != text || 2*w <= 3*h || f.widest == w && w <= 2*h
}

// crop returns a phrase as black ink on white. It depends on no pixel outside the phrase but its ground.
func (p *picture) crop(f *phrase) *image.Gray {
	const shading = inkContrast / 2 // of the ground, which is not ink
	ink := p.strongest(f)
	full, isDark := max(ink.contrast(f.ground), inkContrast), ink.lightness() < f.ground.lightness()
	crop := image.NewGray(image.Rectangle{Max: f.bounds.Size()})
	for i := range crop.Pix {
		at := f.bounds.Min.Add(image.Pt(i%crop.Stride, i/crop.Stride))
		c := p.at(at.X, at.Y)
		crop.Pix[i] = 255
		// What lies on the other side of the ground from the ink is a highlight or a shadow.
		if contrast := c.contrast(f.ground); contrast > shading && isDark == (c.lightness() < f.ground.lightness()) && !f.hasCaretAt(at) {
			crop.Pix[i] -= uint8(255 * contrast / full)
		}
	}
	return crop
}

// strongest returns the colour in a phrase that stands out most.
func (p *picture) strongest(f *phrase) colour {
	ink, most := f.ground, 0
	for y := f.bounds.Min.Y; y < f.bounds.Max.Y; y++ {
		for x := f.bounds.Min.X; x < f.bounds.Max.X; x++ {
			if contrast := p.at(x, y).contrast(f.ground); contrast > most && !f.hasCaretAt(image.Pt(x, y)) {
				ink, most = p.at(x, y), contrast
			}
		}
	}
	return ink
}

func (f *phrase) hasCaretAt(at image.Point) bool { return slices.ContainsFunc(f.carets, at.In) }
