package notation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
)

// Verbs returns the rows of the verb table that a person may write as steps. The rest are a model's ways to look and to speak.
func Verbs() []action.Spec {
	return slices.DeleteFunc(action.Verbs(), func(s action.Spec) bool { return !s.Verb.Acts() && s.Verb != action.Read && s.Verb != action.Wait })
}

// Shorthand returns the field that a verb's plain value stands for, or "" if it needs several.
func Shorthand(s action.Spec) string {
	if len(s.Required) > 1 || s.Verb == action.SetValue {
		return "" // `set_value: Name` would quietly empty the field
	}
	return slices.Concat(s.Required, s.Optional)[0]
}

// Action decodes what follows a verb: its one main value, or a map of its fields, which may also hold others.
// An action that is to type no text is left invalid, and is no mistake if a variable has made it so.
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
		default:
			fields[main](n)
		}
		if len(r.Mistakes) == mistakes {
			r.validate(n, *a, r.unknowns > unknowns)
		}
	}
}

func (r *Reader) validate(n *Node, a action.Action, isPartlyKnown bool) {
	if a.Verb == action.Type && a.Text == "" && (n.Kind == Scalar || n.Get("text") != nil) {
		a.Text = "none" // as for an empty cell
	}
	if isPartlyKnown && reference.MatchString(a.Keys+a.Direction) {
		return
	}
	if err := a.Validate(); err != nil {
		r.Fail(n, err)
	}
}

func (r *Reader) actionFields(spec action.Spec, a *action.Action) Fields {
	fields := Fields{
		"target": r.Target(&a.Target), "to": r.Target(&a.To), "text": Into(r, &a.Text, AsWritten),
		"keys": Into(r, &a.Keys, AsWritten), "amount": Into(r, &a.Amount, Positive(Count)),
		"direction": Into(r, &a.Direction, func(text string) (string, error) { return strings.ToLower(text), nil }),
		"as":        Into(r, &a.As, Name), "window": Into(r, &a.Window, Filled),
		"path": Into(r, &a.Path, Filled), "overwrite": Into(r, &a.Overwrite, Bool),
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
