package web

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/jobs"
	"github.com/runtask/runtask/loop"
)

const (
	mostEnded  = 100
	mostQueued = 100
	// filePolicy gives a report an origin of its own, from which it cannot reach the page's token. Its own policy names its script.
	filePolicy = "sandbox allow-scripts; default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'"
)

func (c Config) listJobs(w http.ResponseWriter, r *http.Request) {
	all, err := c.Board.List(r.Context(), mostEnded)
	if err != nil {
		fail(w, err)
		return
	}
	queued := 0
	all = slices.DeleteFunc(all, func(j jobs.Brief) bool {
		if j.State != jobs.Queued {
			return false
		}
		queued++
		return queued > mostQueued
	})
	reply(w, http.StatusOK, map[string]any{"jobs": all, "more_queued": max(0, queued-mostQueued), "has_own_desktop": c.HasOwnDesktop})
}

// showJob does not poll, which would use up the observations that an agent has not had yet.
func (c Config) showJob(w http.ResponseWriter, r *http.Request) {
	since, _ := strconv.Atoi(r.URL.Query().Get("since")) // without it, from the start
	result, err := c.Board.Result(r.Context(), r.PathValue("id"), since)
	if err != nil {
		fail(w, err)
		return
	}
	shown := struct {
		jobs.Result
		Story *jobs.Story `json:"story,omitempty"`
		// Instructions is the task and its context, where the title is not all of them.
		Instructions string `json:"instructions,omitempty"`
		ReportLink   string `json:"report_link,omitempty"`
	}{Result: result}
	if result.End != nil {
		if shown.Story = &result.Story; result.Report != "" {
			shown.ReportLink = c.link(result.ID, result.Story.Report, time.Now())
		}
	}
	if since == 0 { // they never change, and are stored with all of a goal's files
		if task, context, err := c.Board.Instructions(r.Context(), result.ID); err == nil && task+context != result.Task {
			shown.Instructions = strings.TrimSpace(task + "\n\n" + context)
		}
	}
	reply(w, http.StatusOK, shown)
}

// readBody reports whether it has filled in a value. If not, it has refused the request.
func readBody(w http.ResponseWriter, r *http.Request, into any) bool {
	body, err := io.ReadAll(r.Body)
	if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
		refuseTooLarge(w)
		return false
	}
	if err = cmp.Or(err, json.Unmarshal(body, into)); err != nil {
		refuse(w, http.StatusBadRequest, "cannot read the body: "+err.Error())
	}
	return err == nil
}

// message is the person's own word, which reaches jobs that the tool may not.
func (c Config) message(w http.ResponseWriter, r *http.Request) {
	var given struct{ Message string }
	if !readBody(w, r, &given) {
		return
	}
	if receipt, err := c.Board.Message(r.Context(), r.PathValue("id"), given.Message); err != nil {
		fail(w, err)
	} else {
		reply(w, http.StatusOK, map[string]any{"status": receipt})
	}
}

func (c Config) approve(w http.ResponseWriter, r *http.Request) {
	var given struct {
		Number   int
		Approval string
	}
	if !readBody(w, r, &given) {
		return
	}
	approval, isKnown := map[string]loop.Approval{"once": loop.Once, "job": loop.ForRun, "refuse": loop.Refuse}[given.Approval]
	if !isKnown || given.Number < 1 { // to the board, 0 is whatever the job asks by now
		refuse(w, http.StatusBadRequest, `the body must have the question's "number", and an "approval" of "once", "job" or "refuse"`)
		return
	}
	if asked, err := c.Board.Approve(r.Context(), r.PathValue("id"), given.Number, approval); err != nil {
		fail(w, err)
	} else {
		reply(w, http.StatusOK, asked)
	}
}

func (c Config) showPicture(w http.ResponseWriter, r *http.Request) {
	switch picture, err := c.Board.Picture(r.Context(), r.PathValue("id")); {
	case err != nil:
		fail(w, err)
	case picture == nil:
		w.WriteHeader(http.StatusNoContent)
	default:
		w.Header().Set("Content-Type", "image/jpeg")
		w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(picture)))
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(picture))
	}
}

func (c Config) showFile(w http.ResponseWriter, r *http.Request) {
	path, err := c.Board.Cited(r.Context(), r.PathValue("id"), r.PathValue("name"))
	if err != nil {
		fail(w, err)
		return
	}
	file, err := os.Open(path)
	if err != nil {
		refuse(w, http.StatusNotFound, "the file is no longer kept")
		return
	}
	defer file.Close()
	w.Header().Set("Content-Security-Policy", filePolicy)
	http.ServeContent(w, r, path, time.Time{}, file)
}

func fail(w http.ResponseWriter, err error) {
	statuses := map[fault.Code]int{
		fault.NotFound: http.StatusNotFound, fault.Usage: http.StatusConflict, fault.StaleSnapshot: http.StatusConflict, fault.Busy: http.StatusConflict,
	}
	refuse(w, cmp.Or(statuses[fault.CodeOf(err)], http.StatusInternalServerError), err.Error())
}
