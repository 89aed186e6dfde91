package loop

import (
	"image"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/som"
)

// maxMoves bounds what a sentence keeps in memory, and so the length of a recipe.
const maxMoves = 400

// A journal is the moves for one sentence, as a recipe is made of them.
type journal struct {
	moves []recipe.Move
	// flaw says why they would not do the same again, if they would not.
	flaw string
}

func (j *journal) add(m recipe.Move) {
	if len(j.moves) == maxMoves {
		j.spoil("it took too many steps")
	}
	if j.flaw == "" {
		j.moves = append(j.moves, m)
	}
}

// await notes that the last move's result has been waited for.
func (j *journal) await() {
	if len(j.moves) > 0 {
		j.moves[len(j.moves)-1].WasAwaited = true
	}
}

func (j *journal) spoil(why string) { j.moves, j.flaw = nil, why }

// note adds an action to the journal. Cue is nil for the model's.
func (r *run) note(outcome gate.Outcome, cue *recipe.Cue) recipe.Move {
	m := recipe.Move{
		Action: outcome.Action, Effect: outcome.Effect, Cue: cue,
		Before: treeOf(outcome.From), After: treeOf(outcome.Left), At: outcome.Element, To: outcome.Destination,
	}
	if cue == nil {
		m.Action.Text, m.Action.Path = r.gate.WithKept(m.Action.Text), r.gate.WithKept(m.Action.Path)
		m.Picture, m.IsByEye = pictureOf(outcome), r.isByEye
	} else {
		m.Picture = cue.Picture
	}
	if outcome.OnlyTookFocus() {
		m.Effect = action.Unchanged
	}
	if m.Action.Verb == action.Read {
		m.Kept = r.gate.KeptAs(m.Action.As)
	}
	if m.Action.Verb == action.Wait {
		r.journal.await()
	}
	switch isSent := outcome.Effect != action.NotSent; {
	case isSent && (outcome.Error != nil || outcome.Effect == action.Unknown || slices.Contains(outcome.Divergence, action.TextLost)):
		r.journal.spoil("one of its steps broke off")
	case isSent && m.Before != nil && (cue == nil || !cue.Part): // compiling adds such a read again
		r.journal.add(m)
	}
	return m
}

// pictureOf is how the target of an action looked, if that was in a blank and can be found so again.
func pictureOf(o gate.Outcome) *album.Snap {
	if o.Point == nil || o.Effect == action.NotSent || !o.Action.Verb.Acts() {
		return nil
	}
	at := image.Pt(o.Point.X, o.Point.Y)
	if e := o.Element; e.IsField() || e != nil && !e.IsDrawn() || !o.From.IsBlankAt(at) { // a field's ink is its text
		return nil
	}
	snap, err := album.Take(o.From, o.Element, at)
	if err != nil {
		return nil
	}
	return &snap
}

// treeOf leaves out the pixels, which would be most of a run's memory.
func treeOf(f *som.Frame) *som.Frame {
	if f == nil {
		return nil
	}
	bare := *f
	bare.Pixels = nil
	return &bare
}

// outline tells a later model which controls were used. It has no text that was typed or read.
func (j *journal) outline() string {
	var steps []string
	for _, m := range j.moves {
		step := strings.TrimSpace(string(m.Action.Verb) + " " + m.Action.Keys)
		if m.Before == nil || !m.Action.Verb.Acts() {
			continue
		}
		if m.At != nil && m.At.Name != "" && recipe.IsFixed(m.Before, m.At) {
			step += " " + excerpt.Quote(m.At.Name, 30)
		}
		if m.Effect == action.Unchanged {
			step += " (nothing visibly changed)"
		}
		steps = append(steps, step)
	}
	return strings.Join(slices.Compact(steps), ", ")
}
