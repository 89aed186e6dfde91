package desktest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/runtask/runtask/providers"
)

// A Script is a model that gives its replies in turn, and then repeats the last.
// In a reply, <<button "Save">> stands for the first mark that the prompt lists so.
type Script struct {
	Replies []string
	// Reply, if set, answers a prompt in place of Replies.
	Reply func(prompt string) string
	// Review answers the separate look at a finished task, which is no call of the script. If it is nil, the task is found done.
	Review func(prompt string) string
	// Before, which may be nil, is called with the number of each call, from 1.
	Before func(ctx context.Context, call int)

	mu       sync.Mutex
	requests []providers.Request
}

// Done is the reply that ends a task.
const Done = `{"note": "Finished", "actions": [{"action": "done"}]}`

// Batch is a reply with these actions, each the inside of a JSON object.
func Batch(actions ...string) string {
	return `{"note": "Next", "actions": [{` + strings.Join(actions, "}, {") + `}]}`
}

var placeholder = regexp.MustCompile(`<<.*?>>`)

// Ask implements [providers.Model]. Each call costs 1,000 tokens in and 50 out.
func (s *Script) Ask(ctx context.Context, request providers.Request) (reply providers.Reply, err error) {
	reply = providers.Reply{Stop: providers.Finished, Usage: providers.Usage{Input: 1000, Output: 50}}
	if strings.Contains(request.Prompt, "Is the whole task done?") {
		if reply.Text = `{"seen": "what the script did", "holds": true}`; s.Review != nil {
			reply.Text = s.Review(request.Prompt)
		}
		return reply, ctx.Err()
	}
	s.mu.Lock()
	s.requests = append(s.requests, request)
	call := len(s.requests)
	s.mu.Unlock()
	if s.Before != nil {
		s.Before(ctx, call)
	}
	if err = ctx.Err(); s.Reply != nil {
		reply.Text = s.Reply(request.Prompt)
	} else {
		reply.Text = s.Replies[min(call, len(s.Replies))-1]
	}
	reply.Text = placeholder.ReplaceAllStringFunc(reply.Text, func(listed string) string {
		found := regexp.MustCompile(`(?m)^\[(\d+)\] ` + regexp.QuoteMeta(strings.Trim(listed, "<>"))).FindStringSubmatch(request.Prompt)
		if found == nil {
			err = fmt.Errorf("call %d lists no %s", call, listed)
			return ""
		}
		return found[1]
	})
	return reply, err
}

// Requests returns what the script has been asked.
func (s *Script) Requests() []providers.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests
}

// Serve offers a model on loopback as an OpenAI-compatible server, and returns its base URL. Pictures are dropped.
func Serve(t testing.TB, model providers.Model) string {
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content any } }
		_ = json.NewDecoder(r.Body).Decode(&request)
		_, _ = io.Copy(io.Discard, r.Body) // only then does the server notice a client that hangs up
		prompt := ""
		for _, message := range request.Messages {
			prompt = textOf(message.Content)
		}
		reply, err := model.Ask(r.Context(), providers.Request{Prompt: prompt})
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		_ = json.NewEncoder(w).Encode(map[string]any{
			"choices": []any{map[string]any{"message": map[string]string{"content": reply.Text}, "finish_reason": "stop"}},
			"usage":   map[string]int{"prompt_tokens": reply.Usage.Input, "completion_tokens": reply.Usage.Output},
		})
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL + "/v1"
}

func textOf(content any) (text string) {
	switch content := content.(type) {
	case string:
		return content
	case map[string]any:
		return textOf(content["text"])
	case []any:
		for _, part := range content {
			text += textOf(part)
		}
	}
	return text
}
