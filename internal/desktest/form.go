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
	"time"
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
func ServeForm(t testing.TB) *Form { return ServePage(t, formPage) }

// ServePage is [ServeForm] for another page, which reports to /event in the same way. What it asks of /late takes four seconds, which is longer than settling.
func ServePage(t testing.TB, html string) *Form {
	form, routes := &Form{}, http.NewServeMux()
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, html) })
	routes.HandleFunc("/late", func(http.ResponseWriter, *http.Request) { <-time.After(4 * time.Second) })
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

// Browser is the command line that opens the form, with a query such as "rows=700".
func (f *Form) Browser(query string) string { return Browser(f.url + "/?" + query) }

// Browser is the command line that opens a page in a Chromium that can reach nothing but loopback.
func Browser(page string) string {
	return "chromium --no-proxy-server '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' '" + page + "'"
}

// Latest returns the page's last event of a kind, or nil.
func (f *Form) Latest(kind string) url.Values {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, event := range slices.Backward(f.events) {
		if event.Get("event") == kind {
			return event
		}
	}
	return nil
}

// Await returns Latest, once there is one.
func (f *Form) Await(t testing.TB, kind string) url.Values {
	t.Helper()
	Eventually(t, "the page reports "+kind, func() bool { return f.Latest(kind) != nil })
	return f.Latest(kind)
}
