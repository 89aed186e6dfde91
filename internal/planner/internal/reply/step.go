package reply

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
)

func readStep(o object) (Step, error) {
	if !hasVerb(o) {
		return Step{}, errors.New(`it names nothing to do; give an object with an "action", such as "click"`)
	}
	f := &fields{object: o}
	step := Step{
		Verb:   f.verb(),
		Text:   f.text(textNames),
		As:     f.string("as"),
		App:    f.string(appNames...),
		Window: f.string(windowNames...),
		Guard:  f.guard(),
	}
	step.At, step.To = f.places(step.Verb)
	switch step.Verb {
	case "click":
		step.Keys = f.heldKeys()
	case "drag":
		step.Via = f.via()
	case "press":
		if step.Keys = f.keys(keyNames...); step.Keys == "" {
			step.Keys, step.Text = f.keys(textNames...), nil
		}
	case "scroll":
		step.Direction, step.Amount = f.scroll()
	case "wait":
		step.Amount = f.seconds()
	case "save_as":
		step.Path, step.Overwrite = f.path(step.Text), f.flag("overwrite")
	case "launch":
		step.App = cmp.Or(step.App, word(o["name"]))
	case "focus":
		step.Window = cmp.Or(step.Window, word(o["title"]), word(o["name"]))
	case "done", "ask", "fail":
		if _, said := o.first(speechNames...); step.Text == nil && word(said) != "" {
			step.Text = new(word(said))
		}
	}
	return step, f.err
}

// writtenVerb takes "type" for the verb only if it is one: it often gives a role.
func writtenVerb(o object) string {
	if _, v := o.first(verbNames...); v != nil {
		return strings.TrimSpace(word(v))
	}
	if name := word(o["type"]); verbOf(name) != "" {
		return name
	}
	return ""
}

func hasVerb(o object) bool { return writtenVerb(o) != "" }

func (f *fields) verb() string {
	f.one(verbNames...)
	written := writtenVerb(f.object)
	switch verb := verbOf(written); verb {
	case "":
		return strings.ToLower(written)
	case "click":
		return f.click()
	case "done":
		return f.outcome(fold(written) == "terminate")
	default:
		return verb
	}
}

// click reads the dialects that have one verb for every button and count.
func (f *fields) click() string {
	button := cmp.Or(fold(f.string("button")), "left")
	count := cmp.Or(f.number("clicks", "click_count"), 1)
	switch {
	case button == "left" && count == 1:
		return "click"
	case button == "left" && count == 2:
		return "double_click"
	case button == "right" && count == 1:
		return "right_click"
	}
	f.fail("the only clicks are click, double_click and right_click")
	return ""
}

// outcome never takes an unclear ending for success.
func (f *fields) outcome(needsStatus bool) string {
	if succeeded, ok := truth(f.object["success"]); ok && !succeeded {
		return "fail"
	}
	switch status := fold(f.string("status")); status {
	case "success", "succeeded", "successful", "completed", "done", "ok":
	case "failure", "failed", "fail", "error", "infeasible":
		return "fail"
	default:
		if status != "" || needsStatus {
			f.fail(`"status" must be "success" or "failure"`)
		}
	}
	return "done"
}

// text is exact or an error, since it may be typed.
func (f *fields) text(names []string) *string {
	name, v := f.one(names...)
	if s, _ := v.(scalar); s.guessed {
		f.fail("%q has a quote or backslash that is not escaped, or lacks its quotes", name)
	}
	empty := slices.ContainsFunc(names, func(name string) bool { return f.object[fold(name)] == scalar{} })
	if v == nil && !empty {
		return nil
	}
	return new(f.string(names...))
}

// path falls back on the text, which is where most verbs have their argument.
func (f *fields) path(text *string) string {
	for _, written := range []*string{f.text(pathNames), text} {
		if written != nil && *written != "" {
			return *written
		}
	}
	return ""
}

// guard is never dropped for being in an odd shape, since the action would then go out unguarded.
func (f *fields) guard() string {
	if check, isMap := f.object["guard"].(object); isMap {
		written, _ := json.Marshal(check) // every value can be
		return strings.TrimPrefix(string(written), "{}")
	}
	return strings.TrimSpace(f.string("guard"))
}

func (f *fields) seconds() int {
	seconds := cmp.Or(f.number(secondsNames...), f.number("ms", "milliseconds", "duration_ms")/1000)
	if seconds < 0 {
		f.fail("the time to wait cannot be negative")
		return 0
	}
	return int(min(math.Ceil(seconds), math.MaxInt32))
}

var (
	twoWordKey = regexp.MustCompile(`(?i)\b(page|arrow|caps|num|scroll|print) (up|down|left|right|lock|screen)\b`)
	// A plus sign is a key, not a joint, where it comes last and no key is just before it.
	chord = regexp.MustCompile(`^(?:[^+\s]+(?:\s*\+\s*|\s+))*(?:[^+\s]+|(\+))$`)
)

func (f *fields) keys(names ...string) string {
	name, v := f.one(names...)
	if v == nil {
		return ""
	}
	written := twoWordKey.ReplaceAllString(strings.TrimSpace(joined(v, "+")), "$1$2")
	groups := chord.FindStringSubmatch(written)
	if groups == nil {
		f.fail(`%q must name a key or a chord, such as "ctrl+s"`, name)
		return ""
	}
	keys := strings.Fields(strings.ReplaceAll(written, "+", " "))
	if plus := groups[1]; plus != "" {
		keys = append(keys, plus)
	}
	return strings.Join(keys, "+")
}

// joined writes out a scalar, or the scalars in a list however they are nested.
func joined(v value, separator string) string {
	items, ok := v.(list)
	if !ok {
		return word(v)
	}
	words := make([]string, len(items))
	for i, item := range items {
		if words[i] = joined(item, separator); words[i] == "" {
			return "" // a gap must not shift the items after it
		}
	}
	return strings.Join(words, separator)
}
