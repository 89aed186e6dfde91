// Package ocr reads lines of screen text with the tesseract program.
//
// Make a [Reader] with [New], give [Reader.Read] a tight crop of each line, and close it.
package ocr

import (
	"context"
	"image"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/runtask/runtask/fault"
)

const (
	maxCrops            = 4096 // in one call
	maxWidth, maxHeight = 4096, 256

	// largeBatch is how many new crops take long enough to be worth starting a second child.
	largeBatch = 16
	// recheckAfter lets a server that runs for long notice that what was missing has been installed.
	recheckAfter = time.Minute
)

// A Line is what one crop says.
type Line struct {
	Text string
	// Confidence runs from 0 to 1. Below 0.6, take the crop for an icon, and do not trust its digits.
	Confidence float64
}

// A Reader is safe for concurrent use. What it reads in a crop depends on that crop alone.
type Reader struct {
	wanted []string
	pool   *pool
	cache  cache
	close  sync.Once

	mu        sync.Mutex
	languages []string // once all are known to be installed
	lack      error
	checked   time.Time
}

// New takes tesseract's codes, such as "eng" and "chi_sim", in any order. None means English,
// and the language of the user's locale if its data is installed. It starts nothing yet.
func New(languages []string) *Reader {
	return &Reader{wanted: slices.Clone(languages), pool: newPool()}
}

// Check returns a [fault.Unsupported] that names the Debian package if tesseract or a language
// is missing or broken, and a [fault.Usage] if a code is malformed.
func (r *Reader) Check(ctx context.Context) error {
	languages, err := r.Languages(ctx)
	for _, language := range languages {
		if _, err := r.pool.read(ctx, language, blank(margin, margin)); err != nil {
			return err
		}
	}
	return err
}

// Languages returns those that are read, or the fault of [Reader.Check] if one is missing.
func (r *Reader) Languages(ctx context.Context) ([]string, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.languages == nil && time.Since(r.checked) > recheckAfter {
		limited, cancel := r.pool.limit(ctx)
		defer cancel()
		if r.languages, r.lack = chooseLanguages(limited, r.wanted); ctx.Err() == nil {
			r.checked = time.Now()
		}
	}
	return slices.Clone(r.languages), r.lack
}

// Read returns a Line for each of up to 4,096 crops. A crop is one line of dark ink on white, at
// the screen's resolution, with no margin. One that is blank, or is over 4,096 by 256 pixels, says nothing.
// If tesseract or a language is missing, Read cheaply returns the fault of [Reader.Check].
func (r *Reader) Read(ctx context.Context, crops []*image.Gray) ([]Line, error) {
	if len(crops) > maxCrops {
		return nil, fault.New(fault.Usage, "cannot read %d lines at once: the limit is %d", len(crops), maxCrops)
	}
	languages, err := r.Languages(ctx)
	if err != nil {
		return nil, err
	}
	lines := make([]Line, len(crops))
	unread := r.recall(crops, lines)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(1+len(unread)/largeBatch, maxBusy))
	for key, places := range unread {
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			line, err := decipher(ctx, r.pool, languages, inkOf(crops[places[0]]))
			if err != nil {
				return err
			}
			r.cache.put(key, line)
			for _, i := range places {
				lines[i] = line
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return lines, nil
}

// recall fills in the lines that are known, and returns the places of the others, by their content.
func (r *Reader) recall(crops []*image.Gray, lines []Line) map[digest][]int {
	unread := map[digest][]int{}
	for i, crop := range crops {
		if crop == nil || crop.Rect.Empty() || crop.Rect.Dx() > maxWidth || crop.Rect.Dy() > maxHeight {
			continue
		}
		key, known := inkOf(crop).digest(), false
		if lines[i], known = r.cache.get(key); !known {
			unread[key] = append(unread[key], i)
		}
	}
	return unread
}

// Close ends tesseract, and any Read that waits for it.
func (r *Reader) Close() { r.close.Do(r.pool.close) }
