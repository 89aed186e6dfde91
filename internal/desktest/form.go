package desktest

import (
	_ "embed"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"
)

//go:embed form.html
var formPage string

// A Form is an order form on loopback, which keeps its own record of what was done to it.
type Form struct {
	url string

	mu     sync.Mutex
	events []url.Values
}

// ServeForm serves a form until the test ends.
func ServeForm(t testing.TB) *Form {
	form, routes := &Form{}, http.NewServeMux()
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, formPage) })
	routes.HandleFunc("/event", func(_ http.ResponseWriter, r *http.Request) {
		form.mu.Lock()
		defer form.mu.Unlock()
		form.events = append(form.events, r.URL.Query())
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	form.url = server.URL
	return form
}

// Browser is the command line that opens the form, with a query such as "rows=700", and can reach nothing else.
func (f *Form) Browser(query string) string {
	return "chromium --no-proxy-server '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' '" + f.url + "/?" + query + "'"
}

// Await returns the page's first event of a kind, once it has come.
func (f *Form) Await(t testing.TB, kind string) (event url.Values) {
	t.Helper()
	Eventually(t, "the page reports "+kind, func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		if i := slices.IndexFunc(f.events, func(e url.Values) bool { return e.Get("event") == kind }); i >= 0 {
			event = f.events[i]
		}
		return event != nil
	})
	return event
}
