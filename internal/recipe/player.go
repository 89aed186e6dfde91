package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/som"
)

// How long a window may take to be as a recipe expects.
const (
	patience = 6 * time.Second
	// slowPatience is for a step whose result came late when it was learned.
	slowPatience = time.Minute
	// briefPatience is for a change that need not come, and for a dialog that waits for an answer.
	briefPatience = 1500 * time.Millisecond
)

const mostScrolls = 30

// A Player keeps the place in a recipe. Ask it for the [Player.Next] step, and tell it what was [Player.Sent].
type Player struct {
	// Skipped, which may be nil, hears of each step that is left out as done.
	Skipped func(Cue)

	recipe      *Recipe
	given, read map[string]string
	queue       []Cue
	// last was sent to the frame lastBefore, and what it expects has not been seen yet.
	last       *Cue
	lastBefore *som.Frame
	// asides would each have closed a dialog, which may still come.
	asides []Cue
	// scroll was the last step, and may be repeated to bring the next one's target into sight.
	scroll  *Cue
	scrolls int
	// hasResult is set once a step has shown a result. isInDoubt is set while the last has shown nothing.
	hasResult, isInDoubt bool
	// isLost is set once it is unknown how much of the recipe is done.
	isLost bool
}

// Play begins a recipe that [Sentence.Choose] has found to fit.
func (r *Recipe) Play(s Sentence) *Player {
	p := &Player{recipe: r, given: map[string]string{}, read: map[string]string{}}
	values, _ := r.valuesIn(s)
	maps.Copy(p.given, s.Folders)
	maps.Copy(p.given, values)
	maps.Copy(p.read, s.Kept)
	for i, step := range r.Steps {
		p.queue = append(p.queue, Cue{Step: step, Number: i + 1})
	}
	return p
}

// Patience is how long [Player.Next] is worth asking again, with the screen as it is.
func (p *Player) Patience(f *som.Frame) time.Duration {
	hasProgress := slices.ContainsFunc(f.Elements, func(e som.Element) bool { return e.Role == platform.RoleProgress })
	switch {
	case p.last != nil && p.last.Slow:
		return slowPatience
	case f.Window.Owner != 0 && f.Gap == "" && !hasProgress && !p.knows(f):
		return briefPatience
	}
	return patience
}

// Hopeless reports whether no waiting can mend an error of [Player.Next].
func Hopeless(err error) bool { return fault.CodeOf(err) == fault.Unsupported }

// Next finds where in the recipe a frame stands, after so long a wait since the last step.
// It returns the step to send, or nil at the end. An error says what is not as the recipe expects.
func (p *Player) Next(f *som.Frame, waited time.Duration) (*Cue, error) {
	if i := slices.IndexFunc(p.asides, func(c Cue) bool { return c.Ready(f) == nil }); i >= 0 && !p.expects(f) {
		return &p.asides[i], nil
	}
	if err := p.arrive(f, waited); err != nil {
		return nil, fmt.Errorf("after %s: %w", p.last, err)
	}
	for len(p.queue) > 0 {
		cue, err := p.head()
		if err == nil && cue == nil {
			continue
		}
		if err == nil {
			if p.skip(f, *cue, waited) {
				continue
			}
			err = cue.Ready(f)
		}
		switch {
		case err == nil:
			return cue, nil
		case p.scroll != nil && p.scrolls < mostScrolls && fault.CodeOf(err) == fault.NotFound && p.scroll.Ready(f) == nil:
			return p.scroll, nil
		}
		p.isLost = p.isLost || errors.Is(err, errOtherContent) && waited >= p.Patience(f)
		return nil, fmt.Errorf("%s: %w", cue, err)
	}
	if err := firstUnmet(rewrittenFacts(p.recipe.End, p.fill), f, nil); err != nil {
		return nil, fmt.Errorf("at its end: %w", err)
	}
	return nil, nil
}

func (p *Player) fill(template string) string { return bind(bind(template, p.given), p.read) }

// head returns the first step that is left, or nil after it has put the steps that it stands for in its place.
func (p *Player) head() (*Cue, error) {
	cue, err := p.queue[0].filled(p.given, p.read)
	var parts []Cue
	switch {
	case cue.Model != "":
		return &cue, fault.New(fault.Unsupported, "%w, since %s", ErrModelStep, cue.Model)
	case err != nil:
		return &cue, err
	case cue.Rows != "":
		if parts, err = cue.forEachRow(p.read); err != nil {
			p.isLost = true
			return &cue, err
		}
	case cue.Spell:
		parts = cue.keys()
	case cue.Text == "" && (cue.Verb == action.Type || cue.Verb == action.Select): // an empty value
	default:
		return &cue, nil
	}
	p.queue = append(parts, p.queue[1:]...)
	return nil, nil
}

// peek returns a step that is left, with the values that are known so far.
func (p *Player) peek(i int) (cue Cue, isPlain bool) {
	if i >= len(p.queue) {
		return cue, false
	}
	cue, err := p.queue[i].filled(p.given, p.read)
	if keys := cue.keys(); cue.Spell && len(keys) > 0 {
		cue = keys[0]
	}
	return cue, err == nil && cue.Rows == "" && cue.Model == ""
}

// arrive returns nil once the last step has had its effect.
func (p *Player) arrive(f *som.Frame, waited time.Duration) error {
	if p.last == nil {
		return nil
	}
	err := firstUnmet(p.last.After, f, p.lastBefore)
	next, _ := p.peek(0)
	mattersNow := len(p.queue) == 0 || next.Verb == action.Read
	switch isVague := slices.Equal(p.last.After, []Fact{changedText}); {
	case err == nil:
		p.hasResult = p.hasResult || slices.ContainsFunc(p.last.After, func(fact Fact) bool { return !fact.isOnTheWay() })
		p.isInDoubt = len(p.last.After) == 0
	case isVague && (waited >= p.Patience(f) || waited >= briefPatience && !mattersNow && !p.last.Slow): // it may be as before by chance
		p.isInDoubt = true
	case !slices.Contains(p.last.After, next.Place.fact()) || !p.isNeedless(f, waited):
		return err
	}
	p.last = nil
	return nil
}

// isNeedless reports whether the next step would close a dialog that has not come, and things stand as they would after it.
func (p *Player) isNeedless(f *som.Frame, waited time.Duration) bool {
	cue, isPlain := p.peek(0)
	if !isPlain || !cue.closesDialog() || cue.Place.isInFront(f) {
		return false
	}
	if !allHold(only(cue.After, func(fact Fact) bool { return fact.Kind != changed }), f, nil) {
		return false
	}
	results := only(cue.After, Fact.isResult)
	isNews := len(results) > 0 && p.lastBefore != nil && !allHold(results, p.lastBefore, nil)
	isQuestion := slices.ContainsFunc(cue.Before, func(fact Fact) bool { return fact.Kind == label })
	next, hasNext := p.peek(1)
	// Where a step of ours was to bring the dialog, it may only be slow.
	return isNews || !isQuestion && (waited >= p.Patience(f) || p.last == nil && hasNext && next.Ready(f) == nil)
}

// skip leaves out the first steps, if they are plainly done.
func (p *Player) skip(f *som.Frame, cue Cue, waited time.Duration) bool {
	count := 0
	switch next, _ := p.peek(1); {
	case cue.isDone(f) && (cue.Verb == action.Click || len(p.queue) == 1 || !next.Target.IsZero() || Fact{Kind: focused, Target: cue.Target}.holds(f, nil)):
		count, p.hasResult, p.isInDoubt = 1, true, false
	case p.isNeedless(f, waited):
		count, p.asides = 1, append(p.asides, cue)
		p.isInDoubt = !slices.ContainsFunc(cue.After, Fact.isResult)
		p.hasResult = p.hasResult || !p.isInDoubt
	case cue.Verb == action.Scroll || cue.Ready(f) != nil:
		count = p.wayBehind(f)
	}
	for range count {
		if done, _ := p.peek(0); p.Skipped != nil {
			p.Skipped(done)
		}
		p.queue = p.queue[1:]
	}
	return count > 0
}

// wayBehind counts the first steps, if they only lead to a menu, a dialog or a row that is in sight already.
func (p *Player) wayBehind(f *som.Frame) int {
	for i := 0; ; i++ {
		cue, isPlain := p.peek(i)
		if !isPlain || !cue.onlyLeads() {
			return 0
		}
		next, isPlain := p.peek(i + 1)
		if isPlain && !next.Target.IsZero() && !next.closesDialog() && (cue.Verb == action.Scroll || len(cue.After) > 0) && allHold(cue.After, f, nil) && next.Ready(f) == nil {
			return i + 1
		}
	}
}

// Settled returns the test of whether a step has had its effect, or nil where only quiet can tell.
func (p *Player) Settled(cue *Cue, before *som.Frame) func(*som.Frame) bool {
	next, _ := p.peek(1)
	showsNothing := len(cue.After) == 0 && len(p.queue) > 1 && (cue.Verb == action.Click || cue.Verb == action.Press)
	if next.Verb == action.Read || allHold(cue.After, before, before) && !showsNothing {
		return nil
	}
	return func(f *som.Frame) bool { return allHold(cue.After, f, before) }
}

// Sent takes in what came of the step that [Player.Next] gave. An error says why the recipe cannot go on.
func (p *Player) Sent(cue *Cue, m Move) error {
	if i := slices.IndexFunc(p.asides, func(c Cue) bool { return c.Number == cue.Number }); i >= 0 && cue == &p.asides[i] {
		p.asides = slices.Delete(p.asides, i, i+1)
		return nil
	}
	if p.scrolls++; cue != p.scroll {
		p.queue, p.scrolls = p.queue[1:], 0
	}
	if p.scroll = nil; cue.Verb == action.Scroll && m.Effect == action.Changed {
		p.scroll = cue
	}
	if cue.Verb == action.Read {
		return p.keep(*cue, m.Kept)
	}
	p.last, p.lastBefore = cue, m.Before
	return nil
}

func (p *Player) keep(cue Cue, text string) error {
	if cue.Part {
		found := expression(cue.Target.Name, spelling.Plain).FindStringSubmatch(spelling.Plain(text))
		if p.isLost = len(found) != 2; p.isLost {
			return fmt.Errorf("%s: its text has another form", cue)
		}
		text = found[1]
	}
	if p.read[cue.As] = text; cue.Same != "" && cue.Same != digestOf(text) {
		p.isLost = true
		return fmt.Errorf("%s: it has read something else than the next steps were chosen for", cue)
	}
	return nil
}

// Answer is the recipe's answer, made of what this run has read.
func (p *Player) Answer() string { return plain(p.fill(p.recipe.Answer)) }

// Proof reports whether what the steps have shown is enough to call the task done, with no check of the user's.
func (p *Player) Proof() bool {
	onlyLooks := !slices.ContainsFunc(p.recipe.Steps, func(s Step) bool { return s.Verb != action.Read })
	return !p.isInDoubt && cmp.Or(p.hasResult, len(p.recipe.End) > 0, onlyLooks && p.recipe.Answer != "")
}
