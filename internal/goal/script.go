package goal

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform"
)

// A script is the top of a goal, decoded.
type script struct {
	name   string
	launch []app
	// The rest are steps. Those of windows focus them, and the last of steps has the final checks.
	setup, windows, steps, teardown []*notation.Node
	final                           *notation.Node

	limits         loop.Limits
	allow, secrets []string
}

type app struct {
	node *notation.Node
	platform.Command
}

// first is the app whose environment the commands share.
func (s script) first(g *Goal) platform.Command {
	if len(s.launch) == 0 {
		return platform.Command{Dir: filepath.Dir(g.path)}
	}
	return s.launch[0].Command
}

// script decodes all of a goal but its steps. It reports false if there is no telling what the rest means.
func (r *reader) script() (s script, ok bool) {
	root := r.goal.root
	if root.Kind != notation.Map {
		r.Fail(root, fault.New(fault.Usage, "a goal is a map, with such keys as launch, steps and expect").WithHint("run-task goal --new writes one"))
		return s, false
	}
	if !r.knowsVersion(root.Get("version")) {
		return s, false
	}
	if vars := root.Get("vars"); vars != nil {
		r.declare(vars)
	}
	return r.top(root), true
}

func (r *reader) knowsVersion(n *notation.Node) bool {
	var written int
	if n != nil {
		notation.Into(&r.Reader, &written, notation.Positive(notation.Count))(n)
	}
	if written > version {
		r.Fail(n, home.TooNew("this goal", written, version))
	}
	return written <= version
}

func (r *reader) top(root *notation.Node) (s script) {
	ignore := func(*notation.Node) {}
	fields := notation.Fields{
		"version": ignore, "vars": ignore, "description": ignore, "$schema": ignore,
		"name":   notation.Into(&r.Reader, &s.name, notation.Filled),
		"launch": r.eachCommand(func(n *notation.Node) { s.launch = append(s.launch, r.app(n)) }),
		"window": notation.Each(func(n *notation.Node) { s.windows = append(s.windows, under("focus", n)) }),
		"setup":  r.commandsInto(&s.setup), "teardown": r.commandsInto(&s.teardown),
		"task":   func(n *notation.Node) { s.steps = append(s.steps, under("do", n)) },
		"steps":  func(n *notation.Node) { s.steps = append(s.steps, r.list(n)...) },
		"expect": func(n *notation.Node) { s.final = under("expect", n) },
		"allow":  notation.Append(&r.Reader, &s.allow, grant), "secrets": notation.Append(&r.Reader, &s.secrets, secretName),
		"limits": func(n *notation.Node) {
			r.Map(n, "limit", notation.Fields{
				"steps":   notation.Into(&r.Reader, &s.limits.Steps, notation.Positive(notation.Count)),
				"tokens":  notation.Into(&r.Reader, &s.limits.Tokens, notation.Positive(notation.Count)),
				"timeout": notation.Into(&r.Reader, &s.limits.Time, notation.Positive(spelling.Duration)),
			})
		},
	}
	own := *root
	own.Pairs = slices.DeleteFunc(slices.Clone(root.Pairs), func(p notation.Pair) bool { return strings.HasPrefix(p.Key.Text, "x-") })
	r.Map(&own, "key", fields)
	if task := root.Get("task"); task != nil && root.Get("steps") != nil {
		r.Fail(task, fault.New(fault.Usage, "a goal has either task or steps").WithHint("make the sentence a do step"))
	}
	if s.final != nil {
		s.steps = append(s.steps, s.final)
	}
	s.name = cmp.Or(s.name, strings.TrimSuffix(filepath.Base(r.goal.File), filepath.Ext(r.goal.File)))
	return s
}

func (r *reader) list(n *notation.Node) []*notation.Node {
	if n.Kind != notation.List {
		r.failf(n, "want a list of steps, each after a dash")
	}
	return n.Items
}

// under puts a value under a key, to make the map that a shorter form stands for.
func under(name string, value *notation.Node) *notation.Node {
	key := &notation.Node{Place: value.Place, Kind: notation.Scalar, Text: name}
	return &notation.Node{Place: value.Place, Kind: notation.Map, Pairs: []notation.Pair{{Key: key, Value: value}}}
}

// eachCommand is [notation.Each], but takes [sh, -c, …] for the words of one command, and refuses a list that could be either.
func (r *reader) eachCommand(decode notation.Decoder) notation.Decoder {
	return func(n *notation.Node) {
		mayBeWords := n.Inline && len(n.Items) > 1 && !strings.Contains(n.Items[0].Text, " ") &&
			!slices.ContainsFunc(n.Items, func(item *notation.Node) bool { return item.Kind != notation.Scalar })
		switch {
		case !mayBeWords:
			notation.Each(decode)(n)
		case slices.ContainsFunc(n.Items[1:], isNoCommand):
			decode(n)
		default:
			r.Fail(n, fault.New(fault.Usage, "this may be one command or several").WithHint("write [[a, b]] for one, and [[a], [b]] for two"))
		}
	}
}

func isNoCommand(n *notation.Node) bool {
	program, _, _ := strings.Cut(n.Text, " ")
	_, err := exec.LookPath(program)
	return err != nil && !strings.HasPrefix(program, "./")
}

func (r *reader) commandsInto(steps *[]*notation.Node) notation.Decoder {
	return r.eachCommand(func(n *notation.Node) {
		if n.Get("run") == nil {
			n = under("run", n)
		}
		*steps = append(*steps, n)
	})
}

func (r *reader) app(n *notation.Node) app {
	a := app{node: n}
	if n.Kind != notation.Map {
		r.Command(&a.Args)(n)
	} else {
		r.Map(n, "key", notation.Fields{"command": r.Command(&a.Args), "cwd": notation.Into(&r.Reader, &a.Dir, notation.Filled), "env": r.environment(&a.Env)})
		if n.Get("command") == nil {
			r.failf(n, `launch needs "command"`)
		}
	}
	a.Dir = within(filepath.Dir(r.goal.path), a.Dir)
	return a
}

func (r *reader) environment(env *[]string) notation.Decoder {
	return func(n *notation.Node) {
		if n.Kind != notation.Map {
			r.failf(n, "want a map of names and values")
		}
		for _, pair := range n.Pairs {
			if name := pair.Key.Text; name == "" || strings.ContainsAny(name, "= ") {
				r.failf(pair.Key, "this is no name for an environment variable")
			}
			value, _ := r.Expand(pair.Value, nil)
			*env = append(*env, pair.Key.Text+"="+value)
		}
	}
}

// within starts a relative path from dir.
func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func grant(text string) (string, error) {
	_, err := policy.New([]string{text})
	return text, err
}

func secretName(name string) (string, error) {
	_, err := secret.NewSet(map[string]string{name: "unknown"})
	return name, err
}
