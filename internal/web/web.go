// Package web is what run-task serves over HTTP: the tools, and the jobs page. docs/serve.md describes it.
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
	// Tools speaks MCP.
	Tools http.Handler
	Board *jobs.Board
}

// New returns the whole server.
func New(c Config) http.Handler {
	routes := http.NewServeMux()
	tools := c.needsToken(c.Tools)
	routes.Handle("/mcp", tools)
	routes.HandleFunc("GET /mcp", func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.Header.Get("Accept"), "text/event-stream") { // an MCP client, which must learn that there is no stream
			tools.ServeHTTP(w, r)
			return
		}
		reply(w, http.StatusOK, map[string]string{"status": "ok", "server": "run-task"})
	})
	return c.guard(routes)
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the caller has gone
}

func refuse(w http.ResponseWriter, status int, why string) {
	reply(w, status, map[string]string{"error": why})
}
