package planner

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/planner/internal/reply"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/providers"
)

// patch is the side to whose multiples the servers of providers.Resized models round a picture.
const patch = 28

// A sight is what a model was shown, against which its answer is checked.
type sight struct {
	Screen      string
	Picture     som.Picture
	Zoomed      bool
	Coordinates providers.Coordinates
	marks       int
}

func (p *Planner) show(f *som.Frame, view som.View) (sight, error) {
	coordinates := providers.TraitsOf(p.Model).Coordinates
	view.MaxBytes = p.PictureBytes
	if view.Zoom.Empty() {
		view.MinPixels = f.LegibleArea()
	}
	if coordinates == providers.Resized {
		// Within these bounds no known server resizes, so its pixels are ours.
		view.Multiple, view.MinPixels, view.MaxPixels = patch, 1120*patch*patch, 1280*patch*patch
	}
	picture, err := f.Picture(view)
	return sight{f.Describe(p.room()), picture, !view.Zoom.Empty(), coordinates, len(f.Marks)}, err
}

// plan accepts all of a batch or none of it.
func (s sight) plan(said reply.Plan) (Plan, error) {
	plan := Plan{Note: excerpt.Cut(excerpt.Line(said.Note), 400), Via: said.Via}
	for _, step := range said.Steps {
		a, err := s.action(step)
		if err != nil {
			return Plan{}, err
		}
		plan.Actions = append(plan.Actions, a)
	}
	if len(plan.Actions) == 0 {
		return Plan{}, errors.New("it has no action")
	}
	return plan, nil
}

// action keeps only the fields that the verb takes: under a schema, models fill in the others too.
func (s sight) action(step reply.Step) (a action.Action, err error) {
	a = action.Action{Verb: action.Verb(step.Verb), Origin: action.Model}
	spec, _ := a.Verb.Spec()
	if step.Text == nil && a.Verb == action.SetValue {
		return a, errors.New(`set_value needs "text"`)
	}
	if step.Text != nil && spec.Takes("text") {
		a.Text = *step.Text
	}
	for field, keep := range map[string]func(){
		"keys": func() { a.Keys = step.Keys }, "direction": func() { a.Direction = step.Direction },
		"amount": func() { a.Amount = step.Amount }, "as": func() { a.As = step.As },
		"app": func() { a.App = step.App }, "window": func() { a.Window = step.Window },
		"path": func() { a.Path = step.Path }, "overwrite": func() { a.Overwrite = step.Overwrite },
	} {
		if spec.Takes(field) {
			keep()
		}
	}
	if a.Verb == action.Click && a.Modifiers() == nil {
		a.Keys = ""
	}
	if spec.Takes("target") {
		a.Target, err = s.target(step.At)
	}
	if spec.Takes("to") && err == nil {
		a.To, err = s.target(step.To)
	}
	if spec.Takes("via") && err == nil {
		a.Via, err = s.route(step.Via)
	}
	if a.Verb.Acts() && step.Guard != "" && err == nil {
		a.Guard, err = guardFrom(step.Guard)
	}
	if err != nil {
		return a, err
	}
	return a, a.Validate()
}

// guardFrom takes what is not written as a check for a sentence to be judged.
func guardFrom(written string) (*action.Check, error) {
	if !strings.HasPrefix(written, "{") {
		return &action.Check{Looks: excerpt.Cut(excerpt.Line(written), 500), Origin: action.Model}, nil
	}
	guard, err := notation.ParseCheck(written)
	for check := &guard; check != nil; check = check.Not {
		check.Origin = action.Model
	}
	return &guard, err
}

func (s sight) target(place reply.Place) (action.Target, error) {
	switch {
	case place.Mark != nil && (*place.Mark < 1 || *place.Mark > s.marks):
		return action.Target{}, fmt.Errorf("there is no mark %d; the list has %d", *place.Mark, s.marks)
	case place.Mark != nil:
		return action.Target{Mark: *place.Mark}, nil
	case place.Point != nil: // with a point, a name is mostly a description of it
		return s.point(*place.Point)
	}
	return action.Target{Name: place.Name}, nil
}

func (s sight) route(points []reply.Point) (*action.Route, error) {
	var route action.Route
	for _, p := range points {
		target, err := s.point(p)
		if err != nil {
			return nil, err
		}
		route = append(route, *target.Point)
	}
	if route == nil {
		return nil, nil
	}
	return &route, nil
}

func (s sight) point(p reply.Point) (action.Target, error) {
	width, height := float64(s.Picture.Size.X), float64(s.Picture.Size.Y)
	across, down := width, height // the model's own measure of the picture
	switch {
	case s.Coordinates == providers.Thousandths:
		across, down = 1000, 1000
	case s.Coordinates == providers.Fractions && p.X <= 1 && p.Y <= 1:
		across, down = 1, 1
	case s.Coordinates == providers.Resized:
		across, down = math.RoundToEven(width/patch)*patch, math.RoundToEven(height/patch)*patch
	}
	at, inside := s.Picture.ToScreen(p.X*width/across, p.Y*height/down)
	if !inside || s.Picture.Data == nil {
		return action.Target{}, fmt.Errorf("the point (%g, %g) is outside the picture", p.X, p.Y)
	}
	return action.Target{Point: &action.Point{X: at.X, Y: at.Y, Said: fmt.Sprintf("(%g, %g)", p.X, p.Y)}}, nil
}
