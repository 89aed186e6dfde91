package main

import (
	"context"
	"fmt"
	"image"
	"image/color"
	imagedraw "image/draw"
	"image/png"
	"regexp"
	"strconv"
	"strings"
)

// Close the toolbar that covers the menus; Image, the turn; Page Up for Scale Canvas, type the width with Enter; save_as.
func rotatePicture(_ context.Context, s scene) errand {
	name, copyName := pick(s, "flag.png", "banner.png"), pick(s, "flag-small.png", "banner-web.png")
	size, width := pick(s, image.Pt(480, 320), image.Pt(600, 240)), pick(s, 160, 80)
	// The quarters go clockwise from the top left.
	quarters := []image.Point{{1, 1}, {3, 1}, {3, 3}, {1, 3}}
	colours := []color.RGBA{{200, 30, 30, 255}, {240, 200, 40, 255}, {30, 140, 60, 255}, {40, 70, 190, 255}}
	picture := image.NewRGBA(image.Rectangle{Max: size})
	for i, centre := range quarters {
		area := image.Rect((centre.X-1)*size.X/4, (centre.Y-1)*size.Y/4, (centre.X+1)*size.X/4, (centre.Y+1)*size.Y/4)
		imagedraw.Draw(picture, area, image.NewUniform(colours[i]), image.Point{}, imagedraw.Src)
	}
	var encoded strings.Builder
	_ = png.Encode(&encoded, picture) // writing to memory does not fail
	return errand{
		sentence: fmt.Sprintf("Turn %s a quarter turn %s, then shrink it to %d pixels wide, keeping its proportions. Save the result as %s, and leave the original as it is.",
			name, pick(s, "clockwise", "anticlockwise"), width, copyName),
		launch:  []string{"mtpaint " + name},
		given:   files{name: encoded.String()},
		outputs: []string{copyName},
		judge: func(now files, _ string) error {
			if _, isThere := now[copyName]; !isThere {
				return unfinished("there is no %s", copyName)
			}
			result, err := png.Decode(strings.NewReader(now[copyName]))
			if err != nil {
				return fmt.Errorf("%s: %w", copyName, err)
			}
			got := result.Bounds().Size()
			if want := image.Pt(width, width*size.X/size.Y); got != want {
				return fmt.Errorf("%s measures %v, and not %v", copyName, got, want)
			}
			for i, want := range colours {
				centre := quarters[(i+pick(s, 1, 3))%4]
				if at := image.Pt(centre.X*got.X/4, centre.Y*got.Y/4); !isAlike(result.At(at.X, at.Y), want) {
					return fmt.Errorf("%s has the wrong colour at %v", copyName, at)
				}
			}
			return nil
		},
	}
}

// isAlike allows for a scaling filter's rounding.
func isAlike(got color.Color, want color.RGBA) bool {
	r, g, b, _ := got.RGBA()
	near := func(wide uint32, narrow uint8) bool {
		return max(uint8(wide>>8), narrow)-min(uint8(wide>>8), narrow) < 8
	}
	return near(r, want.R) && near(g, want.G) && near(b, want.B)
}

// iconSide is a multiple of eight, so that an XBM file's rows have no padding.
const iconSide = 16

// A right click on each dot; Rectangle, drag; Ctrl+S.
func frameIcon(_ context.Context, s scene) errand {
	name := pick(s, "diamond", "cross")
	strays := pick(s, []image.Point{{2, 3}, {13, 12}}, []image.Point{{12, 2}, {3, 12}})
	var before, want [iconSide * iconSide]bool
	for i := range before {
		x, y := i%iconSide, i/iconSide
		across, down := max(x-8, 7-x), max(y-8, 7-y)
		before[i] = pick(s, across+down < 4, min(across, down) == 0 && max(across, down) < 5)
		want[i] = before[i] || max(across, down) == 7
	}
	for _, stray := range strays {
		before[stray.Y*iconSide+stray.X] = true
	}
	file := name + ".xbm"
	return errand{
		sentence: fmt.Sprintf("In %s, erase the two stray dots around the %s, draw a frame one pixel thick along the very edge of the icon, and save it.", file, name),
		launch:   []string{"bitmap " + file},
		given:    files{file: xbm(name, before)},
		outputs:  []string{file},
		judge: func(now files, _ string) error {
			octets := regexp.MustCompile(`0x[0-9a-f]{2}`).FindAllString(now[file], -1)
			if len(octets)*8 != len(want) {
				return fmt.Errorf("%s has another size", file)
			}
			var verdicts []error
			for i := range want {
				octet, err := strconv.ParseUint(octets[i/8], 0, 8)
				verdicts = append(verdicts, err, progress(fmt.Sprint("the pixel at ", image.Pt(i%iconSide, i/iconSide)), octet>>(i%8)&1 == 1, before[i], want[i]))
			}
			return worst(verdicts...)
		},
	}
}

func xbm(name string, pixels [iconSide * iconSide]bool) string {
	var octets [iconSide * iconSide / 8]byte
	for i, isSet := range pixels {
		if isSet {
			octets[i/8] |= 1 << (i % 8)
		}
	}
	return fmt.Sprintf("#define %[1]s_width %[2]d\n#define %[1]s_height %[2]d\nstatic unsigned char %[1]s_bits[] = {\n%[3]s};\n",
		name, iconSide, strings.ReplaceAll(fmt.Sprintf("% #x", octets), " ", ", "))
}
