package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/runtask/runtask/internal/tools"
	"github.com/runtask/runtask/loop"
)

const inputName = "approval"

// An exchange is one call that may take several requests. From protocol 2026-07-28 on, a question is a
// result, and its answer comes with a new request. The call waits meanwhile, so that nothing is sent twice.
type exchange struct {
	withdraw  context.CancelFunc
	questions chan *question
	done      chan tools.Answer
	// progress is that of the latest request.
	progress atomic.Pointer[func(loop.Event)]
}

type question struct {
	loop.Question
	of    *exchange
	token string
	// reply takes one approval, or is closed for none.
	reply    chan loop.Approval
	isLapsed bool
}

func (s *server) begin(ctx context.Context, request *sdk.CallToolRequest, caller tools.Caller) *exchange {
	ctx, withdraw := context.WithCancel(context.WithoutCancel(ctx))
	x := &exchange{withdraw: withdraw, questions: make(chan *question, 1), done: make(chan tools.Answer, 1)}
	x.progress.Store(new(caller.Progress))
	caller.Approve, caller.Progress = x.ask, func(e loop.Event) { (*x.progress.Load())(e) }
	go func() {
		defer withdraw()
		x.done <- s.desk.Call(ctx, request.Params.Name, request.Params.Arguments, caller)
	}()
	return x
}

func (x *exchange) ask(ctx context.Context, asked loop.Question) (loop.Approval, error) {
	q := &question{Question: asked, of: x, token: rand.Text(), reply: make(chan loop.Approval, 1)}
	x.questions <- q
	select {
	case approval, isAnswered := <-q.reply:
		if !isAnswered {
			return loop.Refuse, errors.New("the host went on to another call")
		}
		return approval, nil
	case <-time.After(questionLife):
		return loop.Refuse, errors.New("the time for it ran out")
	case <-ctx.Done():
		return loop.Refuse, ctx.Err()
	}
}

// follow waits for a call's next question, or its end.
func (s *server) follow(ctx context.Context, x *exchange) *sdk.CallToolResult {
	defer context.AfterFunc(ctx, x.withdraw)()
	select {
	case answer := <-x.done:
		return s.resultOf(answer)
	case q := <-x.questions:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.parked = q
		return &sdk.CallToolResult{RequestState: q.token, InputRequests: sdk.InputRequestMap{inputName: elicitation(q.Question)}}
	}
}

// resume takes an answer only for the question that is open, and only once.
func (s *server) resume(ctx context.Context, request *sdk.CallToolRequest) *sdk.CallToolResult {
	s.mu.Lock()
	q := s.parked
	isOpen := q != nil && q.token == request.Params.RequestState
	if isOpen {
		s.parked = nil
	}
	s.mu.Unlock()
	if !isOpen {
		return s.resultOf(s.desk.Interrupted("the question that this answers is no longer open"))
	}
	q.of.progress.Store(new(progressTo(ctx, request)))
	if reply, _ := request.Params.InputResponses[inputName].(*sdk.ElicitResult); !q.isLapsed {
		q.reply <- approvalOf(reply)
	}
	return s.follow(ctx, q.of)
}

// lapse frees the desk from a question whose host may never come back. If it does, it learns how far the call got.
func (s *server) lapse() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if q := s.parked; q != nil && !q.isLapsed {
		q.isLapsed = true
		close(q.reply)
	}
}
