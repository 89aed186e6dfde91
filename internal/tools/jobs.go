package tools

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/jobs"
	"github.com/runtask/runtask/loop"
)

// Jobs is what the job tools work with.
type Jobs struct {
	// Board opens it at the first call. Its owner closes it.
	Board func(context.Context) (*jobs.Board, error)
	// Spec is what the person has set for every job.
	Spec         jobs.Spec
	IsModelReady func(context.Context) bool
}

// A clerk is one job tool at work. It needs no desktop, so it waits for no other call.
type clerk struct {
	*Desk
	board *jobs.Board
}

func ofJobs[In any](name string, acts bool, do func(clerk, context.Context, In) (result, error), help string) Tool {
	tool := alone(looks(name, func(c *call, ctx context.Context, in In) (result, error) {
		board, err := c.config.Jobs.Board(ctx)
		if err != nil {
			return nil, err
		}
		return do(clerk{c.Desk, board}, ctx, in)
	}, help))
	tool.Acts, tool.IsOfJobs = acts, true
	return tool
}

type serverStatus struct {
	status
	LoggedIn     bool     `json:"logged_in"`
	Busy         bool     `json:"busy"`
	RunningTasks []string `json:"running_tasks"`
}

func (c clerk) getStatus(ctx context.Context, _ struct{}) (_ result, err error) {
	const mostListed = 100
	r := &serverStatus{LoggedIn: c.config.Jobs.IsModelReady(ctx), RunningTasks: []string{}}
	unended, err := c.board.List(ctx, 0)
	if err != nil {
		return nil, err
	}
	for _, j := range slices.Backward(unended[max(0, len(unended)-mostListed):]) {
		r.RunningTasks = append(r.RunningTasks, j.ID)
	}
	if r.Busy, err = c.board.IsBusy(ctx, c.config.Private); err != nil {
		return nil, err
	}
	return r, nil
}

// A receipt's error is a string, and hides that of the status.
type receipt struct {
	status
	Status jobs.Receipt `json:"status"`
	TaskID string       `json:"task_id,omitempty"`
	Error  string       `json:"error,omitempty"`
	Code   fault.Code   `json:"code,omitempty"`
}

type handover struct {
	Task     phrase  `json:"task" help:"the whole task in plain language, with what counts as done"`
	Context  string  `json:"context,omitempty" help:"what else the model should know: facts, constraints, what has been tried. It sees nothing of your conversation"`
	Launch   string  `json:"launch,omitempty" help:"an installed app's name, or a URL, to open first; not a command line"`
	Expect   checks  `json:"expect,omitempty" help:"checks of the screen that must hold at the end, each as for wait_for, such as {\"text\": \"Saved\"}"`
	Headless *bool   `json:"headless,omitempty" help:"run on a private desktop, which needs launch"`
	Timeout  float64 `json:"timeout,omitempty" range:"0,86400" help:"seconds; the default is an hour"`
	MaxSteps int     `json:"max_steps,omitempty" range:"0,100000" help:"the most actions; the default is 500"`
	Secrets  names   `json:"secrets,omitempty" help:"names of secrets that the server was given; write {{NAME}} in the task"`
	Queue    bool    `json:"queue,omitempty" help:"wait for a desktop, where none is free"`
	Restart  bool    `json:"restart,omitempty" help:"it may start again from the beginning, if a crash takes its desktop; only for a task that is safe to do twice"`
}

func (c clerk) runGUITask(ctx context.Context, in handover) (result, error) {
	spec, err := c.specOf(in)
	if err == nil {
		isTaken, _ := c.board.IsBusy(ctx, spec.Private) // Submit then says by which job
		err = c.mayHandOver(ctx, !spec.Private, !in.Queue && !isTaken)
	}
	var started jobs.Brief
	if err == nil {
		started, err = c.board.Submit(ctx, spec, in.Queue)
	}
	switch {
	case fault.CodeOf(err) == fault.Busy:
		return &receipt{status: status{unmet: true}, Status: "failed", Code: fault.Busy, Error: err.Error()}, nil
	case err != nil:
		return nil, err
	}
	return &receipt{Status: jobs.Started, TaskID: started.ID}, nil
}

// specOf lets a caller narrow what the person has set, and never widen it.
func (c clerk) specOf(in handover) (jobs.Spec, error) {
	spec := c.config.Jobs.Spec
	spec.Task, spec.Context, spec.Expect, spec.Secrets = string(in.Task), in.Context, in.Expect, in.Secrets
	spec.MayRestart, spec.IsOfAgent = spec.MayRestart || in.Restart, true
	spec.Limits = jobs.Within(loop.Limits{Steps: in.MaxSteps, Time: seconds(in.Timeout)}, spec.Limits)
	if spec.Open = strings.TrimSpace(in.Launch); spec.Open != "" {
		spec.Launch, spec.Windows = nil, nil
	}
	if in.Headless != nil {
		if spec.Private && !*in.Headless {
			return spec, fault.New(fault.Usage, `argument "headless": this server has only private desktops`)
		}
		spec.Private = *in.Headless
	}
	for _, name := range in.Secrets {
		if c.config.Task.Secrets[name] == "" {
			known := slices.Sorted(maps.Keys(c.config.Task.Secrets))
			return spec, fault.New(fault.Usage, `argument "secrets": the server was not given %s; it has %q`, excerpt.Quote(name, 40), known).
				WithHint("start the server with --secret NAME")
		}
	}
	for _, check := range in.Expect {
		if !isOfScreen(check) {
			return spec, fault.New(fault.HardDenied, `argument "expect": only the person may check a file or run a command`)
		}
	}
	return spec, nil
}

func isOfScreen(c action.Check) bool {
	return c.File == "" && len(c.Command) == 0 && (c.Not == nil || isOfScreen(*c.Not))
}

// mayHandOver fails after a stop. It asks the person's desktop for its word on that, and whether a run that is no job has it.
func (c clerk) mayHandOver(ctx context.Context, isForOwnDesktop, mustBeFree bool) error {
	if c.config.Private {
		return c.brake.check()
	}
	d, err := c.config.Open(ctx)
	if err != nil && isForOwnDesktop {
		return fmt.Errorf("%w; set headless for a private one", err)
	}
	if err != nil {
		return c.brake.check()
	}
	defer d.Close()
	if err := c.brake.checkOn(d); err != nil || !isForOwnDesktop || !mustBeFree {
		return err
	}
	_, hold, err := d.Hold(ctx, c.config.Name)
	if err == nil {
		hold.Release()
	}
	return err
}

type ofTask struct {
	TaskID phrase `json:"task_id" help:"as run_gui_task gave it"`
}

// A taskReport has the job's error in place of a status's.
type taskReport struct {
	status `json:"-"`
	OK     bool `json:"ok"`
	jobs.Result
}

func (c clerk) getTaskResult(ctx context.Context, in struct {
	ofTask
	Wait  float64 `json:"wait,omitempty" range:"0,50" help:"seconds to wait for news; with 0 it answers at once"`
	Since *int    `json:"since,omitempty" range:"0,1e9" help:"the last observations_total that you have had; without it, you get what no earlier poll has had"`
}) (_ result, err error) {
	id, since := string(in.TaskID), -1
	if in.Since != nil {
		since = *in.Since
	}
	if in.Wait > 0 {
		waiting, cancel := context.WithTimeout(ctx, seconds(in.Wait))
		defer cancel()
		if err := c.board.Await(waiting, id, since); err != nil && waiting.Err() == nil {
			return nil, err
		}
	}
	r := &taskReport{OK: true}
	if in.Since != nil {
		r.Result, err = c.board.Result(ctx, id, since)
	} else {
		r.Result, err = c.board.Poll(ctx, id)
	}
	if err != nil {
		return nil, err
	}
	r.unmet = r.End != nil && r.Verdict != jobs.Done
	return r, nil
}

func (c clerk) sendTaskMessage(ctx context.Context, in struct {
	ofTask
	Message phrase `json:"message" help:"the answer, the correction or the next instruction"`
}) (_ result, err error) {
	if err := c.mayHandOver(ctx, false, false); err != nil {
		return nil, err
	}
	r, bounds := &receipt{TaskID: string(in.TaskID)}, c.config.Jobs.Spec
	bounds.Secrets = slices.Collect(maps.Keys(c.config.Task.Secrets))
	if r.Status, err = c.board.MessageWithin(ctx, bounds, r.TaskID, string(in.Message)); err != nil {
		return nil, err
	}
	return r, nil
}

func (c clerk) cancelTask(ctx context.Context, in ofTask) (_ result, err error) {
	r := &receipt{TaskID: string(in.TaskID)}
	if r.Status, err = c.board.Cancel(ctx, r.TaskID); err != nil {
		return nil, err
	}
	return r, nil
}
