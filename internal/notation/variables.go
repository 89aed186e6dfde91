package notation

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// A Value is what a variable stands for.
type Value struct {
	Text string
	// IsData is set for text from a screen or a table, which must not become an instruction.
	IsData bool
	// Later is set for a value that only a run will know.
	Later bool
}

const maxExpanded = 16 << 20

var reference = regexp.MustCompile(`\$?\$\{[^{}\n]*\}`)

// References returns the names of the variables that a node and its children use.
func References(n *Node) (names []string) {
	for _, written := range reference.FindAllString(n.Text, -1) {
		names = append(names, nameIn(written))
	}
	for _, item := range n.Items {
		names = append(names, References(item)...)
	}
	for _, pair := range n.Pairs {
		names = append(names, References(pair.Value)...)
	}
	return names
}

func nameIn(written string) string {
	return strings.TrimSpace(written[strings.Index(written, "{")+1 : len(written)-1])
}

// Literal writes text so that it is read back as it is, apart from the variables that are meant.
func Literal(text string, isMeant func(name string) bool) string {
	return reference.ReplaceAllStringFunc(text, func(written string) string {
		if isMeant(nameIn(written)) {
			return written
		}
		return "$" + written
	})
}

// Expand returns a scalar with its variables put in, each through render unless that is nil.
// What is put in is not looked at again. It reports false for a mistake, and for a value that comes later.
func (r *Reader) Expand(n *Node, render func(name string, v Value) string) (string, bool) {
	switch n.Kind {
	case Nothing:
		r.Fail(n, fault.New(fault.Usage, "a value is missing").WithHint(`write "" for no text, and put quotes around text that begins with #`))
		return "?", false
	case List, Map:
		r.Fail(n, fault.New(fault.Usage, "want a plain value").WithHint("put quotes around text that has ': ' or begins with a bracket"))
		return "?", false
	}
	if r.Lookup == nil {
		return n.Text, true
	}
	known, hadRoom := true, r.expanded <= maxExpanded
	text := reference.ReplaceAllStringFunc(n.Text, func(written string) string {
		name, hasSign := nameIn(written), strings.HasPrefix(written, "$$")
		value, err := r.Lookup(name)
		switch r.expanded += len(value.Text); {
		case err != nil && hasSign:
			return written[1:]
		case err != nil:
			r.Fail(n, err)
		case value.Later || r.expanded > maxExpanded:
			r.unknowns++
		default:
			if render != nil {
				value.Text = render(name, value)
			}
			return written[:strings.Index(written, "{")-1] + value.Text // $${price} is an amount in dollars
		}
		known = false
		return written
	})
	if hadRoom && r.expanded > maxExpanded {
		r.Fail(n, fmt.Errorf("with its variables put in, this has more than %d MB of text", maxExpanded>>20))
	}
	return text, known
}

// usesData reports whether text from a screen or a table goes into a scalar.
func (r *Reader) usesData(n *Node) bool {
	return r.Lookup != nil && slices.ContainsFunc(References(n), func(name string) bool {
		value, _ := r.Lookup(name)
		return value.IsData
	})
}

var validName = regexp.MustCompile(`^[\pL_][\pL\pM\d_-]*$`)

// Name takes what can name a variable.
func Name(text string) (string, error) {
	if !validName.MatchString(text) {
		return "", fmt.Errorf("%s is no name: use letters, digits, _ and -", excerpt.Quote(text, 40))
	}
	return text, nil
}
