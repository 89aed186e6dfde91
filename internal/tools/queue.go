package tools

import (
	"context"
	"sync"
)

// A queue lets callers go one at a time, in the order in which they have joined.
type queue struct {
	mu   sync.Mutex
	last chan struct{}
}

// A turn begins when before is closed.
type turn struct{ before, own chan struct{} }

func (q *queue) join() turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	t := turn{q.last, make(chan struct{})}
	if t.before == nil {
		t.before = make(chan struct{})
		close(t.before)
	}
	q.last = t.own
	return t
}

// comes waits, and reports whether the turn has begun before ctx ended.
func (t turn) comes(ctx context.Context) bool {
	select {
	case <-t.before:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// end is also for a turn that has not begun.
func (t turn) end() {
	go func() {
		<-t.before
		close(t.own)
	}()
}

func (d *Desk) betweenCalls(do func()) {
	turn := d.queue.join()
	defer turn.end()
	<-turn.before
	do()
}
