package goal

import (
	"errors"
	"io/fs"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/spelling"
)

// A validator decodes every step before any is taken, with what only a run will know left open.
type validator struct {
	*reader
	hasCheck, hasRows bool
	// mayHaveMadeFiles is set once a file that is missing now may be there in a run.
	mayHaveMadeFiles bool
}

func (v *validator) validate() script {
	s, ok := v.script()
	if !ok {
		return s
	}
	v.checkPlaceholders(v.goal.root, slices.Concat(s.secrets, v.goal.given.Secrets))
	v.steps(slices.Concat(s.teardown, s.setup, s.windows)) // teardown cannot count on what the steps keep
	v.mayHaveMadeFiles = len(s.setup) > 0
	v.steps(s.steps)
	if !v.hasCheck && !hasSlipOfExpect(v.goal.root) {
		v.Fail(v.goal.root, fault.New(fault.Usage, "this goal has no check, so it could never fail").
			WithHint("add expect: with what must be true at the end, such as {text: Saved}"))
	}
	return s
}

// hasSlipOfExpect spares a goal the second complaint, that it has no check.
func hasSlipOfExpect(n *notation.Node) bool {
	return slices.ContainsFunc(n.Pairs, func(p notation.Pair) bool {
		_, isSlip := spelling.Nearest(p.Key.Text, []string{"expect"})
		return isSlip
	})
}

func (v *validator) steps(nodes []*notation.Node) {
	for _, n := range nodes {
		s := v.step(n)
		v.hasCheck = v.hasCheck || n.Get("expect") != nil
		if s.sentence != "" {
			v.addSentence(n.Get("do"))
		}
		if s.isJudged() {
			v.goal.judged = append(v.goal.judged, n)
		}
		switch name := s.exact.As; {
		case s.each != nil:
			v.hasRows = true
			v.loop(n, s.each)
		case name == "":
			v.mayHaveMadeFiles = v.mayHaveMadeFiles || s.checks == nil
		case v.isTaken(name) && !v.isKept(name):
			v.failf(n, "there is a variable %q already", name)
		default:
			v.vars[name] = notation.Value{IsData: true, Later: true}
		}
	}
}

func (s step) isJudged() bool {
	return slices.ContainsFunc(s.checks, action.Check.NeedsModel) || s.exact.Guard != nil && s.exact.Guard.NeedsModel()
}

// isTaken leaves out a name from outside, which may be meant for another goal of the set.
func (v *validator) isTaken(name string) bool {
	_, err := v.lookUp(name)
	_, isGiven := v.goal.given.Vars[name]
	return err == nil && !isGiven
}

// loop decodes a for_each's steps with no row at hand, and reads its file if that is there to be read.
func (v *validator) loop(n *notation.Node, each *forEach) {
	switch {
	case v.row != nil:
		v.failf(n, "a for_each cannot be inside another")
		return
	case each.steps == nil:
		v.failf(n, `for_each needs "steps"`)
		return
	case v.isTaken(each.as):
		v.Fail(n, fault.New(fault.Usage, "there is a variable %q already", each.as).WithHint("give the row another name with as:"))
	}
	if each.file != "" {
		if !slices.Contains(v.goal.tables, each.file) {
			v.goal.tables = append(v.goal.tables, each.file)
		}
		if _, err := each.table(""); err != nil && (!v.mayHaveMadeFiles || !errors.Is(err, fs.ErrNotExist)) {
			v.Fail(n.Get("for_each"), err)
		}
	}
	v.row = &row{name: each.as}
	v.steps(v.list(each.steps))
	v.row = nil
}

// checkPlaceholders catches a slip in a secret's name now, and not half-way through a run.
func (v *validator) checkPlaceholders(n *notation.Node, secrets []string) {
	if err := secret.CheckNames(n.Text, secrets); err != nil {
		v.Fail(n, err)
	}
	for _, item := range n.Items {
		v.checkPlaceholders(item, secrets)
	}
	for _, pair := range n.Pairs {
		v.checkPlaceholders(pair.Value, secrets)
	}
}
