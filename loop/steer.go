package loop

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/trace"
)

// A briefing is what the model is told with the sentence, where it cannot scroll out of the history.
type briefing struct {
	// earlier tells of the tasks that this one follows up, and pins has the messages and answers.
	earlier, pins []string
	// doubts is input that a killed run may have sent.
	doubts []trace.Aim
}

// mostSaid is how many characters of one message or answer are pinned.
const mostSaid = 4096

func (b *briefing) pin(line string) {
	const mostBytes = 6000
	for b.pins = append(b.pins, line); len(b.pins) > 1 && sizeOf(b.pins) > mostBytes; {
		b.pins = b.pins[1:]
	}
}

func (b *briefing) pinMessage(m trace.Message) {
	b.pin("The task's owner has since said, and it counts as part of the task: " + excerpt.Cut(m.Text, mostSaid))
}

// pinAnswer also lifts the doubts: a person has had their say.
func (b *briefing) pinAnswer(q trace.Question) {
	b.pin(fmt.Sprintf("You asked the person %s, and they answered: %s", excerpt.Quote(q.Question, 300), excerpt.Cut(q.Answer, mostSaid)))
	if strings.TrimSpace(q.Answer) != "" {
		b.doubts = nil
	}
}

// wholeTask is the sentence with all that has been said about it.
func (p *pursuit) wholeTask() string {
	return strings.Join(slices.Concat([]string{p.sentence}, p.earlier, p.pins), "\n")
}

func (b *briefing) warnings() (text string) {
	for _, doubt := range b.doubts {
		text += fmt.Sprintf("\nThe run was interrupted during %s, which may or may not have taken effect. "+
			"It is never sent again unless a person has answered you: judge from the screen, or ask.", doubt.Action)
	}
	return text
}

// listen takes in what the task's owner has said, and reports whether there was anything. What was planned without it is then void.
func (r *run) listen() (hasHeard bool, err error) {
	if r.Messages == nil {
		return false, nil
	}
	for _, text := range r.Messages() {
		message := trace.Message{Text: r.secrets.Redact(strings.TrimSpace(text))}
		if message.Text == "" {
			continue
		}
		if err := r.trace.Write("message", message); err != nil {
			return false, err
		}
		r.pinMessage(message)
		hasHeard = true
	}
	if !hasHeard {
		return false, nil
	}
	r.history.add("Here the task's owner spoke: see the task.")
	r.journal.spoil("a message changed the task")
	r.lesson.wasPlayed = r.lesson.hasFailed // what comes of it now says nothing of the recipe
	r.player, r.handover, r.lastReview = nil, nil, review{}
	return true, r.withoutModel(end(NeedsInput, "a message has come, and only a model could follow it"))
}

func (r *run) ask(ctx context.Context, question string) error {
	question = excerpt.Cut(excerpt.Line(question), 1000)
	if r.Ask == nil {
		return end(NeedsInput, "the model needs a person: %s", question).WithHint("put the answer in the task, or run it in a terminal")
	}
	if _, err := r.workspace.Look(ctx); err != nil { // for whoever watches
		return err
	}
	answer, err := r.Ask(ctx, question)
	if err != nil {
		return cmp.Or[error](context.Cause(ctx), end(NeedsInput, "the model needs a person: %s: %w", question, err))
	}
	r.journal.spoil("a person had to answer a question")
	asked := trace.Question{Question: question, Answer: r.secrets.Redact(answer)}
	r.pinAnswer(asked)
	return r.trace.Write("ask", asked)
}
