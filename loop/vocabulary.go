package loop

import (
	"context"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
)

// A word is a description that was taken to mean a control of an app.
type word struct {
	app, phrase string
	meaning     action.Target
	// isKnown is set if it came from the store.
	isKnown bool
}

// A vocabulary is the words of one run.
type vocabulary struct {
	// found is the word by which the action under way has found its target, or nil.
	found *word
	// unproven were used for an action that showed no effect, where some have one all the same. relied had their effect.
	unproven, relied []word
}

// findKnown is the first finder: what a description has meant in this app before. A control of that very name comes before it.
func (r *run) findKnown(ctx context.Context, f *som.Frame, t action.Target) (locate.Match, error) {
	if store := r.memory.store; store != nil && r.task.Replay == "" && t == (action.Target{Name: t.Name}) && len(locate.Matching(f, t)) == 0 {
		meaning, isKnown, err := store.Meaning(ctx, f.Window.App, t.Name)
		if r.memory.doWithout(err); isKnown && recipe.Anchored(f, meaning) != nil {
			r.words.found = &word{f.Window.App, t.Name, meaning, true}
			return locate.At(recipe.Anchored(f, meaning)), nil
		}
		if match, isKnown := r.findClicked(f, t); isKnown {
			return match, nil
		}
	}
	return locate.Match{}, fault.New(fault.NotFound, "%s has no learned meaning", t)
}

// askWhere is the last finder: the model.
func (r *run) askWhere(ctx context.Context, f *som.Frame, t action.Target) (locate.Match, error) {
	r.words.found = nil
	place, err := r.planner.Locate(ctx, f, t.Name)
	if err != nil {
		return locate.Match{}, err
	}
	match, err := locate.Exactly(ctx, f, place)
	if err == nil && match.Element != nil {
		if meaning, isLasting := recipe.AnchorOf(f, match.Element); isLasting {
			r.words.found = &word{f.Window.App, t.Name, meaning, false}
		}
	}
	return match, err
}

// send takes an order through the gate, and learns from its target and how that was found.
func (r *run) send(ctx context.Context, order gate.Order) (gate.Outcome, error) {
	r.words.found = nil
	outcome, err := r.gate.Do(ctx, order)
	if err == nil {
		r.notePictures(ctx, order, outcome)
	}
	switch w := r.words.found; {
	case w == nil || outcome.Effect == action.NotSent || outcome.Effect == action.Unknown || !order.Verb.Acts():
	case err == nil && outcome.Effect == action.Changed:
		r.words.relied = withWord(r.words.relied, *w)
		r.teach(ctx, *w, true)
	case err == nil && outcome.From.IsKeypad():
		r.words.unproven = withWord(r.words.unproven, *w)
	default:
		r.teach(ctx, *w, false)
	}
	return outcome, err
}

func withWord(words []word, w word) []word {
	if slices.Contains(words, w) {
		return words
	}
	return append(words, w)
}

func (r *run) teach(ctx context.Context, w word, isRight bool) {
	switch store := r.memory.store; {
	case store == nil || w.app == "" || r.secrets.Redact(w.phrase) != w.phrase:
	case !isRight:
		r.memory.doWithout(store.ForgetWord(ctx, w.app, w.phrase))
	case !w.isKnown:
		_ = store.LearnWord(ctx, w.app, w.phrase, w.meaning) // one that is too long is only asked again
	}
}

// judgeWords lets the end of the run decide: an effect may have been the wrong one.
func (r *run) judgeWords(ctx context.Context) {
	isVerified := r.isVerified()
	if !isVerified && r.result.Reason != CheckFailed && r.result.Reason != Stuck {
		return
	}
	for _, w := range r.words.unproven {
		r.teach(ctx, w, isVerified)
	}
	if !isVerified {
		for _, w := range r.words.relied {
			r.teach(ctx, w, false)
		}
	}
}
