//go:build linux

package x11

import (
	"image"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/runtask/runtask/platform/internal/x11/internal/clipboard"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

const (
	// glanceEvery paces the look at the pointer, which sends no raw event when it is warped, as by a VNC server.
	glanceEvery = 15 * time.Millisecond
	// letGoAfter is how long the person must be still.
	letGoAfter = time.Second
	// echoWithin is how long we expect to hear of a press of ours. The server drops some, as of a modifier that is down.
	echoWithin = 2 * time.Second
	// copyWithin is how long an app may take to copy. A later change is not the run's, as when a password expires.
	copyWithin = 5 * time.Second
	cornerSize = 2 // pixels
)

// A person is whoever else uses the keyboard and the pointer. They may do so
// through XTEST as we do, so their input is all that we did not send.
type person struct {
	x       *xconn.Conn
	stopBy  func(means string)
	escapes []xproto.Keycode
	screens []image.Rectangle
	unwatch func()

	// pointer is held across a glance, so that two cannot be judged out of order.
	pointer sync.Mutex
	at      image.Point
	bound   []image.Point // where moves of ours have yet to be seen, which takes long if a grab freezes the pointer

	// mu is taken by the connection's reader, and so never held across a request.
	mu               sync.Mutex
	unechoed         map[xconn.RawInput]int  // our presses
	down             map[xconn.RawInput]bool // theirs, each forgotten with its release
	presses          int
	sentAt, activeAt time.Time
}

func (d *Desktop) watchPerson(stopBy func(means string)) (*person, error) {
	layout, err := readKeymap(d.x)
	if err != nil {
		return nil, err
	}
	p := &person{
		x: d.x, stopBy: stopBy, escapes: layout.escapes, screens: d.screens(),
		unechoed: map[xconn.RawInput]int{}, down: map[xconn.RawInput]bool{},
	}
	deafen, err := d.x.WatchInput(p.hear)
	if err != nil {
		return nil, err
	}
	if p.at, _, err = pointerOf(d.x); err != nil {
		return nil, err
	}
	done := make(chan struct{})
	p.unwatch = func() {
		close(done)
		deafen()
	}
	go func() {
		for tick := time.Tick(glanceEvery); ; p.glance() {
			select {
			case <-tick:
			case <-done:
				return
			}
		}
	}()
	return p, nil
}

// expect notes a press that we are about to send.
func (p *person) expect(press xconn.RawInput) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forgetUnechoed()
	p.unechoed[press]++
	p.sentAt = time.Now()
}

func (p *person) forgetUnechoed() {
	if time.Since(p.sentAt) > echoWithin {
		clear(p.unechoed)
	}
}

func (p *person) hear(input xconn.RawInput) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forgetUnechoed()
	switch {
	case input.Kind == xproto.KeyRelease || input.Kind == xproto.ButtonRelease:
		if press := (xconn.RawInput{Kind: input.Kind - 1, Code: input.Code}); p.down[press] {
			delete(p.down, press)
			p.activeAt = time.Now()
		}
	case p.unechoed[input] > 0:
		p.unechoed[input]--
	default:
		p.down[input], p.activeAt = true, time.Now()
		p.presses++
		if input.Kind == xproto.KeyPress && slices.Contains(p.escapes, xproto.Keycode(input.Code)) {
			p.stopBy("Esc")
		}
	}
}

// expectMove notes a move that we are about to send.
func (p *person) expectMove(to image.Point) {
	p.pointer.Lock()
	defer p.pointer.Unlock()
	p.bound = append(p.bound, to)
}

// glance looks where the pointer is. By its end, all input so far has been heard.
func (p *person) glance() {
	p.pointer.Lock()
	defer p.pointer.Unlock()
	at, _, err := pointerOf(p.x)
	if err != nil {
		return
	}
	was, ours := p.at, slices.Index(p.bound, at)
	p.at, p.bound = at, p.bound[ours+1:]
	if ours >= 0 || at == was {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.bound, p.activeAt = nil, time.Now()
	for _, screen := range p.screens {
		if at.Sub(screen.Min).In(image.Rect(0, 0, cornerSize, cornerSize)) {
			p.stopBy("the pointer in the top left corner")
		}
	}
}

func (p *person) isBusy() bool {
	p.glance()
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.down) > 0 || time.Since(p.activeAt) < letGoAfter
}

// lastActor says whose input a change of the clipboard follows.
func (p *person) lastActor() clipboard.Actor {
	p.glance()
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.activeAt.After(p.sentAt) && time.Since(p.activeAt) < copyWithin:
		return clipboard.Person
	case time.Since(p.sentAt) < copyWithin:
		return clipboard.Run
	}
	return clipboard.Nobody
}

// pressCount is how many keys and buttons they have pressed.
func (p *person) pressCount() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.presses
}
