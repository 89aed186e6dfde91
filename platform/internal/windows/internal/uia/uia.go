//go:build windows

// Package uia is [platform.Accessibility] by UI Automation, with package controls for what that does not reach.
//
// Make a [Client] with [New], and close it.
package uia

import (
	"context"
	"errors"
	"time"
	"unsafe"

	"github.com/go-ole/go-ole"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
)

const (
	// deadline is when work stops asking, and grace is how much longer its last question may take.
	deadline = 2 * time.Second
	grace    = time.Second
	// mostKnown bounds the elements that are kept at hand. One that is not is looked for again.
	mostKnown = 20_000
)

// A Client is a [platform.Accessibility].
type Client struct {
	apartment *com.Apartment[*session]
}

var _ platform.Accessibility = (*Client)(nil)

// New connects at the first question.
func New() *Client {
	return newClient(func() (*com.Object, error) { return com.Create(abi.AutomationClass, abi.Automation) })
}

func newClient(connect func() (*com.Object, error)) *Client {
	return &Client{com.NewApartment(func() (*session, error) {
		automation, err := connect()
		if err != nil {
			return nil, err
		}
		return newSession(automation), nil
	})}
}

// Close lets go of every element.
func (c *Client) Close() { c.apartment.Close() }

// Reach fails if the system has no UI Automation.
func (c *Client) Reach(ctx context.Context) error {
	_, err := com.Do(ctx, c.apartment, 0, deadline+grace, func(*session) (any, error) { return nil, nil })
	return err
}

// A session is all that lives on the apartment's thread.
type session struct {
	automation *com.Object
	// request names the properties that come with each element.
	request             *com.Object
	everything, inSight *com.Object
	known               map[string]element
	// offered has the options that were last listed, which alone can be chosen.
	offered map[string]option
	// until is when the work in hand must stop asking.
	until time.Time
}

func newSession(automation *com.Object) *session {
	s := &session{
		automation: automation, request: automation.Get(abi.NewCacheRequest), everything: automation.Get(abi.TrueCondition),
		known: map[string]element{},
	}
	_ = automation.Call(abi.SetAutoFocus, 0) // only the gate moves the focus
	for _, property := range cachedProperties {
		_ = s.request.Call(abi.AddProperty, uintptr(property)) // an older system lacks some
	}
	yes := ole.NewVariant(ole.VT_BOOL, 0xffff)
	offscreen := automation.Get(abi.PropertyCondition, uintptr(abi.IsOffscreen), uintptr(unsafe.Pointer(&yes)))
	defer offscreen.Release()
	s.inSight = automation.Get(abi.NotCondition, offscreen.Address())
	return s
}

func (s *session) Close() {
	s.forget()
	for _, o := range []*com.Object{s.inSight, s.everything, s.request, s.automation} {
		o.Release()
	}
}

func (s *session) isLate() bool { return time.Now().After(s.until) }

// remember keeps an element, which the caller need no longer release.
func (s *session) remember(ref string, e element) {
	s.known[ref].Release()
	s.known[ref] = e
}

func (s *session) forget() {
	for _, e := range s.known {
		e.Release()
	}
	clear(s.known)
}

// children fetches one level, with all its properties, in one call to the app. The caller releases each.
func (s *session) children(parent element, condition *com.Object) (children []element) {
	found := parent.Get(abi.FindAll, abi.Children, condition.Address(), s.request.Address())
	defer found.Release()
	for i := range found.Int(abi.ElementCount) {
		if child := found.Get(abi.ElementAt, uintptr(i)); child != nil {
			children = append(children, element{child})
		}
	}
	return children
}

// find returns the element behind e, with its properties as they are now. The caller releases it.
func (s *session) find(e platform.Element) element {
	if _, isKnown := s.known[e.Ref]; !isKnown && e.Window != 0 {
		s.walkAgain(e.Window)
	}
	return element{s.known[e.Ref].Get(abi.Refresh, s.request.Address())}
}

// ask does work on the element behind e. Work that timed out may still be carried out, so it is never reported as not done.
func ask[T any](ctx context.Context, c *Client, e platform.Element, limit time.Duration, work func(*session, element) (T, error)) (T, error) {
	answer, err := com.Do(ctx, c.apartment, uint64(e.Window), limit+grace, func(s *session) (none T, _ error) {
		s.until = time.Now().Add(limit)
		found := s.find(e)
		if found.Object == nil {
			return none, fault.New(fault.StaleSnapshot, "%s %q is no longer there", e.Role, e.Name)
		}
		defer found.Release()
		return work(s, found)
	})
	if errors.Is(err, com.ErrHung) {
		err = fault.New(fault.AppHung, "the app did not answer within %s", limit)
	}
	return answer, err
}
