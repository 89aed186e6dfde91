package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/desktest"
)

const task = "Click as the script says"

// An agent is a contender that asks a model for each click.
type agent struct {
	name    string
	command func(b *testing.B, s *stage, url string) *exec.Cmd
	// answer returns the response to a request while click i is due, and whether that is the call which chooses the action.
	answer func(s *stage, i int, request []byte) (response any, chooses bool)
}

var (
	runTask  = agent{"ours", runTaskCommand, answerRunTask}
	midscene = agent{"midscene", midsceneCommand, answerMidscene}
	cua      = agent{"cua", cuaCommand, answerCua}
	agentS   = agent{"agent-s", agentSCommand, answerAgentS}
)

func runTaskCommand(b *testing.B, s *stage, url string) *exec.Cmd {
	return s.command(b, os.Getenv("RUN_TASK"), "--window", s.frame.Window.Title, "--max-steps", "1000",
		"--provider", "openai", "--model", "script", "--base-url", url, task)
}

func answerRunTask(s *stage, i int, request []byte) (any, bool) {
	listed := regexp.MustCompile(fmt.Sprintf(`\\n\[(\d+)\] %s \\"%s\\"`, s.clicks[i].role, regexp.QuoteMeta(s.clicks[i].name)))
	found := listed.FindSubmatch(request)
	if found == nil { // on a busy machine a large tree may be cut short, and the step then pays for another look
		return completion(desktest.Batch(`"action": "wait", "amount": 1`)), false
	}
	return completion(`{"note": "` + s.note(i) + `", "actions": [{"action": "click", "mark": ` + string(found[1]) + `}]}`), true
}

func midsceneCommand(b *testing.B, s *stage, url string) *exec.Cmd {
	command := s.command(b, "node", driver("midscene.cjs"), task)
	command.Env = append(command.Env,
		"MIDSCENE_MODEL_BASE_URL="+url, "MIDSCENE_MODEL_API_KEY=none", "MIDSCENE_MODEL_NAME=script", "MIDSCENE_MODEL_FAMILY=qwen3-vl")
	return command
}

func answerMidscene(s *stage, i int, _ []byte) (any, bool) {
	screen := s.desktop.Bounds().Size()
	x, y := s.points[i].X*1000/screen.X, s.points[i].Y*1000/screen.Y
	return completion(fmt.Sprintf(`<log>%s</log><action-type>Tap</action-type>`+
		`<action-param-json>{"locate": {"prompt": %q, "bbox": [%d, %d, %d, %d]}}</action-param-json>`,
		s.note(i), s.clicks[i].name, x-2, y-2, x+2, y+2)), true
}

func cuaCommand(b *testing.B, s *stage, url string) *exec.Cmd {
	return s.command(b, installed("cua/bin/python"), driver("cua.py"), url, task)
}

// answerCua speaks OpenAI's Responses API.
func answerCua(s *stage, i int, _ []byte) (any, bool) {
	id := strconv.Itoa(i)
	return map[string]any{
		"id": "resp_" + id, "object": "response", "created_at": 1, "status": "completed", "model": "computer-use-preview",
		"usage": map[string]int{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2},
		"output": []any{map[string]any{
			"type": "computer_call", "id": "cu_" + id, "call_id": "call_" + id, "status": "completed", "pending_safety_checks": []any{},
			"action": map[string]any{"type": "click", "button": "left", "x": s.points[i].X, "y": s.points[i].Y},
		}},
	}, true
}

func agentSCommand(b *testing.B, s *stage, url string) *exec.Cmd {
	screen := s.desktop.Bounds().Size()
	command := s.command(b, installed("agent-s/bin/python"), "-m", "gui_agents.s3.cli_app",
		"--model", "script", "--model_url", url, "--model_api_key", "none",
		"--ground_provider", "openai", "--ground_model", "script", "--ground_url", url, "--ground_api_key", "none",
		"--grounding_width", strconv.Itoa(screen.X), "--grounding_height", strconv.Itoa(screen.Y))
	command.Stdin = strings.NewReader(task + "\n")
	return command
}

var groundingQuery = regexp.MustCompile(`Query:the point (\d+, \d+)`)

// answerAgentS also answers the calls that reflect on the last action, and that find the next one's target.
func answerAgentS(s *stage, i int, request []byte) (any, bool) {
	if found := groundingQuery.FindSubmatch(request); found != nil {
		return completion(string(found[1])), false
	}
	if !bytes.Contains(request, []byte("def click(")) {
		return completion("All is going to plan."), false
	}
	at := s.points[i]
	return completion(fmt.Sprintf("%s\n```python\nagent.click(\"the point %d, %d\")\n```", s.note(i), at.X, at.Y)), true
}

// note is what the model says of a click. No two are the same, so none can be folded away.
func (s *stage) note(i int) string {
	return fmt.Sprintf("Click %s, as step %d of the script asks.", s.clicks[i].name, i+1)
}

func completion(text string) any {
	return map[string]any{
		"choices": []any{map[string]any{"message": map[string]string{"role": "assistant", "content": text}, "finish_reason": "stop"}},
		"usage":   map[string]int{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	}
}

// A performance is what a model has seen of one agent at one chore.
type performance struct {
	// steps has the time from each call that chose an action to the next.
	steps []time.Duration
	// requests has those calls, and otherCalls counts the rest.
	requests   [][]byte
	otherCalls int
	// output is what the agent has printed.
	output string
}

// perform has an agent do the stage's chore, told by a model that answers at once. The agent is ended at the call after its last click.
func (s *stage) perform(b *testing.B, a agent) (p performance, err error) {
	var mu sync.Mutex
	var last time.Time
	finished := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.RequestURI, "/") {
			b.Errorf("%s has tried to reach %s", a.name, r.Host)
		}
		if !strings.HasPrefix(r.RequestURI, "/v1/") {
			http.NotFound(w, r)
			return
		}
		request, _ := io.ReadAll(r.Body)
		arrived := time.Now()
		mu.Lock()
		response, chooses := a.answer(s, min(len(p.requests), len(s.clicks)-1), request)
		if chooses {
			if p.requests = append(p.requests, request); !last.IsZero() {
				p.steps = append(p.steps, arrived.Sub(last))
			}
			last = arrived
		} else {
			p.otherCalls++
		}
		isOver := len(p.steps) == len(s.clicks)
		mu.Unlock()
		if isOver {
			close(finished)
			<-r.Context().Done()
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(response)
	}))
	defer server.Close()

	var output bytes.Buffer
	command := a.command(b, s, server.URL+"/v1")
	command.Env = slices.Concat(command.Env, proxiedThrough(server.URL))
	command.Stdout, command.Stderr, command.WaitDelay = &output, &output, time.Second
	if err := command.Start(); err != nil {
		return p, fmt.Errorf("%s, which scripts/peers.sh installs: %w", a.name, err)
	}
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	select {
	case <-finished:
		_ = command.Process.Kill()
		<-ended
		p.output = output.String()
		return p, nil
	case err := <-ended:
		return p, fmt.Errorf("%s ended early (%s): %s", a.name, fmt.Sprint(err), output.Bytes()[max(0, output.Len()-2000):])
	}
}

// proxiedThrough sends whatever is meant for another host to our own server, which refuses it.
func proxiedThrough(url string) (env []string) {
	for _, setting := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		env = append(env, setting+"="+url)
	}
	return append(env, "no_proxy=127.0.0.1", "NO_PROXY=127.0.0.1")
}
