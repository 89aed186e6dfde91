package experience

import (
	"strings"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// Limits of runs. Text is counted in characters, and is cut to fit.
const (
	MaxRuns     = 200_000 // past it, the oldest go
	MaxRecalled = 3
	MaxTask     = 1000
	MaxOutline  = 600
	MaxName     = 200 // of an app, a reason or a folder
)

// Limits of words and recipes, in characters. What is longer is refused, since a part of it would mean something else.
const (
	MaxPhrase     = 500
	MaxTarget     = 4000 // as JSON
	MaxRecipeTask = 32 << 10
	MaxRecipeText = 256 << 10
)

// Limits of the visual memory, beside those of a page in package album. Past them, whole pages go.
const (
	MaxPages        = 32 // of an app, or of a site in it
	MaxSite         = 255
	MaxPictureBytes = 64 << 10
	MaxAlbumBytes   = 32 << 20 // of all pictures
)

func cut(text string, limit int) string {
	return excerpt.Cut(strings.ToValidUTF8(text, "\ufffd"), limit)
}

func within(what, text string, limit int) error {
	if utf8.RuneCountInString(text) > limit {
		return fault.New(fault.Usage, "%s is limited to %d characters", what, limit)
	}
	return nil
}
