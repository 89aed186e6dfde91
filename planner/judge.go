package planner

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/planner/internal/reply"
	"github.com/runtask/runtask/prompts"
	"github.com/runtask/runtask/providers"
	"github.com/runtask/runtask/som"
)

// Judge asks whether a statement is true of a frame, and why.
func (p *Planner) Judge(ctx context.Context, f *som.Frame, statement string) (holds bool, why string, err error) {
	verdict, err := p.judge(ctx, "judge", question{Text: statement}, f, verdictSchema())
	return verdict.Holds, excerpt.Quote(verdict.Seen, 200), err
}

// Review asks whether a situation's frame shows its task done, and why. The model is told
// nothing of its history or of what was claimed: it reads the answer for itself, and the two are compared here.
func (p *Planner) Review(ctx context.Context, s Situation, claimedAnswer string) (holds bool, why string, err error) {
	verdict, err := p.judge(ctx, "review", question{Text: s.Task, Folder: s.Folder}, s.Frame, verdictSchema(nullable("answer", "string")))
	if verdict.Holds && contradict(verdict.Answer, claimedAnswer) {
		return false, "it reads the answer as " + excerpt.Quote(verdict.Answer, 200), err
	}
	return verdict.Holds, excerpt.Quote(verdict.Seen, 200), err
}

type question struct{ Text, Folder, Screen string }

func (p *Planner) judge(ctx context.Context, template string, q question, f *som.Frame, schema json.RawMessage) (verdict reply.Verdict, err error) {
	seen, err := p.show(f, som.View{Bare: true})
	if err != nil {
		return verdict, err
	}
	q.Screen = seen.Screen
	prompt, err := prompts.Render(template, q)
	if err != nil {
		return verdict, err
	}
	err = p.ask(ctx, providers.Request{Prompt: prompt, Image: seen.Picture.Data, Schema: schema}, func(r providers.Reply) (err error) {
		verdict, err = reply.ReadVerdict(r)
		return err
	})
	return verdict, err
}

// contradict reports whether two answers both have numbers, and neither has all
// of the other's. Words can differ and mean the same, so they are not compared.
func contradict(a, b string) bool {
	lacksSome := func(have, wanted []float64) bool {
		return slices.ContainsFunc(wanted, func(number float64) bool { return !slices.Contains(have, number) })
	}
	inA, inB := numbersIn(a), numbersIn(b)
	return lacksSome(inA, inB) && lacksSome(inB, inA)
}

var (
	// A minus sign counts where it is no hyphen.
	number = regexp.MustCompile(`(\B-)?\d+([.,]\d+)*`)
	// Countries differ on what a point and a comma mean, so either one groups if three digits follow it.
	grouping = regexp.MustCompile(`[.,](\d{3})\b`)
)

func numbersIn(text string) (numbers []float64) {
	for _, written := range number.FindAllString(spelling.Plain(text), -1) {
		if value, err := strconv.ParseFloat(strings.ReplaceAll(grouping.ReplaceAllString(written, "$1"), ",", "."), 64); err == nil {
			numbers = append(numbers, value)
		}
	}
	return numbers
}
