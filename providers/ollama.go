package providers

import (
	"context"
	"errors"

	"github.com/ollama/ollama/api"
)

// ollamaChat speaks Ollama's own API, the only one that can set the context.
type ollamaChat struct {
	api           *api.Client
	model         string
	contextTokens int
	temperature   float64
}

func (*ollamaChat) features() features { return structuredOutput | thinkingOff }

func (p *ollamaChat) send(ctx context.Context, req Request, use features) (Reply, error) {
	var reply Reply
	err := p.api.Chat(ctx, p.request(req, use), func(part api.ChatResponse) error {
		reply.Text += part.Message.Content
		reply.Thinking += part.Message.Thinking
		for _, call := range part.Message.ToolCalls {
			reply.ToolCalls = append(reply.ToolCalls, ToolCall{Name: call.Function.Name, Arguments: call.Function.Arguments.String()})
		}
		reply.Usage = Usage{Input: part.PromptEvalCount, Output: part.EvalCount}
		switch {
		case part.DoneReason == "length":
			reply.Stop = CutOff
		case part.Done:
			reply.Stop = Finished
		case reply.Text != "" || reply.Thinking != "":
			reply.Stop = CutOff // unless more follows: Ollama abandons a model that repeats itself
		}
		return nil
	})
	if err == nil && reply.Stop == "" {
		err = errors.New("it holds no message")
	}
	return reply, err
}

func (p *ollamaChat) request(req Request, use features) *api.ChatRequest {
	chat := &api.ChatRequest{
		Model:  p.model,
		Stream: new(false),
		// Left to itself, Ollama silently drops what overflows, the picture included.
		Truncate: new(false),
		Shift:    new(false),
		Options:  map[string]any{"num_ctx": p.contextTokens, "num_predict": req.MaxTokens, "temperature": p.temperature},
	}
	if use.has(thinkingOff) {
		chat.Think = &api.ThinkValue{Value: false}
	}
	if use.has(structuredOutput) {
		chat.Format = req.Schema
	}
	if req.System != "" {
		chat.Messages = append(chat.Messages, api.Message{Role: "system", Content: req.System})
	}
	user := api.Message{Role: "user", Content: req.Prompt}
	if len(req.Image) > 0 {
		user.Images = []api.ImageData{req.Image}
	}
	chat.Messages = append(chat.Messages, user)
	return chat
}
