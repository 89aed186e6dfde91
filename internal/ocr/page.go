package ocr

import (
	"fmt"
	"image"

	"golang.org/x/image/draw"
)

func enlarge(crop *image.Gray) *image.Gray {
	ink := image.Rectangle{Max: crop.Rect.Size().Mul(3)}.Add(image.Pt(10, 10))
	page := image.NewGray(ink.Inset(-10))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(page, ink, crop, crop.Rect, draw.Src, nil)
	return page
}

func pgm(page *image.Gray) []byte {
	return append(fmt.Appendf(nil, "P5\n%d %d\n255\n", page.Rect.Dx(), page.Rect.Dy()), page.Pix...)
}
