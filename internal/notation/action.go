package notation

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
)

// Verbs returns the rows of the verb table that a person may write as steps. The rest are a model's ways to look and to speak.
func Verbs() []action.Spec {
	specs := slices.DeleteFunc(action.Verbs(), func(s action.Spec) bool { return !s.Verb.Acts() && s.Verb != action.Read && s.Verb != action.Wait })
	for i, s := range specs {
		if via := slices.Index(s.Optional, "via"); via >= 0 { // a person writes no points
			specs[i].Optional = slices.Delete(s.Optional, via, via+1)
			specs[i].Help, _, _ = strings.Cut(s.Help, "; via")
		}
	}
	return specs
}

// Shorthand returns the field that a verb's plain value stands for, or "" if it needs several.
func Shorthand(s action.Spec) string {
	if len(s.Required) > 1 || s.Verb == action.SetValue {
		return "" // `set_value: Name` would quietly empty the field
	}
	return slices.Concat(s.Required, s.Optional)[0]
}

// Action decodes what follows a verb: its one main value, or a map of its fields, which may also hold others.
// It may be [Idle].
func (r *Reader) Action(spec action.Spec, a *action.Action, others Fields) Decoder {
	return func(n *Node) {
		a.Verb, a.Origin = spec.Verb, action.User
		mistakes, unknowns := len(r.Mistakes), r.unknowns
		fields := r.actionFields(spec, a)
		switch main := Shorthand(spec); {
		case n.Kind == Map:
			maps.Copy(fields, others)
			r.Map(n, "key", fields)
		case n.Kind == Nothing && len(spec.Required) == 0:
		case main == "":
			r.Fail(n, fmt.Errorf("%s takes a map of %s", spec.Verb, strings.Join(slices.Concat(spec.Required, spec.Optional), ", ")))
		case n.Kind == List:
			r.Fail(n, fault.New(fault.Usage, "%s takes one value, and not a list", spec.Verb).WithHint("write a step for each"))
		default:
			fields[main](n)
		}
		isOpen := r.unknowns > unknowns && reference.MatchString(a.Keys+a.Direction)
		isEmptied := Idle(*a) && (n.Kind == Scalar || n.Get("text") != nil)
		if err := a.Validate(); err != nil && len(r.Mistakes) == mistakes && !isOpen && !isEmptied {
			r.Fail(n, err)
		}
	}
}

// Idle reports whether an action has no text to type or select, as for an empty cell, and so nothing to do.
func Idle(a action.Action) bool {
	return a.Text == "" && (a.Verb == action.Type || a.Verb == action.Select)
}

// amount also takes the 2s of a wait.
func amount(text string) (int, error) { return Count(strings.TrimSuffix(text, "s")) }

func path(text string) (string, error) {
	if strings.HasPrefix(text, "~/") {
		return "", fault.New(fault.Usage, "~ is not expanded").WithHint("give the whole path, or one in ${workdir}")
	}
	return Filled(text)
}

func (r *Reader) actionFields(spec action.Spec, a *action.Action) Fields {
	fields := Fields{
		"target": r.Target(&a.Target), "to": r.Target(&a.To), "text": Into(r, &a.Text, AsWritten),
		"keys": Into(r, &a.Keys, AsWritten), "amount": Into(r, &a.Amount, Positive(amount)),
		"direction": Into(r, &a.Direction, func(text string) (string, error) { return strings.ToLower(text), nil }),
		"as":        Into(r, &a.As, Name), "window": Into(r, &a.Window, Filled),
		"path": Into(r, &a.Path, path), "overwrite": Into(r, &a.Overwrite, Bool),
		"app": func(n *Node) {
			var words []string
			r.Command(&words)(n)
			a.App = JoinCommand(words)
		},
	}
	maps.DeleteFunc(fields, func(key string, _ Decoder) bool { return !spec.Takes(key) })
	if spec.Takes("target") {
		maps.Copy(fields, r.targetFields(&a.Target))
	}
	return fields
}

// FormatAction writes what follows a verb, as [Reader.Action] reads it.
func FormatAction(a action.Action) string {
	written := map[string]string{"target": a.Target.String(), "to": a.To.String(), "direction": a.Direction}
	if a.App != "" {
		a.App = JoinCommand([]string{a.App})
	}
	for field, text := range map[string]string{"text": a.Text, "keys": a.Keys, "as": a.As, "window": a.Window, "path": a.Path, "app": a.App} {
		if text != "" {
			written[field] = strconv.QuoteToGraphic(text)
		}
	}
	if a.Amount != 0 {
		written["amount"] = strconv.Itoa(a.Amount)
	}
	if a.Overwrite {
		written["overwrite"] = "true"
	}
	spec, _ := a.Verb.Spec()
	var pairs []string
	for _, field := range slices.Concat(spec.Required, spec.Optional) {
		if written[field] != "" {
			pairs = append(pairs, field+": "+written[field])
		}
	}
	if main := written[Shorthand(spec)]; len(pairs) == 1 && main != "" {
		return main
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}
