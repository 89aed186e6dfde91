package recipe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/notation"
)

// ErrTooNew is wrapped by the error for a file of a later version.
var ErrTooNew = errors.New("too new")

type tooNew struct{ error }

func (e tooNew) Unwrap() []error { return []error{e.error, ErrTooNew} }

// Parse reads a file of recipes. Skipped has an error for each one that is corrupt. The keys "words" and "pages" are left to the caller.
func Parse(text string) (recipes []*Recipe, skipped []error, err error) {
	root, mistake := notation.Parse(text)
	if mistake != nil {
		return nil, nil, located(*mistake)
	}
	var r reader
	written := 0
	if n := root.Get("version"); n != nil {
		notation.Into(&r.Reader, &written, notation.Count)(n)
	}
	switch {
	case written > version:
		return nil, nil, tooNew{home.TooNew("this file of recipes", written, version)}
	case written == 0:
		return nil, nil, fault.New(fault.Usage, "it names no version, so it is no file of recipes")
	}
	var items []*notation.Node
	ignore := func(*notation.Node) {}
	r.Map(root, "key", notation.Fields{"version": ignore, "words": ignore, "pages": ignore, "recipes": each(func(n *notation.Node) { items = append(items, n) })})
	if len(r.Mistakes) > 0 {
		return nil, nil, located(r.Mistakes[0])
	}
	for _, n := range items {
		r = reader{}
		if found := r.recipe(n); len(r.Mistakes) == 0 {
			recipes = append(recipes, found)
		} else {
			skipped = append(skipped, located(r.Mistakes[0]))
		}
	}
	return recipes, skipped, nil
}

func located(m notation.Mistake) error { return fmt.Errorf("line %d: %w", m.Line, m.Error) }

// each takes a key with no value for an empty list.
func each(decode notation.Decoder) notation.Decoder {
	return func(n *notation.Node) {
		if n.Kind != notation.Nothing {
			notation.Each(decode)(n)
		}
	}
}

type reader struct {
	notation.Reader
	app    string
	inLoop bool
}

func (r *reader) text(into *string) notation.Decoder {
	return notation.Into(&r.Reader, into, notation.AsWritten)
}

func readMap[T any](r *reader, into *map[string]T, parse func(string) (T, error)) notation.Decoder {
	return func(n *notation.Node) {
		if *into = map[string]T{}; n.Kind != notation.Map {
			r.Fail(n, errors.New("want a map"))
		}
		for _, pair := range n.Pairs {
			var value T
			notation.Into(&r.Reader, &value, parse)(pair.Value)
			(*into)[pair.Key.Text] = value
		}
	}
}

func (r *reader) recipe(n *notation.Node) *Recipe {
	var found Recipe
	if app := n.Get("app"); app != nil {
		r.app = app.Text
	}
	r.Map(n, "key", notation.Fields{
		"task": r.text(&found.Task), "app": r.text(&found.App), "learned_by": r.text(&found.LearnedBy), "answer": r.text(&found.Answer),
		"values": readMap(r, &found.Values, parseShape), "only": readMap(r, &found.Only, notation.AsWritten),
		"secrets": notation.Into(&r.Reader, &found.Secrets, func(text string) ([]string, error) { return strings.Fields(text), nil }),
		"steps":   r.steps(&found.Steps), "end": r.facts(&found.End),
	})
	if found.Task == "" {
		r.Fail(n, errors.New("a recipe needs a task"))
	}
	return &found
}

func (r *reader) steps(into *[]Step) notation.Decoder {
	return each(func(n *notation.Node) { *into = append(*into, r.step(n)) })
}

func (r *reader) step(n *notation.Node) (s Step) {
	if n.Get("for_each") != nil {
		return r.loop(n)
	}
	place := func(isDialog bool) notation.Decoder {
		return func(title *notation.Node) {
			if s.Place.IsDialog = isDialog; n.Get("app") == nil {
				s.Place.App = r.app
			}
			r.text(&s.Place.Title)(title)
		}
	}
	fields := notation.Fields{
		"app": r.text(&s.Place.App), "window": place(false), "dialog": place(true), "follows": r.text(&s.Follows), "same": r.text(&s.Same),
		"spell": notation.Into(&r.Reader, &s.Spell, notation.Bool), "part": notation.Into(&r.Reader, &s.Part, notation.Bool),
		"slow": notation.Into(&r.Reader, &s.Slow, notation.Bool), "guarded": notation.Into(&r.Reader, &s.Guarded, notation.Bool),
		"picture": notation.Into(&r.Reader, &s.Picture, parsePicture),
		"toggles": notation.Into(&r.Reader, &s.Toggles, notation.Bool), "before": r.facts(&s.Before), "after": r.facts(&s.After),
	}
	verbs := slices.DeleteFunc(notation.Verbs(), func(spec action.Spec) bool { return n.Get(string(spec.Verb)) == nil })
	switch {
	case n.Get("model") != nil && !r.inLoop:
		fields["model"], fields["verb"], fields["target"] = notation.Into(&r.Reader, &s.Model, notation.Filled), r.text((*string)(&s.Verb)), r.Target(&s.Target)
	case len(verbs) == 1:
		fields[string(verbs[0].Verb)] = r.Action(verbs[0], &s.Action, nil)
	default:
		r.Fail(n, errors.New("a step needs exactly one verb"))
	}
	r.Map(n, "key", fields)
	if words, err := notation.SplitCommand(s.App); err == nil { // it is a name, and no command line
		s.App = strings.Join(words, " ")
	}
	if s.Picture != nil && (s.Target.IsZero() || s.Verb == action.Drag || s.Spell) {
		r.Fail(n, errors.New("a picture needs a step with one target"))
	}
	if s.Origin = ""; s.Place == (Place{}) && s.needsWindow() && s.Model == "" {
		r.Fail(n, errors.New("this step names no window"))
	}
	return s
}

func (r *reader) loop(n *notation.Node) (s Step) {
	if r.inLoop {
		r.Fail(n, errors.New("a for_each cannot be inside another"))
	}
	r.inLoop = true
	r.Map(n, "key", notation.Fields{
		"for_each": notation.Into(&r.Reader, &s.Rows, notation.Filled), "steps": r.steps(&s.Steps),
		"header": notation.Into(&r.Reader, &s.Header, func(line string) ([]string, error) { return strings.Split(line, "\t"), nil }),
	})
	if r.inLoop = false; len(s.Steps) == 0 {
		r.Fail(n, errors.New("for_each needs steps"))
	}
	return s
}

func (r *reader) facts(into *[]Fact) notation.Decoder {
	return each(func(n *notation.Node) {
		var fact Fact
		fields, found := notation.Fields{"is": r.text(&fact.Text)}, 0
		for _, kind := range kinds {
			fields[string(kind)] = func(value *notation.Node) {
				if fact.Kind, found = kind, found+1; kind.isOfElement() {
					r.Target(&fact.Target)(value)
				} else {
					r.text(&fact.Text)(value)
				}
			}
		}
		if r.Map(n, "fact", fields); found != 1 {
			r.Fail(n, errors.New("want exactly one fact"))
		}
		*into = append(*into, fact)
	})
}
