// Package notation reads what people write in YAML or JSON: checks, targets, actions and commands.
//
// [Parse] gives a tree in which every value is text, as it was written. A [Reader]
// decodes its parts, and collects each [Mistake] with its place. [ParseCheck] does both for one check.
package notation

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// Limits of a tree, with its aliases expanded.
const (
	maxDepth = 24
	maxNodes = 50_000
	maxText  = 4 << 20
)

// A Kind is the shape of a node.
type Kind int

// The kinds of node.
const (
	Nothing Kind = iota // a key with no value
	Scalar
	List
	Map
)

// A Place is where something is written. Both count from 1, and Column in characters.
type Place struct{ Line, Column int }

// A Node is one value.
type Node struct {
	Place
	Kind  Kind
	Text  string
	Items []*Node
	Pairs []Pair
	// Bare is set for a scalar with no quotes, and Inline for a list or map in brackets.
	Bare, Inline bool
}

// A Pair is one entry of a map.
type Pair struct{ Key, Value *Node }

// Get returns the value of a key, in any letter case, or nil.
func (n *Node) Get(key string) *Node {
	for _, pair := range n.Pairs {
		if strings.EqualFold(pair.Key.Text, key) {
			return pair.Value
		}
	}
	return nil
}

// IsNull reports whether n is YAML's word for no value, where that word is not meant to be typed.
func (n *Node) IsNull() bool {
	return n.Kind == Nothing || n.Bare && (n.Text == "null" || n.Text == "~")
}

// A Mistake is an error at a place, which spans Width characters.
type Mistake struct {
	Place
	Width int
	*fault.Error
}

// Parse reads one document. Aliases and merges are expanded.
func Parse(text string) (*Node, *Mistake) {
	b := builder{isJSON: json.Valid([]byte(text))}
	decoder := yaml.NewDecoder(strings.NewReader(mask(text, b.isJSON)))
	var document, next yaml.Node
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return &Node{Place: Place{1, 1}}, nil
	} else if err != nil {
		return nil, syntaxMistake(err)
	}
	switch err := decoder.Decode(&next); {
	case errors.Is(err, io.EOF):
	case err != nil:
		return nil, syntaxMistake(err)
	case next.Content[0].Kind != yaml.ScalarNode || next.Content[0].Value != "": // a last --- is harmless
		return nil, mistakeAt(Place{next.Line, next.Column}, "a second document begins here, and a file holds one")
	}
	root := b.build(document.Content[0], 1)
	return root, b.mistake
}

func mistakeAt(place Place, format string, args ...any) *Mistake {
	return &Mistake{place, 1, fault.New(fault.Usage, format, args...)}
}

func syntaxMistake(err error) *Mistake {
	syntax, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return mistakeAt(Place{1, 1}, "%w", err)
	}
	mistake := mistakeAt(Place{max(1, syntax.Mark.Line), max(1, syntax.Mark.Column)}, "%s", syntax.Message)
	if syntax.ContextMsg != "" {
		mistake.Message += fmt.Sprintf(" (%s from line %d)", syntax.ContextMsg, syntax.ContextMark.Line)
	}
	if !strings.Contains(syntax.Message, "depth") {
		mistake.Hint = "indent with spaces, and put quotes around text that has ': ' or begins with a symbol"
	}
	return mistake
}

// Characters that Unicode keeps free for a program's own use stand in for others, one for one, so that columns stay true.
const openBrace, closeBrace, padding = "\ufdd0", "\ufdd1", "\ufdd2"

var (
	placeholder = regexp.MustCompile(`\$\{[^{}\n"',:]*\}|\{\{[A-Za-z_]\w*\}\}`)
	numberSign  = regexp.MustCompile(`^#\d`)
	jsonEscape  = regexp.MustCompile(`\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w`)
	hideBraces  = strings.NewReplacer("{", openBrace, "}", closeBrace)
	unmask      = strings.NewReplacer(openBrace, "{", closeBrace, "}", padding, "")
)

// mask lets ${name} and {{NAME}} stand unquoted where YAML would take them for maps, and rewrites JSON's pairs of surrogates, which YAML lacks.
func mask(text string, isJSON bool) string {
	if !isJSON {
		return placeholder.ReplaceAllStringFunc(text, hideBraces.Replace)
	}
	return jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		var character string
		if escape == `\\` || json.Unmarshal([]byte(`"`+escape+`"`), &character) != nil {
			return escape
		}
		return character + strings.Repeat(padding, len(escape)-utf8.RuneCountInString(character))
	})
}

// A builder stops at the first limit that is passed, so that an alias bomb costs no more than a large file.
type builder struct {
	isJSON       bool
	nodes, bytes int
	mistake      *Mistake
}

func (b *builder) build(y *yaml.Node, depth int) *Node {
	n := &Node{Place: Place{y.Line, y.Column}, Inline: y.Style&yaml.FlowStyle != 0}
	b.nodes, b.bytes = b.nodes+1, b.bytes+len(y.Value)
	switch {
	case b.mistake != nil:
	case depth > maxDepth:
		b.mistake = mistakeAt(n.Place, "values nest more than %d deep", maxDepth)
	case b.nodes > maxNodes || b.bytes > maxText:
		b.mistake = mistakeAt(n.Place, "with its aliases expanded, this has more than %d values or %d MB of text", maxNodes, maxText>>20)
	case y.Kind == yaml.AliasNode:
		return b.build(y.Alias, depth)
	case y.Kind == yaml.SequenceNode:
		n.Kind = List
		for _, item := range y.Content {
			n.Items = append(n.Items, b.build(item, depth+1))
		}
	case y.Kind == yaml.MappingNode:
		n.Kind, n.Pairs = Map, b.pairs(y, depth+1)
	case y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.Tag, "!!"):
		b.mistake = mistakeAt(n.Place, "%s would be a tag: put quotes around text that begins with !", excerpt.Quote(y.Tag, 40))
	case y.Style == 0 && numberSign.MatchString(y.LineComment):
		b.mistake = mistakeAt(n.Place, "this text would end before %s", excerpt.Quote(y.LineComment, 40))
		b.mistake.Hint = "put quotes around it, or if that is a comment, a space after its #"
	case b.isJSON && y.Value == "null" && y.Style == 0:
	case y.Value != "" || y.Style != 0:
		n.Kind, n.Text, n.Bare = Scalar, unmask.Replace(y.Value), y.Style == 0
	}
	return n
}

func (b *builder) pairs(y *yaml.Node, depth int) (pairs []Pair) {
	var merged []Pair
	has := map[string]bool{}
	for entry := range slices.Chunk(y.Content, 2) {
		key, value := b.build(entry[0], depth), b.build(entry[1], depth)
		if value.Kind == Nothing {
			value.Place = key.Place
		}
		if key.Text != "<<" || !key.Bare || value.Kind != Map && value.Kind != List {
			pairs, has[key.Text] = append(pairs, Pair{key, value}), true
			continue
		}
		for _, source := range append(value.Items, value) {
			merged = append(merged, source.Pairs...)
		}
	}
	for _, pair := range merged {
		if !has[pair.Key.Text] {
			pairs, has[pair.Key.Text] = append(pairs, pair), true
		}
	}
	return pairs
}
