package recipe

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// How long a window may take to be as a recipe expects.
const (
	patience = 6 * time.Second
	// slowPatience is for a step whose result had to be waited for.
	slowPatience = time.Minute
	// briefPatience is for a change that need not come, and for a dialog that waits for an answer.
	briefPatience = 1500 * time.Millisecond
)

const mostScrolls = 30

// A Player keeps the place in a recipe. Ask it for the [Player.Next] step, and tell it what was [Player.Sent].
type Player struct {
	// Skipped, which may be nil, hears of each step that is left out as done.
	Skipped func(Cue)
	// IsUndone says that a check has shown the task not to be done yet.
	IsUndone bool

	recipe      *Recipe
	given, read map[string]string
	queue       []Cue
	// last was sent to the frame lastBefore, and what it expects has not been seen yet.
	last       *Cue
	lastBefore *som.Frame
	// seen has the frame in which each window last took a step.
	seen map[platform.WindowID]*som.Frame
	// asides would each have closed a dialog, which may still come.
	asides []*Cue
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
	p := &Player{recipe: r, given: map[string]string{}, read: map[string]string{}, seen: map[platform.WindowID]*som.Frame{}}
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
	case f.Window.Owner != 0 && f.Gap == "" && !hasProgress && !p.knows(f):
		return briefPatience
	case p.last != nil && p.last.Slow:
		return slowPatience
	}
	return patience
}

// Hopeless reports whether no waiting can mend an error of [Player.Next].
func Hopeless(err error) bool { return fault.CodeOf(err) == fault.Unsupported }

// Next finds where in the recipe a frame stands, after so long a wait since the last step.
// It returns the step to send, or nil at the end. An error says what is not as the recipe expects.
func (p *Player) Next(f *som.Frame, waited time.Duration) (*Cue, error) {
	if i := slices.IndexFunc(p.asides, func(c *Cue) bool { return c.Ready(f) == nil }); i >= 0 && !p.expects(f) {
		return p.asides[i], nil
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
		if fault.CodeOf(err) == fault.NotFound && p.scroll == nil && p.scrolls == 0 && (waited >= briefPatience || cue.Row > 1) {
			p.scroll = cue.search(f)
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
	case cue.Toggles && !p.IsUndone:
		return &cue, fault.New(fault.Unsupported, "%w, since the menu does not tell whether it is on, and no check has failed beforehand", ErrModelStep)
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

// arrive returns nil once the last step has had its effect, or may have had one that looks as before.
func (p *Player) arrive(f *som.Frame, waited time.Duration) error {
	last, was := p.last, p.lastBefore
	if last == nil {
		return nil
	}
	next, _ := p.peek(0)
	err := firstUnmet(last.After, f, was)
	isNews := err == nil && (len(last.After) == 0 || p.areNews(last.After, f))
	mattersNow := len(p.queue) == 0 || next.Verb == action.Read || last.Slow
	earlier := p.seen[f.Window.ID]
	saysElse := earlier != nil && hasNewWording(f, earlier) // as an error would
	looksAsBefore := err == nil && !saysElse || len(last.After) == 1 && last.After[0].Kind == changed && !hasChanged(f, was)
	switch {
	case isNews:
		p.hasResult, p.isInDoubt = p.hasResult || last.showsResult(), !last.showsEnd() || saysElse && !last.showsResult()
	case looksAsBefore && (waited >= p.Patience(f) || waited >= briefPatience && !mattersNow):
		p.isInDoubt = true
	case err == nil:
		return fault.New(fault.StaleSnapshot, "its result does not show anew").WithEvidence(describeFront(f)...)
	case !slices.Contains(last.After, next.Place.fact()) || !p.isNeedless(f, waited):
		return err
	}
	p.last = nil
	return nil
}

// areNews reports whether facts that hold have come about since the last step. Every label among them must have, since one may only be a ticker.
func (p *Player) areNews(facts []Fact, f *som.Frame) bool {
	isNews := func(fact Fact) bool {
		if earlier := p.seen[f.Window.ID]; earlier != nil && fact.isResult() {
			return fact.isNews(f, earlier)
		}
		return fact.isNews(f, p.lastBefore)
	}
	return slices.ContainsFunc(facts, isNews) && !slices.ContainsFunc(facts, func(fact Fact) bool { return fact.Kind == label && !isNews(fact) })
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
	switch {
	case slices.Contains(p.asides, cue):
		p.asides = slices.DeleteFunc(p.asides, func(aside *Cue) bool { return aside == cue })
		return nil
	case cue == p.scroll:
		p.scrolls++
	default:
		p.queue, p.scrolls = p.queue[1:], 0
	}
	p.scroll = nil
	if cue.Verb == action.Scroll && m.Effect == action.Changed {
		p.scroll = cue
	}
	if cue.Verb != action.Read {
		p.last, p.lastBefore, p.seen[m.Before.Window.ID] = cue, m.Before, m.Before
		return nil
	}
	err := p.keep(*cue, m.Kept)
	p.isLost = err != nil
	return err
}

func (p *Player) keep(cue Cue, text string) error {
	if cue.Part {
		found := expression(cue.Target.Name, spelling.Plain).FindStringSubmatch(spelling.Plain(text))
		if len(found) != 2 {
			return fmt.Errorf("%s: its text has another form", cue)
		}
		text = found[1]
	}
	if cue.Same != "" && cue.Same != digestOf(text) {
		return fmt.Errorf("%s: it has read something else than the next steps were chosen for", cue)
	}
	p.read[cue.As] = text
	return nil
}

// Answer is the recipe's answer, made of what this run has read.
func (p *Player) Answer() string { return plain(p.fill(p.recipe.Answer)) }

// Proof reports whether what the steps have shown is enough to call the task done, with no check of the user's.
func (p *Player) Proof() bool {
	return !p.isInDoubt && (p.hasResult || len(p.recipe.End) > 0 || p.recipe.Answer != "")
}
