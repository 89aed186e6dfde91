package jobs

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/loop"
)

func (t *turn) askForAnswer(ctx context.Context, question string) (string, error) {
	return t.ask(ctx, Question{Kind: ForAnswer, Text: question}, func(change, string) {})
}

func (t *turn) askForApproval(ctx context.Context, q loop.Question) (loop.Approval, error) {
	reply, err := t.ask(ctx, Question{Kind: ForApproval, Text: q.Action, Reason: q.Reason}, func(c change, reply string) {
		approval := loop.Approval(reply)
		if q.Grant != "" && approval == loop.ForRun || approval == loop.Once && strings.HasPrefix(q.Grant, "app:") {
			c.Grants = append(c.Grants, q.Grant)
		}
	})
	return loop.Approval(reply), err
}

// ask shows a question on the job until a person replies, which note hears of, or the job's patience ends.
func (t *turn) ask(ctx context.Context, q Question, note func(c change, reply string)) (string, error) {
	veil, _ := t.veilOf(t.spec.Secrets) // the run has taken them
	q.Text, q.Reason = veil.Redact(excerpt.Line(q.Text)), veil.Redact(excerpt.Line(q.Reason))
	t.showPicture(ctx)
	err := t.insist(func(c change) error {
		if c.State == Stopping {
			return nil
		}
		c.Questions++
		q.Number, q.Until = c.Questions, t.db.now().Add(t.spec.Patience)
		c.State, c.Question, c.Reply = Waiting, &q, nil
		c.observe("waiting for an %s: %s", q.Kind, q.Text)
		return nil
	})
	if err != nil {
		return "", err
	}
	t.Tell(t.job().brief())
	t.awaitReply(ctx)
	var reply *string
	err = t.insist(func(c change) error {
		if reply = c.Reply; reply != nil {
			note(c, *reply)
		}
		if c.Question, c.Reply = nil, nil; c.State == Waiting {
			c.State = Running
		}
		return nil
	})
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", err
	case reply == nil:
		return "", fmt.Errorf("nobody replied within %s", t.spec.Patience)
	}
	return *reply, nil
}

func (t *turn) awaitReply(ctx context.Context) {
	for lapsed := time.After(t.spec.Patience); t.job().Reply == nil; {
		select {
		case <-t.heeded:
		case <-lapsed:
			return
		case <-ctx.Done():
			return
		}
	}
}
