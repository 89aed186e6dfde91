// Package web is what run-task serves over HTTP: the tools, and the jobs page. docs/serve.md describes it.
//
// [Token] gives the token, and [New] the server.
package web

import (
	"encoding/json"
	"net/http"
	"strings"

	"github.com/runtask/runtask/internal/jobs"
)

// Config says what is served, and to whom.
type Config struct {
	Access
	// Tools speaks MCP. The page submits and cancels through it, so that its rules hold for both.
	Tools http.Handler
	Board *jobs.Board
	// HasOwnDesktop is set if a job may run on the person's desktop, so that the page offers the choice.
	HasOwnDesktop bool
}

// New returns the whole server.
func New(c Config) http.Handler {
	const files = "GET /api/jobs/{id}/files/{name...}"
	private := http.NewServeMux()
	private.Handle("/mcp", c.Tools)
	private.HandleFunc("GET /api/jobs", c.listJobs)
	private.HandleFunc("GET /api/jobs/{id}", c.showJob)
	private.HandleFunc("POST /api/jobs/{id}/approval", c.approve)
	private.HandleFunc("POST /api/jobs/{id}/message", c.message)
	private.HandleFunc("GET /api/jobs/{id}/picture", c.showPicture)
	private.HandleFunc(files, c.showFile)
	behindToken := c.needsToken(private)

	routes := http.NewServeMux()
	routes.Handle("/", behindToken)
	routes.Handle("GET /{$}", c.page())
	routes.Handle("GET /mcp", healthOr(behindToken))
	routes.Handle(files, c.signedOr(c.showFile, behindToken))
	return c.guard(routes)
}

func healthOr(tools http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Accept"), "text/event-stream") { // an MCP client, which must learn that there is no stream
			tools.ServeHTTP(w, r)
			return
		}
		reply(w, http.StatusOK, map[string]string{"status": "ok", "server": "run-task"})
	})
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the caller has gone
}

func refuse(w http.ResponseWriter, status int, why string) {
	reply(w, status, map[string]string{"error": why})
}
