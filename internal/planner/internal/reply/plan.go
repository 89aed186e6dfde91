package reply

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/providers"
)

// ReadPlan reads the answer to "what next?". It checks neither ranges, nor that
// a verb is ours, nor that a step has all that its verb needs.
func ReadPlan(r providers.Reply) (Plan, error) {
	m, err := open(r)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	for _, c := range m.candidates {
		next, err := c.plan()
		switch {
		case err != nil:
			return Plan{}, err
		case next.Steps == nil:
		case plan.Steps == nil:
			plan = next
		case !reflect.DeepEqual(plan.Steps, next.Steps):
			return Plan{}, errors.New("the reply holds two different answers; give one, with all its actions in one list")
		}
	}
	if plan.Steps == nil {
		return Plan{}, m.lacks(`action; answer with json that has an "actions" list`)
	}
	plan.Note = cmp.Or(plan.Note, noteIn(m.lead))
	return plan, nil
}

// plan has no steps if the candidate is some other data that the reply mentions.
func (c candidate) plan() (Plan, error) {
	all, err := c.unwrap()
	if err != nil || !all.planned && !slices.ContainsFunc(all.objects, hasVerb) {
		return Plan{}, err
	}
	plan := Plan{Note: all.note, Via: c.via}
	for i, o := range all.objects {
		step, err := readStep(o)
		if err != nil {
			return Plan{}, fmt.Errorf("action %d: %w", i+1, err)
		}
		plan.Steps = append(plan.Steps, step)
	}
	return plan, nil
}

var noteLabel = regexp.MustCompile(`(?im)^(?:thought|reflection|action_summary|action):|action:\s*\z`)

// noteIn makes one line of the prose before an action.
func noteIn(lead string) string {
	return strings.Join(strings.Fields(noteLabel.ReplaceAllString(plain(lead), "")), " ")
}
