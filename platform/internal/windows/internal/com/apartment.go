//go:build windows

package com

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/windows"
)

// mostStuck bounds the threads that wait in calls that may never return.
const mostStuck = 16

// ErrHung is the failure of work that has outlasted its limit, and may yet be done.
var ErrHung = errors.New("no answer")

var errClosed = errors.New("the desktop is closed")

// An Apartment does all its work on one locked thread, which alone has a state S. A call cannot be
// interrupted, so a thread that outlasts its limit is left to finish, and the next work gets a new one.
type Apartment[S interface{ Close() }] struct {
	open func() (S, error)

	turn     chan struct{} // held throughout a piece of work, and guards the next two
	thread   chan func(S, error)
	isClosed bool

	mu    sync.Mutex
	stuck map[uint64]bool
}

// NewApartment returns an apartment whose threads begin with open.
func NewApartment[S interface{ Close() }](open func() (S, error)) *Apartment[S] {
	return &Apartment[S]{open: open, turn: make(chan struct{}, 1), stuck: map[uint64]bool{}}
}

// Do runs work that asks one party, such as an app. While earlier work for that party is stuck, it fails at once.
func Do[S interface{ Close() }, T any](ctx context.Context, a *Apartment[S], party uint64, limit time.Duration, work func(S) (T, error)) (none T, _ error) {
	select {
	case a.turn <- struct{}{}:
	case <-ctx.Done():
		return none, ctx.Err()
	}
	var result T
	ended := make(chan error, 1)
	go func() { // which outlasts ctx, so that a cancellation does not pass for a hang
		defer func() { <-a.turn }()
		ended <- a.run(party, limit, func(state S) (err error) {
			if err = ctx.Err(); err == nil {
				result, err = work(state)
			}
			return err
		})
	}()
	select {
	case err := <-ended:
		if err != nil {
			return none, err
		}
		return result, nil
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (a *Apartment[S]) run(party uint64, limit time.Duration, work func(S) error) error {
	switch {
	case a.isClosed:
		return errClosed
	case a.isStuck(party):
		return ErrHung
	case a.thread == nil:
		a.thread = make(chan func(S, error), 1)
		go a.serve(a.thread)
	}
	ended := make(chan error, 1)
	a.thread <- func(state S, err error) {
		if err == nil {
			err = work(state)
		}
		ended <- err
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(limit):
	}
	a.dismiss()
	a.setStuck(party, true)
	go func() {
		<-ended
		a.setStuck(party, false)
	}()
	return ErrHung
}

// serve never unlocks its thread, which therefore ends with it.
func (a *Apartment[S]) serve(works <-chan func(S, error)) {
	runtime.LockOSThread()
	if windows.CoInitializeEx(0, windows.COINIT_MULTITHREADED) == nil { // or else open says what is wrong
		defer windows.CoUninitialize()
	}
	state, err := a.open()
	if err == nil {
		defer state.Close()
	}
	for work := range works {
		work(state, err)
	}
}

func (a *Apartment[S]) dismiss() {
	if a.thread != nil {
		close(a.thread)
		a.thread = nil
	}
}

func (a *Apartment[S]) isStuck(party uint64) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.stuck[party] || len(a.stuck) >= mostStuck
}

func (a *Apartment[S]) setStuck(party uint64, isStuck bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stuck[party] = true; !isStuck {
		delete(a.stuck, party)
	}
}

// Close ends the thread, once work that is under way has ended or reached its limit.
func (a *Apartment[S]) Close() {
	a.turn <- struct{}{}
	defer func() { <-a.turn }()
	a.dismiss()
	a.isClosed = true
}
