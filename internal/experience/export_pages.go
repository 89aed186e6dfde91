package experience

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/crop"
	"github.com/runtask/runtask/internal/notation"
)

// formatPage leaves out what is corrupt, and returns "" if that is all.
func formatPage(p album.Page) string {
	controls := slices.DeleteFunc(slices.Clone(p.Controls), func(c album.Control) bool { return c.Crop == nil })
	if len(controls) == 0 {
		return ""
	}
	quote := strconv.QuoteToGraphic
	box := func(r image.Rectangle) string {
		return fmt.Sprintf(`"%d %d %d %d"`, r.Min.X, r.Min.Y, r.Max.X, r.Max.Y)
	}
	var changing []string
	for _, r := range p.Changing {
		changing = append(changing, box(r))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "  - app: %s\n    site: %s\n    title: %s\n    mapped: %t\n    changing: [%s]\n    controls:\n",
		quote(p.App), quote(p.Site), quote(p.Title), p.IsMapped, strings.Join(changing, ", "))
	for _, c := range controls {
		fmt.Fprintf(&text, "      - {name: %s, named_by: %q, words: %s, role: %q, gone: %t, at: \"%d %d\", box: %s, png: %q}\n",
			quote(c.Name), c.By, quote(c.Words), c.Role, c.IsGone, c.At.X, c.At.Y, box(c.Box), base64.StdEncoding.EncodeToString(c.Crop.PNG()))
	}
	return text.String()
}

func (e *Export) page(n *notation.Node) {
	var r notation.Reader
	var p album.Page
	r.Map(n, "key", notation.Fields{
		"app": notation.Into(&r, &p.App, notation.Filled), "site": notation.Into(&r, &p.Site, notation.AsWritten),
		"title": notation.Into(&r, &p.Title, notation.AsWritten), "mapped": notation.Into(&r, &p.IsMapped, notation.Bool),
		"changing": notation.Append(&r, &p.Changing, parseBox),
		"controls": notation.Each(func(n *notation.Node) {
			if c, err := readControl(n); err != nil || len(p.Controls) == album.MaxControls {
				e.Skipped = append(e.Skipped, fmt.Sprintf("skipped a picture: line %d: %v", n.Line, cmp.Or(err, errors.New("its page is full"))))
			} else {
				p.Controls = append(p.Controls, c)
			}
		}),
	})
	if err := cmp.Or(r.Flush(), ValidatePage(p)); err != nil {
		e.Skipped = append(e.Skipped, fmt.Sprintf("skipped a page: line %d: %v", n.Line, err))
	} else if len(p.Controls) > 0 {
		e.Pages = append(e.Pages, p)
	}
}

func readControl(n *notation.Node) (c album.Control, err error) {
	var r notation.Reader
	r.Map(n, "key", notation.Fields{
		"name": notation.Into(&r, &c.Name, notation.AsWritten), "named_by": notation.Into(&r, (*string)(&c.By), notation.AsWritten),
		"words": notation.Into(&r, &c.Words, notation.AsWritten), "role": notation.Into(&r, (*string)(&c.Role), notation.Filled),
		"gone": notation.Into(&r, &c.IsGone, notation.Bool), "at": notation.Into(&r, &c.At, parsePoint),
		"box": notation.Into(&r, &c.Box, parseBox), "png": notation.Into(&r, &c.Crop, parseCrop),
	})
	return c, cmp.Or(r.Flush(), validateControl(c))
}

func parsePoint(text string) (p image.Point, err error) {
	if _, err := fmt.Sscanln(text, &p.X, &p.Y); err != nil {
		return p, errors.New("want two numbers: left and top")
	}
	return p, nil
}

func parseBox(text string) (r image.Rectangle, err error) {
	if _, err := fmt.Sscanln(text, &r.Min.X, &r.Min.Y, &r.Max.X, &r.Max.Y); err != nil {
		return r, errors.New("want four numbers: left, top, right and bottom")
	}
	return r, nil
}

func parseCrop(text string) (*crop.Crop, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(data) > maxPictureBytes {
		return nil, fmt.Errorf("want a PNG of at most %d KB, in base64", maxPictureBytes>>10)
	}
	return crop.Decode(data)
}
