package reflect

import (
	"regexp"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
)

// A detector says how strongly the last steps show a symptom, and which of them do.
type detector func(steps []Step) (strength int, shownBy []Step)

func refused(s Step) bool   { return s.Code == fault.Repeated }
func fruitless(s Step) bool { return s.Effect != action.Changed }

// onlyLooked reports whether a step read, zoomed or waited, which is neither progress nor the lack of it.
func onlyLooked(s Step) bool {
	return (!s.Action.Verb.Acts() || polls(s)) && s.Effect == action.Unchanged && len(s.Divergence) == 0
}

// creditLateEffects counts what a slow app showed only by the next step.
func creditLateEffects(steps []Step) []Step {
	steps = slices.Clone(steps)
	for i := 1; i < len(steps); i++ {
		if s := &steps[i-1]; s.Effect == action.Unchanged && s.Action.Verb.Acts() && s.After != steps[i].Before {
			s.Effect, s.After = action.Changed, steps[i].Before
		}
	}
	return steps
}

func without(steps []Step, drop func(Step) bool) []Step {
	return slices.DeleteFunc(slices.Clone(steps), drop)
}

// tail returns the last steps, as far back as all of them fit.
func tail(steps []Step, fits func(Step) bool) []Step {
	start := len(steps)
	for start > 0 && fits(steps[start-1]) {
		start--
	}
	return steps[start:]
}

// from counts the steps from the first that has a sign.
func from(steps []Step, sign func(Step) bool) (int, []Step) {
	if first := slices.IndexFunc(steps, sign); first >= 0 {
		return len(steps) - first, steps[first:]
	}
	return 0, nil
}

// inARow counts the last steps that have a sign. To be refused for it is to have it again.
func inARow(sign func(Step) bool) detector {
	return func(steps []Step) (int, []Step) {
		return from(tail(steps, func(s Step) bool { return sign(s) || refused(s) }), sign)
	}
}

// everSince counts the steps since a sign showed, if nothing has been achieved since then.
func everSince(sign func(Step) bool) detector {
	return func(steps []Step) (int, []Step) {
		return from(tail(without(steps, onlyLooked), func(s Step) bool { return fruitless(s) || sign(s) }), sign)
	}
}

var reloading = regexp.MustCompile(`(?i)^(f5|ctrl\+r)$|refresh|reload|check again|aktualisieren|neu laden|actualiser|actualizar|aggiorna|刷新|重新加载`)

// polls reports whether a step waited, or asked the app for news, which is waiting too.
func polls(s Step) bool {
	return s.Action.Verb == action.Wait || s.Effect != action.NotSent && reloading.MatchString(s.Action.Keys+s.Action.Target.Name)
}

func inVain(s Step) bool { return polls(s) && (fruitless(s) || s.After == s.Before) }

func idling(steps []Step) (int, []Step) { return from(tail(steps, inVain), inVain) }

// circling finds a round of steps that has been gone through twice: each did
// what an earlier one did, and led to the same screen. It grows with each step
// after that. Scrolling, paging and typing 1 three times lead to new screens.
func circling(steps []Step) (int, []Step) {
	steps = without(steps, inVain)
	refusals := len(tail(steps, refused))
	steps = without(steps, refused)
	// back is how many steps before step i the same thing last happened, or 0.
	back := func(i int) int {
		for j := i - 1; j >= 0; j-- {
			if steps[j].After == steps[i].After && steps[j].Action.Resembles(steps[i].Action) {
				return i - j
			}
		}
		return 0
	}
	last, repeats := len(steps)-1, 0
	for back(last-repeats) > 0 {
		repeats++
	}
	if repeats == 0 || repeats < back(last) {
		return 0, nil
	}
	round := back(last)
	if !slices.ContainsFunc(steps[len(steps)-repeats:], func(s Step) bool { return !fruitless(s) || onlyLooked(s) }) {
		return 0, nil // it stands still, for which there are other classes
	}
	return repeats - round + 1 + refusals, steps[max(0, len(steps)-repeats-round):]
}
