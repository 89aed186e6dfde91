package recipe

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/runtask/runtask/internal/notation"
)

// version is the newest format that is read.
const version = 1

// Format writes recipes as a file. The same recipes give the same text.
func Format(recipes ...*Recipe) string {
	var w writer
	w.line("version: %d", version)
	w.line("recipes:")
	for _, r := range recipes {
		w.item(func() { w.recipe(r) })
	}
	return w.String()
}

// Diff tells how a recipe differs from an earlier one, which may be nil. It is empty if only their models do.
func Diff(was, now *Recipe) string {
	before := ""
	if was != nil {
		same := *was
		same.LearnedBy = now.LearnedBy
		before = Format(&same)
	}
	_, unified, _ := strings.Cut(string(diff.Diff("before", []byte(before), "after", []byte(Format(now)))), "\n")
	return unified
}

type writer struct {
	strings.Builder
	indent string
	// isNewItem is set until an item of a list has its first line.
	isNewItem bool
}

func (w *writer) line(format string, args ...any) {
	indent := w.indent
	if w.isNewItem {
		indent, w.isNewItem = indent[2:]+"- ", false
	}
	fmt.Fprintf(w, indent+format+"\n", args...)
}

func (w *writer) item(write func()) {
	outer := w.indent
	w.indent, w.isNewItem = outer+"    ", true
	write()
	w.indent = outer
}

func (w *writer) text(key, text string) {
	if text != "" {
		w.line("%s: %s", key, quote(text))
	}
}

func (w *writer) flag(key string, isSet bool) {
	if isSet {
		w.line("%s: true", key)
	}
}

func quote(text string) string { return strconv.QuoteToGraphic(strings.ToValidUTF8(text, "\ufffd")) }

func writeMap[T ~string](w *writer, key string, entries map[string]T) {
	if len(entries) > 0 {
		w.line("%s:", key)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		written := name
		if _, err := notation.Name(name); err != nil {
			written = quote(name)
		}
		w.line("  %s: %s", written, quote(string(entries[name])))
	}
}

func (w *writer) recipe(r *Recipe) {
	w.text("task", r.Task)
	w.text("app", r.App)
	w.text("learned_by", r.LearnedBy)
	w.text("secrets", strings.Join(r.Secrets, " "))
	writeMap(w, "values", r.Values)
	writeMap(w, "only", r.Only)
	w.steps(r.Steps, r.App)
	w.facts("end", r.End)
	w.text("answer", r.Answer)
}

func (w *writer) steps(steps []Step, app string) {
	if len(steps) > 0 {
		w.line("steps:")
	}
	for _, s := range steps {
		w.item(func() { w.step(s, app) })
	}
}

func (w *writer) step(s Step, app string) {
	switch {
	case s.Rows != "":
		w.text("for_each", s.Rows)
		if s.Header != nil {
			w.text("header", strings.Join(s.Header, "\t"))
		}
		w.steps(s.Steps, app)
		return
	case s.Model != "":
		w.text("model", s.Model)
		w.line("verb: %s", s.Verb)
		if !s.Target.IsZero() {
			w.line("target: %s", s.Target)
		}
	default:
		w.line("%s: %s", s.Verb, notation.FormatAction(s.Action))
	}
	w.text("follows", s.Follows)
	if s.Picture != nil {
		w.text("picture", formatPicture(s.Picture))
	}
	w.flag("spell", s.Spell)
	w.flag("part", s.Part)
	w.flag("toggles", s.Toggles)
	w.flag("slow", s.Slow)
	w.flag("guarded", s.Guarded)
	w.text("same", s.Same)
	if s.Place != (Place{}) {
		if s.Place.App != app {
			w.line("app: %s", quote(s.Place.App))
		}
		w.line("%s", s.Place.fact())
	}
	w.facts("before", s.Before)
	w.facts("after", s.After)
}

func (w *writer) facts(key string, facts []Fact) {
	if len(facts) > 0 {
		w.line("%s:", key)
	}
	for _, fact := range facts {
		w.line("  - {%s}", fact)
	}
}
