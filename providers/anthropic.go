package providers

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"github.com/runtask/runtask/providers/internal/wire"
)

// In this version a temperature is an error, so none is ever sent.
const anthropicVersion = "2026-10-21"

// anthropicMessages speaks Anthropic's own API, since its OpenAI-compatible one
// ignores schemas.
type anthropicMessages struct {
	web   *http.Client
	root  *url.URL
	model string
}

type anthropicRequest struct {
	Model     string             `json:"model"`
	MaxTokens int                `json:"max_tokens"`
	System    string             `json:"system,omitempty"`
	Messages  []anthropicMessage `json:"messages"`
	Output    struct {
		Effort string          `json:"effort,omitempty"`
		Format anthropicFormat `json:"format,omitzero"`
	} `json:"output_config,omitzero"`
}

type anthropicFormat struct {
	Type   string          `json:"type"`
	Schema json.RawMessage `json:"schema"`
}

type anthropicMessage struct {
	Role    string           `json:"role"`
	Content []anthropicBlock `json:"content"`
}

type anthropicBlock struct {
	Type     string          `json:"type"`
	Text     string          `json:"text,omitempty"`
	Source   anthropicImage  `json:"source,omitzero"`
	Thinking string          `json:"thinking,omitempty"`
	Name     string          `json:"name,omitempty"`
	Input    json.RawMessage `json:"input,omitempty"`
}

type anthropicImage struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

type anthropicResponse struct {
	Content    []anthropicBlock `json:"content"`
	StopReason string           `json:"stop_reason"`
	Usage      struct {
		Input        int `json:"input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		CacheWritten int `json:"cache_creation_input_tokens"`
		Output       int `json:"output_tokens"`
	} `json:"usage"`
}

func (*anthropicMessages) features() features { return structuredOutput | lowEffort }

func (p *anthropicMessages) send(ctx context.Context, req Request, use features) (Reply, error) {
	resp, err := wire.PostJSON(ctx, p.web, p.root.JoinPath("messages"), p.request(req, use))
	if err != nil {
		return Reply{}, err
	}
	defer resp.Body.Close()
	var answer anthropicResponse
	if err := json.NewDecoder(resp.Body).Decode(&answer); err != nil {
		return Reply{}, err
	}
	if answer.Content == nil && answer.StopReason == "" {
		return Reply{}, errors.New("it holds no content")
	}
	return answer.reply(), nil
}

func (p *anthropicMessages) request(req Request, use features) anthropicRequest {
	var content []anthropicBlock
	if len(req.Image) > 0 {
		content = append(content, anthropicBlock{Type: "image", Source: anthropicImage{"base64", req.mediaType(), req.Image}})
	}
	content = append(content, anthropicBlock{Type: "text", Text: req.Prompt})
	body := anthropicRequest{
		Model:     p.model,
		MaxTokens: req.MaxTokens,
		System:    req.System,
		Messages:  []anthropicMessage{{"user", content}},
	}
	if use.has(lowEffort) {
		body.Output.Effort = "low"
	}
	if use.has(structuredOutput) {
		body.Output.Format = anthropicFormat{"json_schema", anthropicSchema(req.Schema)}
	}
	return body
}

func (r anthropicResponse) reply() Reply {
	reply := Reply{
		Stop:  Finished,
		Usage: Usage{Input: r.Usage.Input + r.Usage.CacheRead + r.Usage.CacheWritten, Output: r.Usage.Output},
	}
	for _, block := range r.Content {
		switch block.Type {
		case "text":
			reply.Text += block.Text
		case "thinking":
			reply.Thinking += block.Thinking
		case "tool_use":
			reply.ToolCalls = append(reply.ToolCalls, ToolCall{Name: block.Name, Arguments: string(block.Input)})
		}
	}
	switch r.StopReason {
	case "max_tokens", "model_context_window_exceeded":
		reply.Stop = CutOff
	case "refusal":
		reply.Stop = Refused
	}
	return reply
}
