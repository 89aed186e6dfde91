package crop

import (
	"hash/maphash"
	"image"
)

var seed = maphash.MakeSeed()

// Digest is the same for two areas that have the same pixels, within one process.
func Digest(pixels *image.RGBA, area image.Rectangle) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seed)
	maphash.WriteComparable(&hash, area.Size())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		_, _ = hash.Write(pixels.Pix[pixels.PixOffset(area.Min.X, y):][:4*area.Dx()]) // it cannot fail
	}
	return hash.Sum64()
}
