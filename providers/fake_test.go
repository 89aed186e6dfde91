package providers_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// A call is one request as a fake server saw it.
type call struct {
	*http.Request
	raw  string
	body any
}

// at returns the value at a dotted path in the body, or nil.
func (c call) at(path string) any {
	value := c.body
	for step := range strings.SplitSeq(path, ".") {
		switch node := value.(type) {
		case map[string]any:
			value = node[step]
		case []any:
			i, _ := strconv.Atoi(step)
			if i >= len(node) {
				return nil
			}
			value = node[i]
		default:
			return nil
		}
	}
	return value
}

func (c call) has(path string) bool { return c.at(path) != nil }

func (c call) text(path string) string {
	s, _ := c.at(path).(string)
	return s
}

// want checks values in the body. A nil value means that the field is absent.
func (c call) want(t *testing.T, values map[string]any) {
	t.Helper()
	for path, want := range values {
		if got := c.at(path); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("sent %s = %v, want %v", path, got, want)
		}
	}
}

// unknownField returns a top-level field that is not among known, or "".
func (c call) unknownField(known ...string) string {
	fields, _ := c.body.(map[string]any)
	for name := range fields {
		if !slices.Contains(known, name) {
			return name
		}
	}
	return ""
}

type response struct {
	status int
	body   string
	header []string // name, value, ...
}

func ok(body string) *response { return &response{status: http.StatusOK, body: body} }

// A rule answers a call, or returns nil to leave it to the next rule.
type rule func(call) *response

func always(r *response) rule { return func(call) *response { return r } }

// A fake is a loopback server that follows rules and records its POSTs.
type fake struct {
	URL   string
	mu    sync.Mutex
	calls []call
}

func serve(t *testing.T, rules ...rule) *fake {
	t.Helper()
	f := &fake{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		c := call{Request: r, raw: string(raw)}
		if r.Method == http.MethodPost {
			if err := json.Unmarshal(raw, &c.body); err != nil || r.Header.Get("Content-Type") != "application/json" {
				t.Errorf("the request is not JSON: %s", raw)
			}
			f.mu.Lock()
			f.calls = append(f.calls, c)
			f.mu.Unlock()
		}
		for _, rule := range rules {
			if resp := rule(c); resp != nil {
				for pair := range slices.Chunk(resp.header, 2) {
					w.Header().Set(pair[0], pair[1])
				}
				w.WriteHeader(resp.status)
				_, _ = io.WriteString(w, resp.body)
				return
			}
		}
		http.NotFound(w, r)
	}))
	t.Cleanup(server.Close)
	f.URL = server.URL
	return f
}

func (f *fake) posts() []call {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.calls)
}

func (f *fake) last() call {
	posts := f.posts()
	return posts[len(posts)-1]
}

func (f *fake) wantPosts(t *testing.T, want int) {
	t.Helper()
	if got := len(f.posts()); got != want {
		t.Errorf("the server got %d POSTs, want %d", got, want)
	}
}

// only answers 404 to anything but a POST to path.
func only(path string) rule {
	return func(c call) *response {
		if c.Method != http.MethodPost || c.URL.Path != path {
			return &response{status: http.StatusNotFound, body: "404 page not found"}
		}
		return nil
	}
}

// inTurn applies one rule to each call, until they run out.
func inTurn(rules ...rule) rule {
	turns := make(chan rule, len(rules))
	for _, r := range rules {
		turns <- r
	}
	close(turns)
	return func(c call) *response {
		if r, ok := <-turns; ok {
			return r(c)
		}
		return nil
	}
}

// everySchema calls check on a schema and on those inside it, until one complains.
func everySchema(schema any, check func(map[string]any) string) string {
	node, isObject := schema.(map[string]any)
	if !isObject {
		return ""
	}
	if complaint := check(node); complaint != "" {
		return complaint
	}
	properties, _ := node["properties"].(map[string]any)
	for _, property := range properties {
		if complaint := everySchema(property, check); complaint != "" {
			return complaint
		}
	}
	return everySchema(node["items"], check)
}
