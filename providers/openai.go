package providers

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/sashabaranov/go-openai"

	"github.com/runtask/runtask/providers/internal/wire"
)

// chatCompletions speaks OpenAI's API, as Azure, Qwen, Kimi and most local servers do.
type chatCompletions struct {
	dialect
	web   *http.Client
	root  *url.URL
	model string
}

func newChatCompletions(cfg Config, svc *service, root *url.URL, web *http.Client) *chatCompletions {
	return &chatCompletions{dialect: dialectOf(cfg, svc, root), web: web, root: root, model: cfg.Model}
}

func (p *chatCompletions) send(ctx context.Context, req Request, use features) (Reply, error) {
	call := &amendedCall{web: p.web, url: p.root.JoinPath("chat", "completions"), extra: p.extraFields(req, use)}
	config := openai.DefaultConfig("") // the key is among web's headers
	config.HTTPClient = call
	resp, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, p.request(req, use))
	if err != nil {
		return Reply{}, err
	}
	if len(resp.Choices) == 0 {
		return Reply{}, errors.New("it holds no choices")
	}
	reply := replyOfChoice(resp.Choices[0])
	reply.Thinking = cmp.Or(reply.Thinking, call.reasoning())
	reply.Usage = Usage{Input: resp.Usage.PromptTokens, Output: resp.Usage.CompletionTokens}
	return reply, nil
}

func (p *chatCompletions) request(req Request, use features) openai.ChatCompletionRequest {
	chat := openai.ChatCompletionRequest{Model: p.model}
	switch {
	case !use.has(structuredOutput):
	case p.schemaless:
		chat.ResponseFormat = &openai.ChatCompletionResponseFormat{Type: openai.ChatCompletionResponseFormatTypeJSONObject}
		if !strings.Contains(strings.ToLower(req.System+req.Prompt), "json") {
			req.Prompt += "\n\nAnswer in JSON." // without the word, this mode is an error
		}
	default:
		chat.ResponseFormat = &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: req.Schema, Strict: true},
		}
	}
	if req.System != "" {
		chat.Messages = append(chat.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: req.System})
	}
	chat.Messages = append(chat.Messages, userMessage(req, use))
	return chat
}

func userMessage(req Request, use features) openai.ChatCompletionMessage {
	if len(req.Image) == 0 {
		return openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: req.Prompt}
	}
	picture := &openai.ChatMessageImageURL{URL: "data:" + req.mediaType() + ";base64," + base64.StdEncoding.EncodeToString(req.Image)}
	if use.has(originalDetail) {
		picture.Detail = "original" // a resized picture would shift the model's coordinates
	}
	return openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, MultiContent: []openai.ChatMessagePart{
		{Type: openai.ChatMessagePartTypeImageURL, ImageURL: picture},
		{Type: openai.ChatMessagePartTypeText, Text: req.Prompt},
	}}
}

func replyOfChoice(choice openai.ChatCompletionChoice) Reply {
	message := choice.Message
	reply := Reply{Text: message.Content, Thinking: message.ReasoningContent, Stop: Finished}
	for _, part := range message.MultiContent {
		reply.Text += part.Text
	}
	for _, call := range message.ToolCalls {
		reply.ToolCalls = append(reply.ToolCalls, ToolCall{Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	switch {
	case message.Refusal != "":
		reply.Text, reply.Stop = message.Refusal, Refused
	case choice.FinishReason == openai.FinishReasonContentFilter:
		reply.Stop = Refused
	case choice.FinishReason == openai.FinishReasonLength:
		reply.Stop = CutOff
	}
	return reply
}

// An amendedCall carries one request for go-openai, which has no way to send a
// temperature of 0, a field of a provider's own or a query, nor to read one.
type amendedCall struct {
	web      *http.Client
	url      *url.URL
	extra    map[string]any
	response bytes.Buffer
}

func (c *amendedCall) Do(req *http.Request) (*http.Response, error) {
	var fields map[string]json.RawMessage // raw, since the order of a schema's properties matters
	if err := json.NewDecoder(req.Body).Decode(&fields); err != nil {
		return nil, err
	}
	for name, value := range fields {
		c.extra[name] = value
	}
	resp, err := wire.PostJSON(req.Context(), c.web, c.url, c.extra)
	if err != nil {
		return nil, err
	}
	resp.Body = io.NopCloser(io.TeeReader(resp.Body, &c.response))
	return resp, nil
}

// reasoning returns the model's thinking under the name that Ollama and vLLM give it.
func (c *amendedCall) reasoning() string {
	var resp struct {
		Choices []struct{ Message struct{ Reasoning string } }
	}
	if json.NewDecoder(&c.response).Decode(&resp) != nil || len(resp.Choices) == 0 {
		return ""
	}
	return resp.Choices[0].Message.Reasoning
}
