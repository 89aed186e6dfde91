package loop

import (
	"cmp"
	"context"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers"
)

// A meter stands before the model, so that every call is limited, counted and traced, whatever it is for.
type meter struct{ *run }

func (m meter) Traits() providers.Traits {
	if m.task.Replay == Frozen { // to ask might connect
		return providers.TraitsOf(nil)
	}
	return providers.TraitsOf(m.Model)
}

func errFrozen(what string) error {
	return fault.New(fault.Usage, "%s needs a model, and a frozen run asks none", what).WithHint("use a text, element or file check, or leave out --frozen")
}

func (m meter) Ask(ctx context.Context, request providers.Request) (providers.Reply, error) {
	result := &m.result
	if limit := m.task.Limits.Tokens; result.Tokens.Input+result.Tokens.Output >= limit {
		return providers.Reply{}, end(LimitReached, "the limit of %d tokens was reached", limit).WithHint("raise --max-tokens")
	}
	if m.task.Replay == Frozen {
		return providers.Reply{}, errFrozen("this step")
	}
	if m.Model == nil {
		return providers.Reply{}, fault.New(fault.Provider, "this step needs a model, and none is set").WithHint("run-task setup gets one")
	}
	if !m.knowsModel {
		m.knowsModel = true
		_ = m.trace.Write("model", m.Traits()) // the next record meets the same error
	}
	picture, err := m.trace.SavePicture(request.Image)
	if err = cmp.Or(ctx.Err(), err, m.trace.Write("request", map[string]string{"prompt": request.Prompt, "picture": picture})); err != nil {
		return providers.Reply{}, err
	}

	m.tell(Event{Busy: "thinking"})
	began := time.Now()
	reply, err := m.Model.Ask(ctx, request)
	took := time.Since(began)
	result.ModelCalls++
	result.Tokens = result.Tokens.Plus(reply.Usage)
	result.Time.Model += took
	if err != nil {
		if fault.CodeOf(err) == "" {
			err = fault.New(fault.Provider, "the model failed: %w", err)
		}
		return reply, err
	}
	return reply, m.trace.Write("reply", map[string]any{
		"text": reply.Text, "thinking": reply.Thinking, "tool_calls": reply.ToolCalls, "stop": reply.Stop, "tokens": reply.Usage, "took_ns": took,
	})
}
