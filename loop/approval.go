package loop

import (
	"context"

	"github.com/runtask/runtask/internal/policy"
)

// A Question asks a person whether an action may be sent. What it quotes from the screen is data.
type Question struct {
	// Action is the action in words.
	Action string
	// Reason is why it needs approval.
	Reason string
	// Grant is the entry of [Task.Allow] that would allow it. It is empty where only [Task.Confirm] asks.
	Grant string
}

// An Approval is the answer to a [Question].
type Approval string

// The approvals. Any other is a refusal, and ends the run as [Denied].
const (
	Refuse Approval = ""
	// Once allows this action. An app that is allowed once is allowed for the run.
	Once Approval = Approval(policy.Once)
	// ForRun adds the question's grant to the run's, or where it has none, ends the confirming.
	ForRun Approval = Approval(policy.ForRun)
)

func (a *Agent) policyFor(task Task) (*policy.Policy, error) {
	p, err := policy.New(task.Allow)
	if err != nil {
		return nil, err
	}
	p.Confirm = task.Confirm
	if a.Approve != nil {
		p.Ask = func(ctx context.Context, q policy.Question) (policy.Answer, error) {
			answer, err := a.Approve(ctx, Question(q))
			return policy.Answer(answer), err
		}
	}
	return p, nil
}
