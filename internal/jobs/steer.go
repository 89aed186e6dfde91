package jobs

import (
	"context"
	"database/sql"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/loop"
)

// A Receipt says what has become of a message or a cancel.
type Receipt string

// The receipts.
const (
	Answered    Receipt = "answered"
	Sent        Receipt = "sent"
	Started     Receipt = "started"
	IsStopping  Receipt = "stopping"
	AlreadyDone Receipt = "already_done"
)

// Message answers a job's question, steers it, or continues it.
func (b *Board) Message(ctx context.Context, id, text string) (receipt Receipt, err error) {
	if strings.TrimSpace(text) == "" {
		return "", fault.New(fault.Usage, "the message is empty")
	}
	if len(text) > maxInboxBytes {
		return "", fault.New(fault.Usage, "the message is longer than %d KB", maxInboxBytes>>10)
	}
	j, err := b.look(ctx, id)
	if err != nil {
		return "", err
	}
	veil, err := b.veilOf(j.Secrets)
	if err != nil {
		return "", err
	}
	err = b.db.transactAlone(ctx, func(tx *sql.Tx) error {
		_, err := b.changeIn(ctx, tx, id, func(c change) (err error) {
			receipt, err = c.deliver(ctx, veil.Redact(text))
			return err
		})
		return err
	})
	b.nudge()
	return receipt, err
}

// MessageWithin is [Board.Message] for an agent, which must not gain by it what its own jobs lack.
func (b *Board) MessageWithin(ctx context.Context, bounds Spec, id, text string) (Receipt, error) {
	spec, err := b.specOf(ctx, id)
	if err == nil {
		err = spec.checkWithin(bounds)
	}
	if err != nil {
		return "", err
	}
	return b.Message(ctx, id, text)
}

func (c change) deliver(ctx context.Context, text string) (Receipt, error) {
	switch {
	case c.State == Waiting && c.Question.Kind == ForAnswer:
		c.State, c.Reply = Running, &text
		c.observe("answered: %s", text)
		return Answered, nil
	case c.State == Stopping:
		return "", fault.New(fault.Busy, "the job is stopping, and can be continued once it has ended")
	case len(joinMessages(c.Inbox))+len(text) > maxInboxBytes:
		return "", fault.New(fault.Busy, "the job has not read its last messages yet, and holds %d KB at most", maxInboxBytes>>10)
	case !c.State.HasEnded():
		c.Inbox = append(c.Inbox, c.withQuestion(text))
		c.observe("message: %s", text)
		return Sent, nil
	case c.isAtGoal() && c.Ending != "": // a sentence could complete it without its steps and checks
		return "", fault.New(fault.Usage, "the goal has not passed, and a message cannot take its steps further").WithHint("submit it again")
	case c.Turns >= maxTurns:
		return "", fault.New(fault.Usage, "the job has had its %d runs", maxTurns).WithHint("submit a new one")
	}
	now := c.board.db.now()
	if now.After(c.Since.Add(c.Keep)) {
		c.Desktop = ""
	}
	if c.IsGoal && c.Place == private && c.Desktop == "" {
		return "", fault.New(fault.Usage, "the goal's desktop is gone, and a message cannot start its apps").WithHint("submit a new job")
	}
	c.Inbox = []string{text}
	c.follow(now)
	c.observe("continued: %s", text)
	return Started, c.route(ctx)
}

// Approve answers the approval that a job waits for, and returns its question. Unless number is 0, it must be that one.
func (b *Board) Approve(ctx context.Context, id string, number int, approval loop.Approval) (asked Question, err error) {
	if _, err := b.look(ctx, id); err != nil { // its worker may have died
		return asked, err
	}
	_, err = b.change(ctx, id, func(c change) error {
		switch {
		case c.State != Waiting:
			return fault.New(fault.Usage, "the job waits for no approval: it is %s", c.State)
		case c.Question.Kind != ForApproval:
			return fault.New(fault.Usage, "the job waits for an answer, and not an approval: %s", excerpt.Quote(c.Question.Text, 300)).
				WithHint("answer it with run-task jobs message %s TEXT", id)
		case number != 0 && number != c.Question.Number:
			return fault.New(fault.StaleSnapshot, "the job waits with another question, number %d: %s", c.Question.Number, c.Question.Text)
		}
		word := map[loop.Approval]string{loop.Refuse: "refused", loop.Once: "approved", loop.ForRun: "approved from now on"}[approval]
		asked, c.State, c.Reply = *c.Question, Running, new(string(approval))
		c.observe("%s: %s", word, asked.Text)
		return nil
	})
	b.nudge()
	return asked, err
}

// Cancel stops a job. One that has no worker has ended when it returns.
func (b *Board) Cancel(ctx context.Context, id string) (Receipt, error) {
	j, err := b.change(ctx, id, func(c change) error {
		if !c.State.HasEnded() {
			c.State, c.Ticket = Stopping, 0
		}
		return nil
	})
	switch b.nudge(); {
	case err != nil:
		return "", err
	case j.State.HasEnded():
		return AlreadyDone, nil
	case j.isStray():
		err = b.abandon(ctx, j, errCancelled())
	}
	return IsStopping, err
}

func errCancelled() error { return fault.New(fault.Cancelled, "the job was cancelled") }

// CancelAll cancels every job that has not ended, and returns them.
func (b *Board) CancelAll(ctx context.Context) ([]Brief, error) {
	return b.cancelWhere(ctx, "ended = 0")
}

// cancelWhere begins with the newest, so that no queued job takes the place of one that was running.
func (b *Board) cancelWhere(ctx context.Context, condition string, args ...any) (cancelled []Brief, err error) {
	all, err := jobsWhere(ctx, b.db, condition+" ORDER BY number DESC", args...)
	for _, j := range all {
		if _, err := b.Cancel(ctx, j.ID); err != nil {
			return cancelled, err
		}
		cancelled = append(cancelled, j.brief())
	}
	return cancelled, b.db.explain(err)
}
