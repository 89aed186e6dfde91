package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/workspace"
)

//go:embed episode.js
var episodeScript string

// An episode is a page in Chromium, to which a script of ours has been added that answers questions.
type episode struct {
	workspace *workspace.Workspace
	questions chan string
	answers   chan []byte
}

// startEpisode serves a page on loopback, and opens it in a window of about the size that MiniWoB++ itself uses.
func startEpisode(ctx context.Context, s scene, p page) (*episode, error) {
	path := "/miniwob/" + p.name + ".html"
	html, err := os.ReadFile(filepath.Join(p.folder, path))
	if err != nil {
		return nil, err
	}
	e := &episode{workspace.New(s.desktop, nil), make(chan string), make(chan []byte, 1)}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(p.folder)))
	routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "%s<script>%s</script>", html, episodeScript)
	})
	routes.HandleFunc("/question", func(w http.ResponseWriter, r *http.Request) {
		select {
		case question := <-e.questions:
			_, _ = io.WriteString(w, question)
		case <-r.Context().Done():
		case <-ctx.Done():
		}
	})
	routes.HandleFunc("/answer", func(_ http.ResponseWriter, r *http.Request) {
		answer, _ := io.ReadAll(r.Body)
		e.answers <- answer
	})
	server := httptest.NewServer(routes)
	context.AfterFunc(ctx, server.Close)

	// With --test-type, no bar warns of the flag that keeps the browser on loopback.
	browser := desktest.Browser("--app="+server.URL+path) + " --window-size=500,320 --test-type"
	if err := e.workspace.Open(ctx, []string{browser}, nil); err != nil {
		return nil, err
	}
	return e, e.evaluate(ctx, fmt.Sprintf(`begin("%d")`, s.seed), nil)
}

// evaluate has the page work out an expression. Into may be nil.
func (e *episode) evaluate(ctx context.Context, expression string, into any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, time.Minute, errors.New("the page does not answer"))
	defer cancel()
	for questions := e.questions; ; questions = nil {
		select {
		case questions <- expression:
		case data := <-e.answers:
			answer := struct {
				Value any
				Error string
			}{Value: into}
			if err := json.Unmarshal(data, &answer); err != nil || answer.Error == "" {
				return err
			}
			return fmt.Errorf("%s: %s", expression, answer.Error)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
