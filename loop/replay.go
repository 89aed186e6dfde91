package loop

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/trace"
)

// A rehearsal is a recipe's part in one sentence.
type rehearsal struct {
	// player is nil once the recipe has no more to give.
	player *recipe.Player
	// replayed counts the steps that came from it.
	replayed int
	// handover is why it has stopped, for as long as it has.
	handover *fault.Error
}

func (h rehearsal) isHandedOver() bool { return h.handover != nil }

// replay follows the recipe for as long as the screen does. It returns a claim at the end, and otherwise leaves the rest to the model.
func (r *run) replay(ctx context.Context) (*claim, error) {
	for slipped := false; r.player != nil; {
		cue, frame, drift, err := r.awaitCue(ctx)
		if err != nil {
			return nil, err
		}
		switch hasHeard, err := r.listen(); {
		case hasHeard || err != nil:
			return nil, err
		case drift != nil:
			return nil, r.handOver(drift)
		case cue == nil:
			return r.endOfRecipe(), nil
		case r.isHandedOver():
			r.handover = nil
			r.news(trace.RecipeResumed, "at "+cue.String(), "")
		}
		outcome, drift, err := r.follow(ctx, cue, frame)
		switch {
		case err != nil:
			return nil, err
		case drift != nil && (slipped || outcome.Effect != action.NotSent):
			return nil, r.handOver(drift)
		}
		slipped = drift != nil // the screen moved at the last moment, so the place is looked for once more
	}
	return nil, nil
}

// awaitCue waits until the screen stands somewhere in the recipe. While the model has the lead, it only looks.
func (r *run) awaitCue(ctx context.Context) (cue *recipe.Cue, frame *som.Frame, drift, err error) {
	began := time.Now()
	for frame, err = r.workspace.Raise(ctx); err == nil; {
		waited := time.Since(began)
		cue, drift = r.player.Next(frame, waited)
		if drift == nil || r.isHandedOver() || recipe.Hopeless(drift) || waited >= r.player.Patience(frame) {
			return cue, frame, drift, nil
		}
		r.tell(Event{Busy: "waiting for the window to be as the recipe expects"})
		looked := time.Now()
		frame, err = r.workspace.Glance(ctx, frame)
		r.result.Time.Settling += time.Since(looked)
	}
	return nil, nil, nil, err
}

// follow sends one step of the recipe.
func (r *run) follow(ctx context.Context, cue *recipe.Cue, frame *som.Frame) (outcome gate.Outcome, drift, err error) {
	const uncovering = 3 * time.Second
	outcome, err = r.gate.Do(ctx, gate.Order{
		Action: cue.Order(), Exact: &gate.Exact{Patience: uncovering, Verbatim: cue.HasLineBreak},
		Replayed: &gate.Replayed{Ready: cue.Ready, Find: cue.Find, Settled: r.player.Settled(cue, frame)},
	})
	step := r.record(outcome, Step{Source: string(action.Replay)})
	r.replayed++
	r.history.step(step)
	move := r.note(outcome, cue)
	switch {
	case err == nil:
		return outcome, r.player.Sent(cue, move), nil
	case !canGoOn(err):
		return outcome, nil, err
	case outcome.Effect != action.NotSent: // nobody knows how much of it is done
		r.player = nil
	}
	return outcome, fmt.Errorf("%s: %w", cue, err), nil
}

func (r *run) skipped(cue recipe.Cue) {
	r.journal.add(recipe.Move{Cue: &cue})
	r.news(trace.RecipeSkipped, cue.String()+", which is not needed", "")
}

// handOver tells the model where the recipe has stopped. With no model to tell, that ends the run.
func (r *run) handOver(cause error) error {
	if r.isHandedOver() {
		return nil
	}
	found, isPlanned := fault.From(cause), errors.Is(cause, recipe.ErrModelStep)
	r.handover = end(Drift, "the recipe does not fit: %s", found.Message).WithEvidence(found.Evidence...)
	if isPlanned {
		r.tell(Event{Recipe: found.Message})
	} else {
		r.lesson.hasFailed = true
		r.journal.await()
		r.news(trace.RecipeDrifted, found.Message, "")
	}
	if err := r.withoutModel(r.handover); err != nil {
		return err
	}
	r.history.add("An earlier run was being replayed, with any steps above, and has stopped: " + excerpt.Quote(found.Message, 400))
	// Where the task fits two things, whoever chooses must also decide whether to send.
	if r.player != nil && (!r.player.MayResume() || found.Code == fault.Ambiguous) {
		r.player = nil
	}
	if r.player != nil && len(r.player.Ahead()) > 0 {
		r.history.add("It goes on by itself once the window fits it again, with: " + excerpt.Quote(strings.Join(r.player.Ahead(), "; "), 600))
	}
	return nil
}

// withoutModel returns why a recipe has stopped, if no model may take over.
func (r *run) withoutModel(cause error) error {
	switch {
	case r.task.Replay == Frozen:
		return fault.From(cause).WithHint("if the app is meant to be so, run it with a model and without --frozen; where CI is set, a goal needs --update")
	case r.Model == nil:
		return fault.From(cause).WithHint("a model could take over from there: run-task setup gets one")
	}
	return nil
}

// unrescued keeps the recipe's failure in view, where the model that was to take over could not be asked at all.
func (r *run) unrescued(err error) error {
	if !r.isHandedOver() || fault.CodeOf(err) != fault.Provider || r.tally.plans > 0 {
		return err
	}
	failure := fault.From(err)
	return r.handover.WithEvidence("no model could take over: "+failure.Message).WithHint("%s", failure.Hint)
}

// endOfRecipe leaves the last word to the model, if some steps were always its own: there may be more of them this time.
func (r *run) endOfRecipe() *claim {
	player := r.player
	r.player, r.handover = nil, nil
	if r.lesson.was.ModelStep() != "" {
		return nil
	}
	note := "the recipe was replayed"
	if r.tally.plans > 0 {
		note += ", with the model's help"
	}
	return &claim{note: note, answer: player.Answer(), isOfRecipe: true, isProven: player.Proof() && r.tally.plans == 0}
}

// refute hands over where the recipe has come to its end, and the task is not done.
func (r *run) refute(verdicts []Verdict) error {
	r.handover, r.lesson.hasFailed, r.lesson.wasRefuted = failureOf(verdicts), true, true
	r.news(trace.RecipeDrifted, "all its steps were taken, but "+r.handover.Message, "")
	for _, v := range verdicts {
		if !v.Holds {
			r.history.add("The steps so far were replayed from an earlier run, but this check failed: " + v.Check + ": " + v.Got)
		}
	}
	return r.withoutModel(r.handover)
}

// news tells of the recipe, to the person and in the trace.
func (r *run) news(event trace.RecipeEvent, text, diff string) {
	r.tell(Event{Recipe: "recipe " + string(event) + ": " + text})
	_ = r.trace.Write("recipe", trace.Recipe{Event: event, Text: text, Diff: diff}) // the next record meets the same error
}

func (r *run) beginReplay(from *recipe.Recipe) {
	r.player = from.Play(r.lesson.Sentence)
	r.player.Skipped, r.player.IsUndone = r.skipped, slices.Contains(r.atStart, failed)
	r.result.Recipe = cmp.Or(r.result.Recipe, Replayed)
	r.news(trace.RecipeBegun, "it was learned from the model "+excerpt.Quote(cmp.Or(from.LearnedBy, "unknown"), 80), "")
}
