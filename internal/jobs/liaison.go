package jobs

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform/desktop"
)

// A liaison carries a turn's news to its job, and the job's to the turn.
type liaison struct {
	// poke hears that the job has changed, and heeded that the turn has taken that in.
	poke, heeded chan struct{}
	// exchanging makes one exchange wait for another.
	exchanging sync.Mutex

	mu     sync.Mutex
	latest *job
	unsent bulletin
	view   image.Image // nil once it has been shown
}

// A bulletin is what has happened since the last exchange.
type bulletin struct {
	lines []string
	doing *string
	// steps counts those taken, and heard the messages read.
	steps, heard int
}

func (l *liaison) job() *job {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest
}

func (l *liaison) notice(revision int64) {
	if j := l.job(); j != nil && j.Revision < revision {
		signal(l.poke)
	}
}

// keepInTouch sends news in batches, so that a quick run costs the database no more than a slow one.
func (t *turn) keepInTouch(j *job) (end func()) {
	const every, pictureEvery, watchLife, renewEvery = 250 * time.Millisecond, time.Second, 10 * time.Second, grace / 4
	t.heed(j, bulletin{})
	t.renewDesktop()
	ctx, cancel := context.WithCancel(t.duty)
	var touching sync.WaitGroup
	touching.Go(func() {
		for shown, renewed := (time.Time{}), time.Now(); ctx.Err() == nil; {
			isPoked := false
			select {
			case <-ctx.Done():
			case <-t.poke:
				isPoked = true
			case <-time.After(every):
			}
			if isPoked || t.hasNews() {
				_ = t.exchange(t.duty, nil) // the heartbeat tells of a database that is down
			}
			if time.Since(shown) > pictureEvery && t.db.now().Sub(t.job().Watched) < watchLife {
				t.showPicture(t.duty)
				shown = time.Now()
			}
			if time.Since(renewed) > renewEvery {
				t.renewDesktop()
				renewed = time.Now()
			}
		}
	})
	return func() {
		cancel()
		touching.Wait()
	}
}

// renewDesktop lets it stand through a crash, the wait for another worker, and then the wait for a message.
func (t *turn) renewDesktop() {
	t.exchanging.Lock() // or it might outlast the job's end
	defer t.exchanging.Unlock()
	if j := t.job(); j.Desktop != "" && j.Machine == t.machine && j.Worker == t.ID {
		_ = desktop.Lease(j.Desktop, leaseLife+grace+j.Keep) // the run finds out if it is gone
	}
}

func (l *liaison) hasNews() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.unsent.lines != nil || l.unsent.doing != nil || l.unsent.heard > 0
}

// exchange stores the news with an edit, which may be nil, provided that the job is still the worker's.
func (t *turn) exchange(ctx context.Context, edit func(change) error) error {
	const mostHeard = 20
	t.exchanging.Lock()
	defer t.exchanging.Unlock()
	t.liaison.mu.Lock()
	sent := t.unsent
	t.liaison.mu.Unlock()
	j, err := t.change(ctx, t.id, func(c change) error {
		if c.Worker != t.ID {
			return errLost
		}
		for _, line := range sent.lines {
			c.observe("%s", line)
		}
		if sent.doing != nil {
			c.Doing = *sent.doing
		}
		heard := min(sent.heard, len(c.Inbox))
		c.Steps, c.Order.Heard, c.Inbox = c.Steps+sent.steps, last(append(c.Order.Heard, c.Inbox[:heard]...), mostHeard), c.Inbox[heard:]
		if edit == nil {
			return nil
		}
		return edit(c)
	})
	if errors.Is(err, errLost) {
		t.stop(errLost)
	}
	if err == nil {
		t.heed(j, sent)
	}
	return err
}

func (t *turn) heed(j *job, sent bulletin) {
	t.liaison.mu.Lock()
	unsent := &t.unsent
	t.latest, unsent.steps, unsent.heard = j, unsent.steps-sent.steps, unsent.heard-sent.heard
	if unsent.lines = unsent.lines[len(sent.lines):]; len(unsent.lines) == 0 {
		unsent.lines = nil
	}
	if unsent.doing == sent.doing {
		unsent.doing = nil
	}
	t.liaison.mu.Unlock()
	if j.State == Stopping {
		t.stop(errCancelled())
	}
	signal(t.heeded)
}

// insist tries an exchange for as long as the database is down, and the worker on duty.
func (t *turn) insist(edit func(change) error) error {
	return persist(t.duty, func() error { return t.exchange(t.duty, edit) })
}

// catchUp makes sure that what was said to the job before now has been heard. A slow database is not waited for.
func (t *turn) catchUp() {
	ctx, cancel := context.WithTimeout(t.duty, time.Second)
	defer cancel()
	if revision, _ := column[int64](ctx, t.db, "SELECT revision FROM jobs WHERE id = $1", t.id); len(revision) == 1 && revision[0] > t.job().Revision {
		_ = t.exchange(t.duty, nil)
	}
}

func (t *turn) messages() []string {
	t.catchUp()
	t.liaison.mu.Lock()
	defer t.liaison.mu.Unlock()
	unread := t.latest.Inbox[t.unsent.heard:]
	t.unsent.heard += len(unread)
	return slices.Clone(unread)
}

func (l *liaison) progress(e loop.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch unsent := &l.unsent; {
	case e.Step != nil:
		unsent.steps++
		unsent.lines = append(unsent.lines, fmt.Sprintf("%d. %s", l.latest.Steps+unsent.steps, describeStep(*e.Step)))
		unsent.doing = new("")
	case e.Notice != "" || e.Recipe != "":
		unsent.lines = append(unsent.lines, e.Notice+e.Recipe)
	case e.Busy != "" && (unsent.doing != nil || e.Busy != l.latest.Doing):
		unsent.doing = new(excerpt.Cut(excerpt.Line(e.Busy), 300))
	}
}

func describeStep(s loop.Step) string {
	line := s.Description + outcomeOf(s.Action, s.Effect, s.Skipped, s.Seen)
	if s.Note != "" {
		line = excerpt.Cut(s.Note, 150) + ": " + line
	}
	return line
}

func outcomeOf(verb action.Verb, effect action.Effect, isSkipped bool, seen []string) string {
	what := excerpt.Cut(strings.Join(seen, "; "), 200)
	switch {
	case isSkipped:
		return " (skipped)"
	case effect == action.NotSent:
		return strings.TrimSuffix(" (not sent: "+what, ": ") + ")"
	case effect == action.Unknown:
		return " (its effect is unknown)"
	case effect == action.Unchanged && verb.Acts():
		return " (no effect)"
	case what == "":
		return ""
	}
	return " → " + what
}

func (l *liaison) watch(view image.Image) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.view = view
}

func (t *turn) showPicture(ctx context.Context) {
	t.liaison.mu.Lock()
	view := t.view
	t.view = nil
	t.liaison.mu.Unlock()
	var picture bytes.Buffer
	if view != nil && jpeg.Encode(&picture, view, &jpeg.Options{Quality: 80}) == nil {
		t.warn(t.keep(ctx, t.id, currentPicture, picture.Bytes()))
	}
}
