package goal

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/spelling"
)

// A step has one of sentence, checks, command, app, each and exact.
type step struct {
	sentence string
	checks   []action.Check
	command  []string
	app      *app
	each     *forEach
	exact    action.Action

	optional bool
	timeout  time.Duration
	// hasLineBreak is set if one has come in with data.
	hasLineBreak bool
}

// A forEach repeats steps over the rows of a file, or of what was kept under a name.
type forEach struct {
	file, kept string
	as         string
	header     *bool
	steps      *notation.Node
}

// ownSteps are the steps that are not in the verb table, with the keys that may stand beside each.
var ownSteps = map[string][]string{
	"do": {"timeout"}, "expect": {"timeout"}, "run": {"timeout", "optional"}, "for_each": {"as", "header", "steps"},
}

// besideVerbs may stand beside any verb, or among its fields.
var besideVerbs = []string{"timeout", "optional", "guard"}

func stepNames() []string {
	names := slices.Sorted(maps.Keys(ownSteps))
	for _, spec := range notation.Verbs() {
		names = append(names, string(spec.Verb))
	}
	return names
}

func (r *reader) step(n *notation.Node) (s step) {
	if n.Kind == notation.Scalar && strings.EqualFold(n.Text, string(action.Wait)) {
		n = under(n.Text, &notation.Node{Place: n.Place})
	}
	verb, ok := r.verbOf(n)
	if !ok {
		return s
	}
	r.metLineBreak = false
	each := &forEach{as: "row"}
	others := notation.Fields{
		"timeout":  notation.Into(&r.Reader, &s.timeout, notation.Positive(spelling.Duration)),
		"optional": notation.Into(&r.Reader, &s.optional, notation.Bool),
		"guard":    func(n *notation.Node) { s.exact.Guard = r.guard(n) },
		"as":       notation.Into(&r.Reader, &each.as, notation.Name),
		"header": func(n *notation.Node) {
			each.header = new(bool)
			notation.Into(&r.Reader, each.header, notation.Bool)(n)
		},
		"steps": func(n *notation.Node) { each.steps = n },
	}
	beside, isOwn := ownSteps[verb]
	if !isOwn {
		beside = besideVerbs
	}
	maps.DeleteFunc(others, func(key string, _ notation.Decoder) bool { return !slices.Contains(beside, key) })
	fields := maps.Clone(others)
	switch verb {
	case "do":
		fields[verb] = r.Sentence(&s.sentence, r.isKept)
	case "expect":
		fields[verb] = r.checks(&s.checks)
	case "run":
		fields[verb] = r.Command(&s.command)
	case "for_each":
		fields[verb], s.each = r.source(each), each
	default:
		spec, _ := action.Verb(verb).Spec()
		fields[verb] = r.Action(spec, &s.exact, others)
		for _, field := range slices.Concat(spec.Required, spec.Optional) {
			if n.Get(field) != nil {
				fields[field] = r.misplaced(verb, field)
			}
		}
		if n.Get(verb).Get("command") != nil && spec.Verb == action.Launch {
			fields = notation.Fields{verb: func(n *notation.Node) { s.app = new(r.app(n)) }}
		}
	}
	r.Map(n, "key", fields)
	s.hasLineBreak = r.metLineBreak
	return s
}

func (r *reader) misplaced(verb, field string) notation.Decoder {
	return func(n *notation.Node) {
		spec, _ := action.Verb(verb).Spec()
		r.Fail(n, fault.New(fault.Usage, "%s belongs inside %s", field, verb).
			WithHint("write %s: {%s: …}", verb, strings.Join(slices.Concat(spec.Required, spec.Optional), ": …, ")))
	}
}

// verbOf finds the one key that says what a step does.
func (r *reader) verbOf(n *notation.Node) (verb string, ok bool) {
	if len(n.Pairs) == 0 {
		r.Fail(n, fault.New(fault.Usage, "a step is a verb and its value, such as click: Save").WithHint("for a sentence, put do: before it"))
		return "", false
	}
	names := stepNames()
	for _, pair := range n.Pairs {
		switch key := strings.ToLower(pair.Key.Text); {
		case !slices.Contains(names, key):
		case verb != "":
			r.Fail(pair.Key, fault.New(fault.Usage, "a step has one verb, and this has %s already", verb).WithHint("begin each step with a dash"))
			return "", false
		default:
			verb = key
		}
	}
	if verb == "" {
		first := n.Pairs[max(0, slices.IndexFunc(n.Pairs, func(p notation.Pair) bool { return !slices.Contains(besideVerbs, p.Key.Text) }))].Key
		r.Fail(first, notation.Unknown("step", first.Text, names))
	}
	return verb, verb != ""
}

func (r *reader) checks(into *[]action.Check) notation.Decoder {
	return func(n *notation.Node) {
		if n.Kind == notation.Nothing || n.Kind == notation.List && len(n.Items) == 0 {
			r.Fail(n, fault.New(fault.Usage, "expect has no check").WithHint("add what must be true, such as {text: Saved}"))
			return
		}
		notation.Each(func(n *notation.Node) { *into = append(*into, *r.check(n)) })(n)
	}
}

func (r *reader) check(n *notation.Node) *action.Check {
	var check action.Check
	if n.Kind == notation.Map {
		r.Check(&check)(n)
	} else {
		r.Fail(n, fault.New(fault.Usage, "a check is a map").WithHint("write {text: …} for words in the window, or {looks: …} for the model to judge"))
	}
	return &check
}

// guard also takes a sentence, as it does from a model.
func (r *reader) guard(n *notation.Node) *action.Check {
	if n.Kind == notation.Scalar {
		n = under("looks", n)
	}
	return r.check(n)
}

func (r *reader) source(each *forEach) notation.Decoder {
	return func(n *notation.Node) {
		if name := strings.TrimSuffix(strings.TrimPrefix(n.Text, "${"), "}"); r.isKept(name) {
			each.kept = name
		} else if file, known := r.Expand(n, nil); known {
			each.file = within(filepath.Dir(r.goal.path), file)
		}
	}
}
