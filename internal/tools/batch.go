package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/gate"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/workspace"
)

const maxItems = 100

// A batch is the items of one do_actions, between which the caller sees nothing. Its methods take nil for no batch.
type batch struct {
	// planned is the frame that the first input went to. An item that says where the work goes on starts afresh.
	planned *som.Frame
	// astray is what has gone otherwise than any plan could mean.
	astray action.Divergence
	// hasDialog is set while one is open that nothing has waited for.
	hasDialog bool
}

func (b *batch) note(outcome gate.Outcome) {
	if b == nil {
		return
	}
	if verb := outcome.Action.Verb; verb == action.Launch || verb == action.Focus {
		*b = batch{}
	} else if b.planned == nil {
		b.planned = outcome.From
	}
	if outcome.Left != nil && outcome.Left.Window.ID != outcome.From.Window.ID {
		b.hasDialog = false
	}
	for _, d := range outcome.Divergence {
		if d == action.NewDialog {
			b.hasDialog = true
		} else {
			b.astray = d
		}
	}
}

// recognise lets the batch go on in the front window, which a check has told it of. That does not bring back lost text.
func (b *batch) recognise() {
	if b != nil && b.astray != action.TextLost {
		*b = batch{}
	}
}

// onCourse stands before input that names no element by its id.
func (b *batch) onCourse() error {
	if b == nil || b.astray == "" {
		return nil
	}
	return fault.New(fault.StaleSnapshot, "an earlier item ended in %s, which this one cannot have reckoned with", b.astray)
}

// takesPoints stands before input to a bare point.
func (b *batch) takesPoints() error {
	if b != nil && b.hasDialog {
		return fault.New(fault.StaleScreenshot, "an earlier item has opened a dialog, for which no wait_for has waited")
	}
	return b.onCourse()
}

type batchResult struct {
	status
	Effect     action.Effect     `json:"effect"`
	Results    []json.RawMessage `json:"results"`
	Screenshot *picture          `json:"screenshot,omitempty"`
}

func (c *call) doActions(ctx context.Context, in struct {
	Actions  items   `json:"actions" help:"each a tool's name and its arguments, as in {\"action\": \"press\", \"key\": \"tab\"}. To go on in a window that an item opens, put a wait_for after it"`
	Interval float64 `json:"interval,omitempty" range:"0,60" help:"seconds between them. None are needed, since each waits for its app"`
}) (result, error) {
	c.batch = &batch{}
	r := &batchResult{}
	var failed error
	var effects []action.Effect
	for step := 0; step < len(in.Actions) && failed == nil; step++ {
		if step > 0 && in.Interval > 0 {
			c.pause(ctx, seconds(in.Interval))
		}
		tool, outcome, err := c.doItem(ctx, in.Actions[step])
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		outcome = conclude(tool, outcome, err)
		outcome.head().Step, outcome.head().Action = new(step), tool.Name
		r.Results = append(r.Results, encode(outcome)) // which lets go of its frames
		if acted, ok := outcome.(interface{ came() action.Effect }); ok {
			effects = append(effects, acted.came())
		}
		if err != nil {
			failed = failedAt(step, err)
		}
	}
	r.Effect, c.batch = overall(effects), nil
	if ctx.Err() != nil {
		return r, failed
	}
	// The input has gone out, so a picture that cannot be taken must not make the call look as if it should be repeated.
	if shot, jpeg, err := c.shootScreen(ctx, shotArguments{}); err == nil {
		r.Screenshot, r.jpeg = &shot, jpeg
	} else {
		r.Detail = "there is no screenshot: " + err.Error()
	}
	return r, failed
}

func (c *call) pause(ctx context.Context, length time.Duration) {
	workspace.Await(ctx, nil, length)
	if c.survey(ctx) == nil { // the next item meets the same error
		c.acceptLateEffects()
	}
}

func failedAt(step int, err error) error {
	if step == 0 {
		return fmt.Errorf("step 0 of actions: %w", err)
	}
	return fmt.Errorf("step %d of actions: %w; the steps before it are done, so do not send them again", step, err)
}

func (c *call) doItem(ctx context.Context, item json.RawMessage) (tool Tool, _ result, err error) {
	given, err := membersOf(item)
	if err != nil {
		return tool, nil, err
	}
	var name string
	if json.Unmarshal(given["action"], &name) != nil {
		return tool, nil, fault.New(fault.Usage, `its "action" must be a tool's name`)
	}
	delete(given, "action")
	if tool, err = lookUp(name); err != nil {
		return Tool{Name: name}, nil, err
	}
	if tool.standsAlone {
		return tool, nil, fault.New(fault.Usage, `%s cannot be an "action" of do_actions`, name)
	}
	do, err := tool.bind(given)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return tool, nil, err
	}
	outcome, err := do(c, ctx)
	return tool, outcome, err
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
