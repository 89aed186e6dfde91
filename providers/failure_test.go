package providers_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers"
)

func TestLastingTroubleFailsAtOnce(t *testing.T) {
	for name, tc := range map[string]struct {
		resp *response
		want []string
	}{
		"a wrong key, echoed":  {chatError(401, "invalid_api_key", "Incorrect API key provided: "+testKey), []string{"rejected the API key", "RUN_TASK_API_KEY", "OPENAI_API_KEY"}},
		"a coding plan's key":  {&response{status: 403, body: `{"error":{"message":"no","type":"access_terminated_error"}}`}, []string{"coding agents", "MOONSHOT_API_KEY"}},
		"a missing model":      {chatError(404, "model_not_found", "The model does not exist"), []string{`no model "my-alias"`, "--model"}},
		"llama-server's":       {&response{status: 400, body: `{"error":{"code":400,"message":"model 'my-alias' not found"}}`}, []string{`no model "my-alias"`}},
		"no quota":             {chatError(429, "insufficient_quota", "You exceeded your current quota"), []string{"out of quota"}},
		"no credit":            {anthropicError(400, "invalid_request_error", "Your credit balance is too low"), []string{"out of quota or credit"}},
		"no projector":         {chatError(500, "", "image input is not supported - hint: you may need to provide the mmproj"), []string{"text-only", "--model"}},
		"vLLM's text-only":     {&response{status: 400, body: `{"object":"error","message":"my-alias is not a multimodal model","code":400}`}, []string{"text-only"}},
		"a small context":      {badRequest("'max_tokens' is too large. This model's maximum context length is 4096"), []string{"--context-tokens"}},
		"too little memory":    {&response{status: 500, body: `{"error":"model requires more system memory (9 GiB) than is available"}`}, []string{"smaller --model"}},
		"a wrong path":         {&response{status: 404, body: `{"detail":"Not Found"}`}, []string{"no model answers", "--base-url"}},
		"a web page":           {ok("<html>\n<body>Welcome</body></html>"), []string{"a web page", "--base-url"}},
		"a file server":        {&response{status: 501, body: "Unsupported method"}, []string{"--base-url"}},
		"an error sent as 200": {ok(`{"error":"Unexpected endpoint or method."}`), []string{"Unexpected endpoint", "--base-url"}},
		"other JSON":           {ok(`{"status":"ok"}`), []string{"no choices", "--base-url"}},
		"a redirect":           {&response{status: 307, header: []string{"Location", "/login"}}, []string{"redirected to", "/login"}},
		"an endless answer":    {ok(strings.Repeat(" ", 5<<20)), []string{"too large"}},
		"a long wait":          {&response{status: 429, header: []string{"Retry-After", "3600"}}, []string{"limiting the rate", "1h0m0s"}},
		"anything else":        {&response{status: 400, body: `{"error":"no\n\u001b[2Jthanks"}`}, []string{"rejected the request: no [2Jthanks (HTTP 400)"}},
	} {
		t.Run(name, func(t *testing.T) {
			server, cfg := compatible(t, always(tc.resp))
			wantFault(t, failureOf(t, cfg), fault.Provider, append(tc.want, "tried "+server.URL+"/v1")...)
			server.wantPosts(t, 1)
		})
	}
}

func TestAServerThatWantsAKeySaysWhereToPutIt(t *testing.T) {
	_, cfg := compatible(t, bearer)
	cfg.APIKey = ""
	wantFault(t, failureOf(t, cfg), fault.Provider, "none was sent", "RUN_TASK_API_KEY")
}

func TestARefusedConnectionFailsAtOnceAndShowsNoCredentials(t *testing.T) {
	var heard notices
	url := closedURL(t)
	secretive := strings.Replace(url, "//", "//me:password@", 1) + "/v1?token=password"
	err := failureOf(t, providers.Config{Provider: "openai", Model: "m", BaseURL: secretive, Notify: heard.add})
	wantFault(t, err, fault.Provider, "refused", "tried "+url+chatPath, "--base-url")
	heard.want(t)
}

func TestAFaultNamesTheProxy(t *testing.T) {
	_, proxy, _ := strings.Cut(os.Getenv("HTTP_PROXY"), "@")
	err := failureOf(t, providers.Config{Provider: "openai", Model: "m", BaseURL: "http://model.invalid/v1"})
	wantFault(t, err, fault.Provider, "through the proxy http://"+proxy, "NO_PROXY")
}

func busy(status int) rule {
	return always(&response{status: status, body: `{"error":"busy"}`, header: []string{"Retry-After-Ms", "1"}})
}

func TestPassingTroubleIsRetried(t *testing.T) {
	var heard notices
	hangUp := func(call) *response { panic(http.ErrAbortHandler) }
	server, cfg := compatible(t, inTurn(hangUp, busy(429), busy(529), busy(408)))
	cfg.Notify = heard.add
	ask(t, connect(t, cfg), planRequest())
	server.wantPosts(t, 5)
	heard.want(t, "dropped the connection", "retry 2 of 4 in 1ms", "HTTP 529", "HTTP 408")
}

func TestRetriesAreBounded(t *testing.T) {
	server, cfg := compatible(t, busy(503))
	wantFault(t, failureOf(t, cfg), fault.Provider, "busy (HTTP 503)", "5 tries")
	server.wantPosts(t, 5)
}

func TestAWaitCanBeCancelled(t *testing.T) {
	var heard notices
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server, cfg := compatible(t, always(&response{status: 429, header: []string{"Retry-After", "2"}}))
	cfg.Notify = func(message string) { heard.add(message); cancel() }
	if _, err := connect(t, cfg).Ask(ctx, planRequest()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
	heard.want(t, "in 2s")
	server.wantPosts(t, 1)
}

func hang(c call) *response {
	<-c.Context().Done()
	return nil
}

func TestASlowCallCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, cfg := compatible(t, func(call) *response { cancel(); return nil }, hang)
	if _, err := connect(t, cfg).Ask(ctx, planRequest()); !errors.Is(err, context.Canceled) || fault.CodeOf(err) != "" {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestATimeOutSaysWhatTimedOut(t *testing.T) {
	_, cfg := compatible(t, hang)
	cfg.Timeout = 200 * time.Millisecond
	err := failureOf(t, cfg)
	wantFault(t, err, fault.Provider, "my-alias timed out", "200ms", "--request-timeout")
	if errors.Is(err, context.DeadlineExceeded) {
		t.Error("the request's time-out passes for the caller's deadline")
	}
}
