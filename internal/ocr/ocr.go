// Package ocr reads lines of screen text with the tesseract program.
//
// Make a [Reader] with [New], give [Reader.Read] a tight crop of each line, and close it.
package ocr

import (
	"context"
	"image"
	"strings"
	"sync"
)

// A Line is what one crop says.
type Line struct {
	Text string
	// Confidence runs from 0 to 1. Below 0.6, take the crop for an icon.
	Confidence float64
}

// A Reader is safe for concurrent use.
type Reader struct {
	languages []string

	mu    sync.Mutex
	child *child
	cache map[string]Line
}

// New takes tesseract's codes, such as "eng" and "chi_sim"; none means English. It starts nothing.
func New(languages []string) *Reader {
	if len(languages) == 0 {
		languages = []string{"eng"}
	}
	return &Reader{languages: languages, cache: map[string]Line{}}
}

// Check returns a fault if tesseract or a language is missing.
func (r *Reader) Check(context.Context) error { return checkProgram() }

// Read returns a Line for each crop, which is one line of dark ink on white with no margin.
func (r *Reader) Read(ctx context.Context, crops []*image.Gray) (lines []Line, err error) {
	if err := r.Check(ctx); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.child == nil {
		if r.child, err = startChild(strings.Join(r.languages, "+")); err != nil {
			return nil, err
		}
	}
	if len(r.cache) > 4096 {
		clear(r.cache)
	}
	for _, crop := range crops {
		page := pgm(enlarge(crop))
		line, known := r.cache[string(page)]
		if !known {
			if line, err = r.child.read(ctx, page); err != nil {
				r.child.stop()
				r.child = nil
				return nil, err
			}
			r.cache[string(page)] = line
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// Close ends tesseract.
func (r *Reader) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.child != nil {
		r.child.stop()
		r.child = nil
	}
}
