package action

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/platform"
)

const (
	maxAmount = 30
	maxText   = 20_000
)

// An Origin says who asked for an action or a check. Only the user may run a
// command, read a file, or start a program by its command line.
type Origin string

// The origins.
const (
	User   Origin = "user"
	Model  Origin = "model"
	Replay Origin = "replay" // a recipe
	Host   Origin = "host"   // another agent, through a tool
)

// An Action is one verb with its fields.
type Action struct {
	Verb      Verb   `json:"action"`
	Target    Target `json:"target,omitzero"`
	To        Target `json:"to,omitzero"`
	Text      string `json:"text,omitempty"`
	Keys      string `json:"keys,omitempty"`
	Direction string `json:"direction,omitempty"`
	Amount    int    `json:"amount,omitempty"`
	As        string `json:"as,omitempty"`
	App       string `json:"app,omitempty"`
	Window    string `json:"window,omitempty"`
	Path      string `json:"path,omitempty"`
	// Overwrite lets save_as replace a file that is there already.
	Overwrite bool `json:"overwrite,omitempty"`
	// Via, which may be nil, is a pointer so that actions can be compared.
	Via *Route `json:"via,omitempty"`
	// Guard, if set, must hold at the moment of sending, or nothing is sent.
	Guard  *Check `json:"guard,omitempty"`
	Origin Origin `json:"origin"`
}

// Validate reports whether a has all that its verb needs, within limits.
func (a Action) Validate() error {
	spec, known := a.Verb.Spec()
	if !known {
		return fault.New(fault.Usage, "there is no action %s", excerpt.Quote(string(a.Verb), 40))
	}
	given := map[string]bool{
		"target": !a.Target.IsZero(), "to": !a.To.IsZero(), "text": a.Text != "", "keys": a.Keys != "",
		"direction": a.Direction != "", "as": a.As != "", "app": a.App != "", "window": a.Window != "", "path": a.Path != "",
	}
	for _, field := range spec.Required {
		if !given[field] {
			return fault.New(fault.Usage, "%s needs %q", a.Verb, field)
		}
	}
	if a.Guard != nil {
		if err := a.Guard.Validate(); err != nil {
			return err
		}
	}
	switch {
	case utf8.RuneCountInString(a.Text) > maxText:
		return fault.New(fault.Usage, "text is limited to %d characters", maxText)
	case strings.ContainsFunc(a.Text, func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune("\r\n\t", r) }):
		return fault.New(fault.Usage, "text cannot hold control characters")
	case strings.ContainsFunc(a.Path, unicode.IsControl):
		return fault.New(fault.Usage, "path cannot hold control characters")
	case a.Amount < 0 || a.Amount > maxAmount:
		return fault.New(fault.Usage, "amount must be from 1 to %d", maxAmount)
	case a.Verb == Scroll && !slices.Contains([]string{"up", "down", "left", "right"}, a.Direction):
		return fault.New(fault.Usage, "direction must be up, down, left or right")
	case len(a.Via.Points()) > maxVia:
		return fault.New(fault.Usage, "via is limited to %d points", maxVia)
	case a.Verb == Click:
		_, err := parseModifiers(a.Keys)
		return err
	case a.Verb == Press:
		_, err := platform.ParseChord(a.Keys)
		return err
	}
	return nil
}

// Resembles reports whether b does what a does, and in the same place or within a few pixels of it.
func (a Action) Resembles(b Action) bool {
	samePlaces := a.Target.resembles(b.Target) && a.To.resembles(b.To) && a.Via.resembles(b.Via)
	b.Target, b.To, b.Via, b.Guard = a.Target, a.To, a.Via, a.Guard
	return samePlaces && a == b
}

// String is the action in a few words, on one line.
func (a Action) String() string {
	words := []string{string(a.Verb)}
	add := func(prefix, value string) {
		if value != "" {
			words = append(words, prefix+value)
		}
	}
	quoted := func(text string) string {
		if text == "" {
			return ""
		}
		return excerpt.Quote(text, 120)
	}
	pressed, held := excerpt.Line(a.Keys), ""
	if a.Verb == Click {
		pressed, held = "", pressed
	}
	add("", quoted(a.App)+quoted(a.Window)+quoted(a.Path)+pressed+a.Direction)
	if a.Amount > 0 {
		add("", strconv.Itoa(a.Amount))
	}
	add("", quoted(a.Text))
	if len(words) > 1 {
		add("in ", a.Target.String())
	} else {
		add("", a.Target.String())
	}
	add("holding ", held)
	add("via ", a.Via.String())
	add("to ", a.To.String())
	add("as ", quoted(a.As))
	if a.Overwrite {
		add("with ", "overwrite")
	}
	return strings.Join(words, " ")
}

// A Point is a pixel of the screen.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
	// Said is the point as a model wrote it, in its own picture and convention.
	Said string `json:"said,omitempty"`
}

// A Target says where to act: a mark, a point, or a description that is resolved anew at each use.
type Target struct {
	// Mark is a number from one frame, and means nothing in another.
	Mark  int    `json:"mark,omitempty"`
	Point *Point `json:"point,omitempty"`

	Role string `json:"role,omitempty"`
	// Name matches whole, apart from case, spacing and a trailing ellipsis or colon.
	Name string `json:"name,omitempty"`
	ID   string `json:"id,omitempty"`
	// In names a window or a group that holds the element.
	In string `json:"in,omitempty"`
	// Near names a label beside the element, or something in its row.
	Near string `json:"near,omitempty"`
}

// IsZero reports whether t names nothing.
func (t Target) IsZero() bool { return t == Target{} }

func (t Target) resembles(other Target) bool {
	const jitter = 12
	if p, q := t.Point, other.Point; p != nil && q != nil {
		return max(p.X-q.X, q.X-p.X, p.Y-q.Y, q.Y-p.Y) <= jitter
	}
	return t == other
}

// String is the target as it is written in a check: a quoted name, or a map.
func (t Target) String() string {
	switch {
	case t.IsZero():
		return ""
	case t.Mark != 0 && t.Role == "":
		return fmt.Sprintf("mark %d", t.Mark)
	case t.Point != nil && t.Point.Said != "":
		return t.Point.Said // a model that is told other numbers will try to correct for them
	case t.Point != nil:
		return fmt.Sprintf("(%d, %d)", t.Point.X, t.Point.Y)
	case t == Target{Name: t.Name}:
		return strconv.QuoteToGraphic(t.Name)
	}
	var fields []string
	if t.Role != "" {
		fields = append(fields, "role: "+excerpt.Line(t.Role))
	}
	for _, field := range [][2]string{{"name", t.Name}, {"id", t.ID}, {"in", t.In}, {"near", t.Near}} {
		if field[1] != "" {
			fields = append(fields, field[0]+": "+strconv.QuoteToGraphic(field[1]))
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}
