// Package planner turns a task, a frame and a history into checked actions, by asking a model.
//
// [Planner.Plan] asks what to do next, [Planner.Locate] where something is,
// [Planner.Judge] whether a sentence is true of the screen, and [Planner.Review] whether a task is done.
package planner

import (
	"cmp"
	"context"
	"errors"
	"image"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/planner/internal/reply"
	"github.com/runtask/runtask/internal/prompts"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
)

const (
	// maxAttempts bounds how often one question is asked.
	maxAttempts = 3
	// firstRoom is the tokens allowed for an answer. A reply that is cut off gets twice as many.
	firstRoom = 2048
)

// A Planner asks one model. Each request stands alone, with at most one picture.
type Planner struct {
	Model providers.Model
	// PictureBytes bounds each picture. Zero means the default of [som.View].
	PictureBytes int
	// Rejected, which may be nil, hears why a reply was not used.
	Rejected func(problem error)
}

// A Situation is all that a plan is made from. The user's checks are no part of
// it: a model that knows the answer could type it in place of working it out.
type Situation struct {
	Task   string
	System platform.System
	// Folder is where launched apps started, if any were.
	Folder string
	// Files says what has become of the files there that the task names.
	Files string
	// History is lines of text, oldest first, in which all that came from the screen is quoted. Hints tell so of earlier runs.
	History, Hints []string
	// Kept is in the order of reading.
	Kept []Kept
	// Secrets is the placeholders that may be typed, and Advice what to do about being stuck.
	Secrets []string
	Advice  string
	Frame   *som.Frame
	// Zoom, if set, is the part of the screen to show enlarged.
	Zoom      image.Rectangle
	StepsLeft int
}

// A Plan is a batch of valid actions, with points on the screen.
type Plan struct {
	Note    string          `json:"note"`
	Actions []action.Action `json:"actions"`
	// Via names the fallback by which the reply was read, if one was needed.
	Via string `json:"via,omitempty"`
}

// Plan asks what to do next. A model that gives no usable reply ends it with fault.BadReply.
func (p *Planner) Plan(ctx context.Context, s Situation) (plan Plan, err error) {
	seen, err := p.show(s.Frame, som.View{Zoom: s.Zoom})
	if err != nil {
		return plan, err
	}
	system, err := prompts.Render("plan-system", struct{ Verbs []action.Spec }{action.Verbs()})
	if err != nil {
		return plan, err
	}
	s.History = latest(s.History, p.HistoryRoom())
	for len(strings.Join(s.Hints, "\n")) > p.room()/6 {
		s.Hints = s.Hints[:len(s.Hints)-1]
	}
	prompt, err := prompts.Render("plan", struct {
		Situation
		sight
		KeptLines []string
	}{s, seen, describeKept(s.Kept, p.room()/2)})
	if err != nil {
		return plan, err
	}
	request := providers.Request{System: system, Prompt: prompt, Image: seen.Picture.Data, Schema: planSchema()}
	err = p.ask(ctx, request, func(r providers.Reply) error {
		said, err := reply.ReadPlan(r)
		if err == nil {
			plan, err = seen.plan(said)
		}
		return err
	})
	if err == nil {
		err = p.sharpen(ctx, s.Frame, seen, &plan)
	}
	return plan, err
}

// Locate asks where a described thing is. It returns a mark or a point, or fails with fault.NotFound.
func (p *Planner) Locate(ctx context.Context, f *som.Frame, description string) (target action.Target, err error) {
	seen, err := p.show(f, som.View{})
	if err != nil {
		return target, err
	}
	name := excerpt.Quote(description, 300)
	prompt, err := prompts.Render("locate", struct {
		Name string
		sight
	}{name, seen})
	if err != nil {
		return target, err
	}
	err = p.ask(ctx, providers.Request{Prompt: prompt, Image: seen.Picture.Data, Schema: placeSchema()}, func(r providers.Reply) error {
		place, err := reply.ReadPlace(r)
		if place.Name = ""; err == nil {
			target, err = seen.target(place)
		}
		return err
	})
	if err == nil && target.IsZero() || fault.CodeOf(err) == fault.BadReply {
		return target, fault.New(fault.NotFound, "the model did not find %s", name)
	}
	if err == nil && seen.isSmall(f, target) {
		return p.lookCloser(ctx, f, target, name)
	}
	return target, err
}

// ask repeats a request until use accepts the reply, telling the model each time what was wrong.
func (p *Planner) ask(ctx context.Context, request providers.Request, use func(providers.Reply) error) error {
	prompt := request.Prompt
	request.MaxTokens = firstRoom
	for attempt := 1; ; attempt++ {
		answer, err := p.Model.Ask(ctx, request)
		if err != nil {
			return err
		}
		problem := use(answer)
		if problem == nil {
			return nil
		}
		if p.Rejected != nil {
			p.Rejected(problem)
		}
		if attempt == maxAttempts || errors.Is(problem, reply.ErrRefused) {
			return giveUp(problem, answer)
		}
		if answer.Stop == providers.CutOff {
			request.MaxTokens *= 2
		}
		if request.Prompt, err = prompts.Render("again", struct{ Prompt, Problem string }{prompt, problem.Error()}); err != nil {
			return err
		}
	}
}

func giveUp(problem error, last providers.Reply) error {
	said := "it last said " + excerpt.Quote(cmp.Or(last.Text, last.Thinking), 200)
	switch {
	case errors.Is(problem, reply.ErrRefused):
		return fault.New(fault.Provider, "the model refused").WithEvidence(said).WithHint("reword the task, or try another model")
	case last.Stop == providers.CutOff && last.Text == "":
		return fault.New(fault.Provider, "the model spent all its tokens on thinking, %d times", maxAttempts).WithEvidence(said).
			WithHint("choose a model that thinks less, such as an -instruct one")
	}
	return fault.New(fault.BadReply, "the model gave no usable reply in %d tries: %w", maxAttempts, problem).WithEvidence(said)
}

// room is how many bytes the list of the screen may take. The other parts of a request get shares of that.
func (p *Planner) room() int {
	const ample, fixedTokens, bytesPerToken = 12_000, 3000, 3
	if context := providers.TraitsOf(p.Model).ContextTokens; context > 0 {
		return min(ample, max(1500, (context-fixedTokens)*bytesPerToken/2))
	}
	return ample
}

// HistoryRoom is how many bytes of [Situation.History] are shown, with a newline for each line. Older lines are left out.
func (p *Planner) HistoryRoom() int { return p.room() / 4 }

// latest keeps the last lines that fit in limit bytes, so that requests do not grow.
func latest(lines []string, limit int) []string {
	for i := len(lines) - 1; i >= 0; i-- {
		if i == len(lines)-1 && len(lines[i]) > limit {
			return []string{excerpt.Cut(lines[i], limit)}
		}
		if limit -= len(lines[i]) + 1; limit < 0 && i < len(lines)-1 {
			return append([]string{"(earlier lines are left out)"}, lines[i+1:]...)
		}
	}
	return lines
}
