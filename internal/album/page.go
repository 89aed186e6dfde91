package album

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// Limits of a page.
const (
	MaxControls = 150
	MaxChanging = 200
	MaxName     = 60 // characters
)

// A Page is one face of an app. It is told by which of its controls show, since many apps have one title for all.
type Page struct {
	// ID is 0 until it is stored.
	ID int64
	// Site is the host of the web page, for a canvas in a browser.
	App, Site, Title string
	// IsMapped is set if it was learned whole, and not click by click.
	IsMapped bool
	Seen     time.Time
	Controls []Control
	// Changing is where it has content and not controls. No picture of that is kept.
	Changing []image.Rectangle
}

// A Namer says where a control's name is from.
type Namer string

// The namers. With none, nobody has been asked yet.
const (
	ByWords Namer = "words"
	ByModel Namer = "model"
	ByUser  Namer = "user"
)

// A Control is a named picture on a page. Its Crop is nil if what was stored is corrupt.
type Control struct {
	// ID is 0 until it is stored.
	ID   int64
	Name string
	By   Namer
	// Words is what was read in it, which the policy must see whatever it is called.
	Words string
	Role  platform.Role
	Snap
	// Box is the whole control, counted as At is.
	Box image.Rectangle
	// IsGone is set if it was missing when its page was last learned. It then no longer counts,
	// but keeps its name: what looked like a changed page may have been another with much in common.
	IsGone bool
}

// Label is how people name a stored page, such as p3.
func (p Page) Label() string { return fmt.Sprint("p", p.ID) }

// Label is how people name a stored control, such as c12.
func (c Control) Label() string { return fmt.Sprint("c", c.ID) }

// A Revision is a change to what is stored. Its page needs only the controls that are new or changed.
type Revision struct {
	Page
	// Dropped is ids of controls, of any page.
	Dropped []int64
}

// IsTwin reports whether other is the same picture at about the same place.
func (c Control) IsTwin(other Control) bool {
	const reach = 32
	return other.At.In(image.Rectangle{c.At, c.At}.Inset(-reach)) && c.looksLike(other)
}

// isOfWords also goes by its shape, since they may not have been read.
func (c Control) isOfWords() bool { return c.Words != "" || c.Crop.Size().X > 2*c.Crop.Size().Y }

func (c Control) looksLike(other Control) bool {
	return c.Crop != nil && other.Crop != nil && c.Crop.Same(other.Crop)
}

// Outranks reports whether c has the better claim to name a picture: the user's name comes first, and any before none.
func (c Control) Outranks(other Control) bool {
	return c.By == ByUser && other.By != ByUser || c.Name != "" && other.Name == ""
}

// Shares counts the controls of p that other has too.
func (p Page) Shares(other Page) (count int) {
	for _, c := range p.Controls {
		if slices.ContainsFunc(other.Controls, c.IsTwin) {
			count++
		}
	}
	return count
}

// CheckName reports what is wrong with a name that a person gave.
func CheckName(name string) error {
	switch {
	case spelling.Key(name) == "":
		return fault.New(fault.Usage, "the name is empty")
	case utf8.RuneCountInString(name) > MaxName:
		return fault.New(fault.Usage, "a name is limited to %d characters", MaxName)
	case name != excerpt.Line(name):
		return fault.New(fault.Usage, "a name is one line of plain text, with single spaces")
	case hasSecret(name):
		return fault.New(fault.Usage, "a name cannot have {{ in it, which stands for a secret")
	}
	return nil
}

// hasSecret goes by the placeholder, which stands wherever a secret was.
func hasSecret(text string) bool { return strings.Contains(text, "{{") }

// nameFrom makes a name of what a model wrote, or returns "".
func nameFrom(text string) string {
	const longest = 40
	if hasSecret(text) {
		return ""
	}
	text = excerpt.Line(spelling.Plain(text))
	name := excerpt.Head(text, longest)
	if end := strings.LastIndex(name, " "); end > 0 && name != text && text[len(name)] != ' ' {
		name = name[:end]
	}
	return strings.TrimSpace(strings.TrimRight(name, ".,;。，"))
}
