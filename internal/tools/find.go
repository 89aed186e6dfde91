package tools

import (
	"cmp"
	"context"
	"image"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/planner"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
)

// A method is how an element was found. The words are those of screen-use.
type method string

const (
	byName     method = "uia_exact"
	byMeaning  method = "learned"
	byNearName method = "uia_fuzzy"
	byModel    method = "vlm"
	notFound   method = "none"
)

type description struct {
	Description phrase `json:"description" help:"the element's name, such as Save, or what it looks like"`
}

func (d description) target() action.Target { return action.Target{Name: string(d.Description)} }

type finding struct {
	Found      bool      `json:"found"`
	Method     method    `json:"method"`
	Candidates []element `json:"candidates,omitempty"`

	frame   *som.Frame
	match   locate.Match
	element *element
}

func (c *call) findElement(ctx context.Context, in description) (result, error) {
	if err := c.survey(ctx); err != nil {
		return nil, err
	}
	found, err := c.find(ctx, in.target())
	r := &struct {
		status
		finding
		Element *element `json:"element"`
	}{finding: found, Element: found.element}
	if found.frame != nil {
		c.witness(found.frame)
	}
	if fault.CodeOf(err) == fault.NotFound {
		r.Detail, r.unmet = strings.Join(append([]string{err.Error()}, fault.From(err).Evidence...), "; "), true
		return r, nil
	}
	return r, err
}

func (c *call) clickElement(ctx context.Context, in description) (result, error) {
	r := &struct {
		*effect
		finding
	}{effectOf(action.NotSent), finding{Method: notFound}}
	err := c.survey(ctx)
	if err == nil {
		err = cmp.Or(c.batch.onCourse(), c.namesFit())
	}
	if err == nil {
		r.finding, err = c.find(ctx, in.target())
	}
	if err == nil && r.match.Element == nil {
		err = c.batch.takesPoints()
	}
	if err != nil {
		return r, err
	}
	target := targetAt(r.match.Point)
	if r.match.Element != nil {
		target = aimAt(r.frame, r.match.Element)
	}
	r.effect, err = c.send(ctx, r.frame, action.Action{Verb: action.Click, Target: target})
	if r.Element = r.element; err == nil {
		c.teach(ctx, in.target().Name, r.finding, r.Effect)
	}
	return r, err
}

// find tries the cheapest sense first. It is an observation, so that what it finds has an id.
func (c *call) find(ctx context.Context, t action.Target) (found finding, err error) {
	found.Method = notFound
	if found.frame, err = c.lookAt(ctx, c.front); err != nil || found.frame.Window.ID == 0 {
		return found, cmp.Or(err, errNoWindow())
	}
	var by method
	as := func(m method, find locate.Finder) locate.Finder {
		return func(ctx context.Context, f *som.Frame, t action.Target) (locate.Match, error) {
			by = m
			return find(ctx, f, t)
		}
	}
	found.match, err = locate.Find(ctx, found.frame, t, as(byName, locate.Exactly), as(byMeaning, c.findKnown), as(byNearName, locate.Loosely))
	if fault.CodeOf(err) == fault.NotFound {
		by, err = byModel, c.askWhere(ctx, t, &found, err)
	}
	f := found.frame
	if fault.CodeOf(err) == fault.Ambiguous {
		candidates := locate.Matching(f, t)
		if len(candidates) == 0 {
			candidates = locate.Resembling(f, t)
		}
		candidates = candidates[:min(len(candidates), mostCandidates)]
		ids, failure := c.enlist(f, candidates...)
		found.Candidates = describeElements(f, candidates, ids)
		return found, cmp.Or(failure, err)
	}
	if err != nil {
		return found, err
	}
	found.Found, found.Method = true, by
	if e := found.match.Element; e != nil {
		ids, err := c.enlist(f, e)
		found.element = new(describeElement(f, e, ids[e]))
		return found, err
	}
	point := &som.Element{Element: platform.Element{Bounds: image.Rectangle{found.match.Point, found.match.Point}}}
	found.element = new(describeElement(f, point, 0))
	return found, nil
}

const mostCandidates = 40

func (c *call) planner(ctx context.Context) *planner.Planner {
	return &planner.Planner{Model: c.config.Model(ctx), PictureBytes: c.config.PictureBytes}
}

// askWhere leaves the element unfound if there is no model.
func (c *call) askWhere(ctx context.Context, t action.Target, found *finding, unfound error) error {
	seen, err := c.ws.Look(ctx) // with its pixels
	if err != nil {
		return err
	}
	found.frame = new(*seen)
	asked := c.planner(ctx)
	place, err := asked.Locate(ctx, found.frame, t.Name)
	if code := fault.CodeOf(err); code == fault.NotFound || code == fault.Provider && providers.TraitsOf(asked.Model).Provider == "" {
		return fault.From(unfound).WithEvidence("a model was of no help: " + err.Error())
	}
	if err == nil {
		found.match, err = locate.Exactly(ctx, found.frame, place)
	}
	return err
}

func (c *call) findKnown(ctx context.Context, f *som.Frame, t action.Target) (locate.Match, error) {
	if c.config.Task.Replay == "" {
		// A store that cannot be read costs a call to the model.
		if store, err := experience.OpenToRead(ctx, c.config.Home); err == nil && store != nil {
			defer store.Close()
			if meaning, isKnown, _ := store.Meaning(ctx, f.Window.App, t.Name); isKnown && recipe.Anchored(f, meaning) != nil {
				return locate.At(recipe.Anchored(f, meaning)), nil
			}
		}
	}
	return locate.Match{}, fault.New(fault.NotFound, "%s has no learned meaning", t)
}

// teach keeps what the model found if clicking it had an effect, and forgets a meaning that had none.
func (c *call) teach(ctx context.Context, phrase string, found finding, effect action.Effect) {
	app := found.frame.Window.App
	isRight, isWrong := found.Method == byModel && effect == action.Changed, found.Method == byMeaning && effect == action.Unchanged
	if !isRight && !isWrong || found.match.Element == nil || app == "" || c.secrets.Redact(phrase) != phrase {
		return
	}
	store, err := experience.Open(ctx, c.config.Home)
	if err != nil {
		return // the click stands, and the model is asked again next time
	}
	defer store.Close()
	if meaning, isLasting := recipe.AnchorOf(found.frame, found.match.Element); isRight && isLasting {
		_ = store.LearnWord(ctx, app, phrase, meaning)
	} else if isWrong && !found.frame.IsKeypad() {
		_ = store.ForgetWord(ctx, app, phrase)
	}
}

func (c *call) readScreen(ctx context.Context, in struct {
	Question phrase `json:"question"`
}) (result, error) {
	const longestQuestion = 4000
	if len(in.Question) > longestQuestion {
		return nil, fault.New(fault.Usage, `argument "question" is limited to %d bytes`, longestQuestion)
	}
	if err := c.adoptFront(ctx); err != nil || c.front.ID == 0 {
		return nil, cmp.Or(err, errNoWindow())
	}
	frame, err := c.ws.Look(ctx)
	if err != nil {
		return nil, err
	}
	answer, err := c.planner(ctx).Answer(ctx, frame, c.secrets.Redact(string(in.Question)))
	if err != nil {
		return nil, err
	}
	c.witness(frame)
	return &struct {
		status
		Answer string `json:"answer"`
	}{status{text: answer}, answer}, nil
}
