package crop

import (
	"image"
	"image/color"
	"testing"

	"github.com/fogleman/gg"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
)

// lookAlikes come in pairs.
func lookAlikes() []string {
	return []string{"3", "8", "6", "5", "O", "Q", "+", "÷", "Item 12", "Item 13", "Save", "Sane", "Delete row", "Delete now"}
}

// A canvas is a window at one display scale, whose corner is not the screen's.
type canvas struct {
	*gg.Context
	scale float64
}

func corner() image.Point { return image.Pt(101, 57) }

func newCanvas(t testing.TB, scale float64, ground uint8) canvas {
	t.Helper()
	typeface, err := opentype.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 14 * scale, DPI: 72, Hinting: font.HintingFull})
	if err != nil {
		t.Fatal(err)
	}
	c := canvas{gg.NewContext(round(240*scale), round(100*scale)), scale}
	c.SetFontFace(face)
	c.SetColor(color.Gray{ground})
	c.Clear()
	return c
}

// write draws words, and returns their box on the screen, with a margin.
func (c canvas) write(words string, x, y float64) image.Rectangle {
	c.SetColor(color.Gray{30})
	c.DrawString(words, float64(round(x*c.scale)), float64(round(y*c.scale)))
	width, _ := c.MeasureString(words)
	return image.Rect(round((x-4)*c.scale), round((y-15)*c.scale), round((x+4)*c.scale+width), round((y+6)*c.scale)).Add(corner())
}

func (c canvas) scene() *Scene { return sceneOf(c.Image()) }

func sceneOf(picture image.Image) *Scene {
	pixels := opaque(picture, picture.Bounds())
	pixels.Rect = pixels.Rect.Add(corner())
	return NewScene(pixels, pixels.Rect)
}

func cut(t testing.TB, s *Scene, r image.Rectangle) *Crop {
	t.Helper()
	c, err := Cut(s, r)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func cropOf(t testing.TB, words string, scale float64) *Crop {
	t.Helper()
	c := newCanvas(t, scale, 235)
	box := c.write(words, 20, 30)
	return cut(t, c.scene(), box)
}
