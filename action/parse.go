package action

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

const (
	maxCheckBytes = 16 << 10
	maxCheckDepth = 8
)

// ParseCheck reads a check of the user's in YAML or JSON, such as {text: "437"}.
// Values are taken as they are written: 007 and no are text.
func ParseCheck(source string) (Check, error) {
	check, err := parseCheck(source)
	if err != nil {
		failure := fault.New(fault.Usage, "check %s: %w", excerpt.Cut(excerpt.Line(source), 80), err)
		return Check{}, failure.WithHint("%s", cmp.Or(fault.From(err).Hint, `a check is a map, such as '{text: "Saved"}' or '{file: a.txt, contains: milk}'`))
	}
	return check, nil
}

func parseCheck(source string) (Check, error) {
	if len(source) > maxCheckBytes {
		return Check{}, fmt.Errorf("it is longer than %d bytes", maxCheckBytes)
	}
	file, err := parser.ParseBytes([]byte(source), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return Check{}, errors.New(syntax.GetMessage())
	}
	if err != nil {
		return Check{}, err
	}
	if len(file.Docs) != 1 {
		return Check{}, errors.New("want one map")
	}
	var c Check
	if err := checkInto(&c, 1)(file.Docs[0].Body); err != nil {
		return Check{}, err
	}
	return c, c.Validate()
}

// A decoder stores a node's value where it was told to.
type decoder func(ast.Node) error

func checkInto(c *Check, depth int) decoder {
	return func(node ast.Node) error {
		if depth > maxCheckDepth {
			return fmt.Errorf("checks nest %d deep at most", maxCheckDepth)
		}
		c.Origin = User
		return decodeMap(node, map[string]decoder{
			"text": textInto(&c.Text), "window": textInto(&c.Window), "looks": textInto(&c.Looks),
			"element": targetInto(&c.Element), "gone": targetInto(&c.Gone),
			"value": optional(&c.Value, asWritten), "count": optional(&c.Count, parseCount),
			"checked": optional(&c.Checked, parseBool), "enabled": optional(&c.Enabled, parseBool),
			"file": textInto(&c.File), "equals": optional(&c.Equals, asWritten),
			"contains": textInto(&c.Contains), "matches": textInto(&c.Matches),
			"command": listInto(&c.Command), "timeout": scalarInto(&c.Timeout, spelling.Duration),
			"not": func(node ast.Node) error {
				c.Not = &Check{}
				return checkInto(c.Not, depth+1)(node)
			},
		})
	}
}

func targetInto(t *Target) decoder {
	return func(node ast.Node) error {
		if _, isMap := node.(*ast.MappingNode); !isMap {
			return textInto(&t.Name)(node)
		}
		return decodeMap(node, map[string]decoder{
			"role": scalarInto(&t.Role, parseRole), "name": textInto(&t.Name), "id": textInto(&t.ID),
			"in": textInto(&t.In), "near": textInto(&t.Near),
		})
	}
}

func decodeMap(node ast.Node, fields map[string]decoder) error {
	mapping, ok := node.(*ast.MappingNode)
	if !ok {
		return errors.New("want a map")
	}
	for _, pair := range mapping.Values {
		key := pair.Key.GetToken().Value
		decode, known := fields[key]
		if !known {
			return unknown("key", key, slices.Sorted(maps.Keys(fields)))
		}
		if err := decode(pair.Value); err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
	}
	return nil
}

func unknown(what, word string, known []string) error {
	failure := fault.New(fault.Usage, "unknown %s %s", what, excerpt.Quote(word, 40))
	if meant, ok := spelling.Nearest(word, known); ok {
		return failure.WithHint("did you mean %q?", meant)
	}
	return failure.WithHint("the %ss are %s", what, strings.Join(known, ", "))
}

func scalarInto[T any](into *T, parse func(string) (T, error)) decoder {
	return func(node ast.Node) (err error) {
		switch node := node.(type) {
		case *ast.LiteralNode:
			*into, err = parse(node.Value.Value)
		case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.InfinityNode, *ast.NanNode:
			*into, err = parse(node.GetToken().Value)
		default:
			err = errors.New("want a plain value")
		}
		return err
	}
}

func optional[T any](into **T, parse func(string) (T, error)) decoder {
	return func(node ast.Node) error {
		*into = new(T)
		return scalarInto(*into, parse)(node)
	}
}

// textInto refuses empty text, which would be a check that cannot fail.
func textInto(into *string) decoder {
	return scalarInto(into, func(text string) (string, error) {
		if strings.TrimSpace(text) == "" {
			return "", errors.New("it is empty")
		}
		return text, nil
	})
}

func listInto(into *[]string) decoder {
	return func(node ast.Node) error {
		list, ok := node.(*ast.SequenceNode)
		if !ok {
			return errors.New("want a list, such as [test, -s, out.txt]")
		}
		*into = make([]string, len(list.Values))
		for i, item := range list.Values {
			if err := scalarInto(&(*into)[i], asWritten)(item); err != nil {
				return err
			}
		}
		return nil
	}
}

func asWritten(text string) (string, error) { return text, nil }

func parseBool(text string) (bool, error) {
	if !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false") {
		return false, errors.New("want true or false")
	}
	return strings.EqualFold(text, "true"), nil
}

func parseCount(text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		return 0, errors.New("want a whole number")
	}
	return count, nil
}

func parseRole(text string) (string, error) {
	var known []string
	for _, role := range platform.Roles() {
		known = append(known, string(role))
	}
	if role := strings.ToLower(text); slices.Contains(known, role) {
		return role, nil
	}
	return "", unknown("role", text, known)
}
