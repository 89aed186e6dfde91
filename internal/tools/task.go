package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/policy"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/loop"
)

type taskResult struct {
	status
	Goal   string        `json:"goal"`
	Done   bool          `json:"done"`
	Result string        `json:"result"`
	Effect action.Effect `json:"effect"`
	run
}

// A run lies one level deeper than a status, whose error then stands in for the one with a hint.
type run struct{ loop.Result }

func (c *call) runTask(ctx context.Context, in struct {
	Goal     phrase `json:"goal" help:"the task in plain language"`
	MaxSteps int    `json:"max_steps,omitempty" range:"0,100000" help:"the most actions; 0 is the server's limit, which is 60 unless the person has set one"`
}) (result, error) {
	task := c.config.Task
	task.Goal, task.Launch, task.Windows = string(in.Goal), nil, nil
	task.Allow, task.Confirm = c.policy.Grants(), c.policy.Confirm
	if limit := task.Limits.Steps; limit == 0 || in.MaxSteps != 0 && in.MaxSteps < limit {
		task.Limits.Steps = in.MaxSteps
	}
	agent := loop.Agent{
		Desktop: c.desktop, Model: c.config.Model(ctx), Home: c.config.Home, Progress: c.caller.Progress,
		PictureBytes: c.config.PictureBytes, OCRLanguages: c.config.OCRLanguages,
	}
	if c.policy.Ask != nil {
		agent.Approve = c.approveForRun
	}
	if err := task.Validate(); err != nil {
		return nil, fmt.Errorf(`argument "goal": %w`, err)
	}
	if err := c.journal.close(); err != nil { // so that the runs stand in the order of their actions
		return nil, err
	}
	c.rest() // the run takes the desktop for itself
	ran, err := agent.Run(ctx, task)
	if ran.Reason == loop.Cancelled && ctx.Err() == nil {
		c.brake.pull(err)
	}
	if ran.RunDir != "" && c.noteRun(ran.RunDir) == nil && c.survey(ctx) == nil {
		c.accept(&som.Frame{})
	}
	r := &taskResult{Goal: task.Goal, Done: err == nil, Result: cmp.Or(ran.Answer, ran.Summary), run: run{ran}}
	var effects []action.Effect
	for _, step := range ran.Steps {
		effects = append(effects, step.Effect)
	}
	r.Effect, r.Error = overall(effects), failureOf(ran.Error)
	if faults := []loop.Reason{loop.Denied, loop.Cancelled, loop.ProviderFault, loop.DesktopFault, loop.BadUsage}; slices.Contains(faults, ran.Reason) {
		return r, err
	}
	r.unmet = !r.Done
	return r, nil
}

// approveForRun asks through the desk's policy, so that what the person allows from now on outlasts the run.
func (c *call) approveForRun(ctx context.Context, q loop.Question) (loop.Approval, error) {
	answer, _ := c.policy.Put(ctx, policy.Question(q)) // with an error the answer is no, of which the run tells
	return loop.Approval(answer), nil
}
