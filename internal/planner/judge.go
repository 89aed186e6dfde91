package planner

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/planner/internal/reply"
	"github.com/runtask/runtask/internal/prompts"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/providers"
)

// Judge asks whether a statement is true of a frame, and why.
func (p *Planner) Judge(ctx context.Context, f *som.Frame, statement string) (holds bool, why string, err error) {
	verdict, err := p.judge(ctx, "judge", question{Text: statement}, f, verdictSchema())
	return verdict.Holds, excerpt.Quote(verdict.Seen, 200), err
}

// Review asks whether a situation's frame shows its task done, and why. The model is told
// nothing of its history or of what was claimed: it reads the answer for itself, and the two are compared here.
func (p *Planner) Review(ctx context.Context, s Situation, claimedAnswer string) (holds bool, why string, err error) {
	verdict, err := p.judge(ctx, "review", question{Text: s.Task, Folder: s.Folder, Files: s.Files}, s.Frame, verdictSchema(nullable("answer", "string")))
	if verdict.Holds && contradict(verdict.Answer, claimedAnswer) {
		return false, "it reads the answer as " + excerpt.Quote(verdict.Answer, 200), err
	}
	return verdict.Holds, excerpt.Quote(verdict.Seen, 200), err
}

// Answer asks a question about a frame, and returns the reply as it is.
func (p *Planner) Answer(ctx context.Context, f *som.Frame, text string) (answer string, err error) {
	request, err := p.about(f, "answer", question{Text: text})
	if err != nil {
		return "", err
	}
	err = p.ask(ctx, request, func(r providers.Reply) error {
		if answer = strings.TrimSpace(r.Text); answer == "" {
			return errors.New("the reply was empty")
		}
		return nil
	})
	return answer, err
}

type question struct{ Text, Folder, Files, Screen string }

func (p *Planner) about(f *som.Frame, template string, q question) (providers.Request, error) {
	seen, err := p.show(f, som.View{Bare: true})
	if err != nil {
		return providers.Request{}, err
	}
	q.Screen = seen.Screen
	prompt, err := prompts.Render(template, q)
	return providers.Request{Prompt: prompt, Image: seen.Picture.Data}, err
}

func (p *Planner) judge(ctx context.Context, template string, q question, f *som.Frame, schema json.RawMessage) (verdict reply.Verdict, err error) {
	request, err := p.about(f, template, q)
	if err != nil {
		return verdict, err
	}
	request.Schema = schema
	err = p.ask(ctx, request, func(r providers.Reply) (err error) {
		verdict, err = reply.ReadVerdict(r)
		return err
	})
	return verdict, err
}
