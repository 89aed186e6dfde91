package notation

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

const (
	maxCheckBytes = 16 << 10
	maxCheckDepth = 8
)

// ParseCheck reads a check of the user's, such as {text: "437"}.
func ParseCheck(source string) (check action.Check, err error) {
	var r Reader
	if len(source) > maxCheckBytes {
		r.Fail(&Node{}, fmt.Errorf("it is longer than %d bytes", maxCheckBytes))
	} else if root, mistake := Parse(source); mistake != nil {
		r.Mistakes = []Mistake{*mistake}
	} else {
		r.Check(&check)(root)
	}
	if len(r.Mistakes) == 0 {
		return check, nil
	}
	first := r.Mistakes[0]
	return action.Check{}, fault.New(fault.Usage, "check %s: %s", excerpt.Cut(excerpt.Line(source), 80), first.Message).
		WithHint("%s", cmp.Or(first.Hint, `a check is a map, such as '{text: "Saved"}' or '{file: a.txt, contains: milk}'`))
}

// Check decodes a check of the user's.
func (r *Reader) Check(c *action.Check) Decoder { return r.check(c, 1) }

func (r *Reader) check(c *action.Check, depth int) Decoder {
	return func(n *Node) {
		if depth > maxCheckDepth {
			r.Fail(n, fmt.Errorf("checks nest %d deep at most", maxCheckDepth))
			return
		}
		before := len(r.Mistakes)
		c.Origin = action.User
		r.Map(n, "key", Fields{
			"text": Into(r, &c.Text, Filled), "window": Into(r, &c.Window, Filled), "looks": r.Sentence(&c.Looks, nil),
			"element": r.Target(&c.Element), "gone": r.Target(&c.Gone),
			"value": optional(r, &c.Value, AsWritten), "count": optional(r, &c.Count, Count),
			"checked": optional(r, &c.Checked, Bool), "enabled": optional(r, &c.Enabled, Bool),
			"file": Into(r, &c.File, Filled), "equals": optional(r, &c.Equals, AsWritten),
			"contains": Into(r, &c.Contains, Filled), "matches": r.pattern(&c.Matches),
			"command": r.Command(&c.Command), "timeout": Into(r, &c.Timeout, spelling.Duration),
			"not": func(n *Node) {
				c.Not = &action.Check{}
				r.check(c.Not, depth+1)(n)
			},
		})
		if err := c.Validate(); err != nil && len(r.Mistakes) == before {
			r.Fail(n, err)
		}
	}
}

// pattern takes a variable for its text, and never for more of the regular expression.
func (r *Reader) pattern(into *string) Decoder {
	return r.rendered(into, func(_ string, v Value) string { return regexp.QuoteMeta(v.Text) })
}

// Sentence decodes what a model will be told. Data goes in quoted, unless the model knows it by its name.
func (r *Reader) Sentence(into *string, knowsByName func(name string) bool) Decoder {
	return func(n *Node) {
		r.rendered(into, func(name string, v Value) string {
			switch quoted := excerpt.Quote(v.Text, 20_000); {
			case !v.IsData:
				return v.Text
			case knowsByName != nil && knowsByName(name):
				return "${" + name + "}"
			case strings.Count(n.Text, `"${`+name+`}"`) == strings.Count(n.Text, "${"+name+"}"): // it has its quotes
				return quoted[1 : len(quoted)-1]
			default:
				return quoted
			}
		})(n)
	}
}

func (r *Reader) rendered(into *string, render func(string, Value) string) Decoder {
	return func(n *Node) {
		*into, _ = r.Expand(n, render)
		if _, err := Filled(*into); err != nil {
			r.Fail(n, err)
		}
	}
}

// Target decodes a name, or a map that describes an element.
func (r *Reader) Target(t *action.Target) Decoder {
	return func(n *Node) {
		if n.Kind != Map {
			Into(r, &t.Name, Filled)(n)
			return
		}
		r.Map(n, "key", r.targetFields(t))
	}
}

func (r *Reader) targetFields(t *action.Target) Fields {
	return Fields{
		"role": Into(r, &t.Role, role), "name": Into(r, &t.Name, Filled), "id": Into(r, &t.ID, Filled),
		"in": Into(r, &t.In, Filled), "near": Into(r, &t.Near, Filled),
	}
}

// Roles returns the name of every role.
func Roles() (names []string) {
	for _, role := range platform.Roles() {
		names = append(names, string(role))
	}
	return names
}

func role(text string) (string, error) {
	if role := strings.ToLower(text); slices.Contains(Roles(), role) {
		return role, nil
	}
	return "", Unknown("role", text, Roles())
}
