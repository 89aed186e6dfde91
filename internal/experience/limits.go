package experience

import (
	"strings"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// Limits of runs. Text is counted in characters, and is cut to fit.
const (
	maxRuns     = 200_000 // past it, the oldest go
	maxRecalled = 3
	maxTask     = 1000
	maxOutline  = 600
	maxName     = 200 // of an app, a reason or a folder
)

// Limits of words and recipes, in characters. What is longer is refused, since a part of it would mean something else.
const (
	maxPhrase     = 500
	maxTarget     = 4000 // as JSON
	maxRecipeTask = 32 << 10
	maxRecipeText = 256 << 10
)

// Limits of the visual memory, beside those of a page in package album. Past them, whole pages go.
const (
	maxPages        = 32 // of an app, or of a site in it
	maxSite         = 255
	maxPictureBytes = 64 << 10
	maxAlbumBytes   = 32 << 20 // of all pictures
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
