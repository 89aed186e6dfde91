package planner

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/planner/internal/reply"
	"github.com/runtask/runtask/prompts"
	"github.com/runtask/runtask/providers"
	"github.com/runtask/runtask/som"
)

// Judge asks whether a statement is true of a frame, and why.
func (p *Planner) Judge(ctx context.Context, f *som.Frame, statement string) (holds bool, why string, err error) {
	verdict, err := p.judge(ctx, f, "judge", statement, verdictSchema())
	return verdict.Holds, excerpt.Quote(verdict.Seen, 200), err
}

// Review asks whether a frame shows a task done, and why. The model is told
// nothing of what was done or claimed: it reads the answer for itself, and the two are compared here.
func (p *Planner) Review(ctx context.Context, f *som.Frame, task, claimedAnswer string) (holds bool, why string, err error) {
	verdict, err := p.judge(ctx, f, "review", task, verdictSchema(nullable("answer", "string")))
	if verdict.Holds && contradict(verdict.Answer, claimedAnswer) {
		return false, "it reads the answer as " + excerpt.Quote(verdict.Answer, 200), err
	}
	return verdict.Holds, excerpt.Quote(verdict.Seen, 200), err
}

func (p *Planner) judge(ctx context.Context, f *som.Frame, template, question string, schema json.RawMessage) (verdict reply.Verdict, err error) {
	seen, err := p.show(f, som.View{Bare: true})
	if err != nil {
		return verdict, err
	}
	prompt, err := prompts.Render(template, struct{ Question, Screen string }{question, seen.Screen})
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
	lacksSome := func(have, wanted []string) bool {
		return slices.ContainsFunc(wanted, func(number string) bool { return !slices.Contains(have, number) })
	}
	inA, inB := numbersIn(a), numbersIn(b)
	return lacksSome(inA, inB) && lacksSome(inB, inA)
}

var (
	number     = regexp.MustCompile(`\d+([.,]\d+)*`)
	emptyCents = regexp.MustCompile(`[.,]00?$`)
)

// numbersIn returns bare digits, since countries differ on what a point and a comma mean.
func numbersIn(text string) (numbers []string) {
	for _, written := range number.FindAllString(text, -1) {
		digits := strings.NewReplacer(".", "", ",", "").Replace(emptyCents.ReplaceAllString(written, ""))
		numbers = append(numbers, strings.TrimLeft(digits, "0"))
	}
	return numbers
}
