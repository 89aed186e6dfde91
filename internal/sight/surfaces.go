package sight

import (
	"cmp"
	"image"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/ocr"
	"github.com/runtask/runtask/platform"
)

const (
	minSurfaceWidth, minSurfaceHeight = 16, 11
	maxControlHeight                  = 90
	inkContrast                       = 40
	legible                           = 0.4
)

// A surface is a region that things can be drawn on.
type surface struct {
	bounds  image.Rectangle
	area    int
	colour  colour
	glyphs  []image.Rectangle
	phrases []*phrase
}

// A phrase is glyphs that stand close together in a line.
type phrase struct {
	ocr.Line
	bounds image.Rectangle
}

func (p *picture) surfaces() (surfaces []*surface) {
	rows, count := p.regions()
	all := make([]surface, count)
	for y, row := range rows {
		for _, s := range row {
			r := &all[s.region]
			r.bounds, r.area = r.bounds.Union(image.Rect(int(s.x0), y, int(s.x1), y+1)), r.area+int(s.x1-s.x0)
			r.colour = p.at(int(s.x0), y)
		}
	}
	isSurface := func(s *surface) bool {
		return s.bounds.Dx() >= minSurfaceWidth && s.bounds.Dy() >= minSurfaceHeight && s.area > 5*(s.bounds.Dx()+s.bounds.Dy())
	}
	for y, row := range rows {
		last := span{region: -1}
		for _, s := range row {
			on := &all[s.region]
			if !isSurface(on) {
				continue
			}
			if last.region == s.region && s.x0-last.x1 < 30 {
				for x := int(last.x1); x < int(s.x0); x++ {
					if p.at(x, y).contrast(p.at(int(s.x0), y)) >= inkContrast {
						on.addInk(image.Rect(x, y, x+1, y+1))
					}
				}
			}
			last = s
		}
	}
	for i := range all {
		if isSurface(&all[i]) {
			surfaces = append(surfaces, &all[i])
		}
	}
	return surfaces
}

func (s *surface) addInk(dot image.Rectangle) {
	for i := len(s.glyphs) - 1; i >= max(0, len(s.glyphs)-200); i-- {
		if dot.Inset(-1).Overlaps(s.glyphs[i]) {
			s.glyphs[i] = s.glyphs[i].Union(dot)
			return
		}
	}
	s.glyphs = append(s.glyphs, dot)
}

func phrasesOf(glyphs []image.Rectangle) (phrases []*phrase) {
	slices.SortStableFunc(glyphs, func(a, b image.Rectangle) int { return cmp.Compare(a.Min.X, b.Min.X) })
	for _, g := range glyphs {
		i := slices.IndexFunc(phrases, func(f *phrase) bool {
			return g.Min.Y < f.bounds.Max.Y+2 && f.bounds.Min.Y < g.Max.Y+2 && g.Min.X-f.bounds.Max.X < max(f.bounds.Dy(), g.Dy(), 8)
		})
		switch {
		case g.Dy() > maxControlHeight/2:
		case i < 0:
			phrases = append(phrases, &phrase{bounds: g})
		default:
			phrases[i].bounds = phrases[i].bounds.Union(g)
		}
	}
	return slices.DeleteFunc(phrases, func(f *phrase) bool { return f.bounds.Dx() < 3 })
}

func (p *picture) crop(f *phrase) *image.Gray {
	crop := image.NewGray(image.Rectangle{Max: f.bounds.Size()})
	ground, most := p.at(max(f.bounds.Min.X-2, 0), f.bounds.Min.Y), 1
	for i := range crop.Pix {
		c := p.at(f.bounds.Min.X+i%crop.Stride, f.bounds.Min.Y+i/crop.Stride).contrast(ground)
		crop.Pix[i], most = uint8(c), max(most, c)
	}
	for i, c := range crop.Pix {
		crop.Pix[i] = uint8(255 - int(c)*255/most)
	}
	return crop
}

func (s *surface) items() (items []Item) {
	var ink image.Rectangle
	var texts []string
	for _, f := range s.phrases {
		ink, texts = ink.Union(f.bounds), append(texts, f.Text)
	}
	if s.bounds.Dy() <= maxControlHeight && len(s.phrases) <= 1 && 2*s.area > s.bounds.Dx()*s.bounds.Dy() {
		text := strings.Join(texts, " ")
		if !ink.Empty() && abs(ink.Min.X-s.bounds.Min.X-s.bounds.Max.X+ink.Max.X) < 12 {
			return []Item{{Role: platform.RoleButton, Name: text, Bounds: s.bounds, Ink: ink}}
		}
		return []Item{{Role: platform.RoleTextbox, Value: text, State: platform.Editable, Bounds: s.bounds, Ink: ink}}
	}
	for _, f := range s.phrases {
		item := Item{Role: platform.RoleText, Name: f.Text, Bounds: f.bounds, Ink: f.bounds}
		switch {
		case f.bounds.Dy() < 6:
			continue
		case f.Confidence < legible && f.bounds.Dx() < 2*f.bounds.Dy():
			item.Role, item.Name = platform.RoleButton, ""
		case !strings.HasSuffix(f.Text, ":") && strings.Count(f.Text, " ") < 3:
			item.State = platform.Clickable
		}
		items = append(items, item)
	}
	return items
}
