package xconn

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
	"sync/atomic"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

const (
	xiName          = "XInputExtension"
	xiSelectEvents  = 46
	xiQueryVersion  = 47
	xiMasterDevices = 1
	// Raw events come in the order of the core ones, from KeyPress to ButtonRelease.
	xiRawKeyPress = 13
	xiRawKinds    = 4
)

// A RawInput is a key or a button going down or up, whichever window gets it.
type RawInput struct {
	// Kind is xproto.KeyPress, KeyRelease, ButtonPress or ButtonRelease.
	Kind, Code byte
}

// WatchInput has all input reported to see, even during another client's grab.
// Input is reported before any later reply is read, so see must make no request.
func (c *Conn) WatchInput(see func(RawInput)) (stop func(), err error) {
	missing := errors.New("it lacks version 2.2 of the XInput extension")
	if _, ok := c.Extension(xiName); !ok {
		return nil, missing
	}
	reply, err := c.request(xiName, xiQueryVersion, true, 2, 0, 2, 0).Reply()
	if err != nil || xgb.Get16(reply[8:]) == 2 && xgb.Get16(reply[10:]) < 2 {
		return nil, missing
	}
	c.sieve.see.Store(&see)
	c.selectRaw((1<<xiRawKinds - 1) << xiRawKeyPress)
	return func() {
		c.selectRaw(0)
		c.sieve.see.Store(nil)
	}, nil
}

func (c *Conn) selectRaw(mask uint32) {
	const masks, words = 1, 1
	body := binary.LittleEndian.AppendUint32(nil, uint32(c.Root))
	body = append(body, masks, 0, 0, 0, xiMasterDevices, 0, words, 0)
	c.request(xiName, xiSelectEvents, false, binary.LittleEndian.AppendUint32(body, mask)...)
}

// A sieve takes XInput's events out of what the server sends. They are longer
// than 32 bytes, and xgb would read the rest of one as the next message.
type sieve struct {
	net.Conn
	in      *bufio.Reader
	see     atomic.Pointer[func(RawInput)]
	greeted bool
	left    int // of the message that is being passed on
}

func (s *sieve) Read(p []byte) (int, error) {
	for s.left == 0 {
		if err := s.nextMessage(); err != nil {
			return 0, err
		}
	}
	n, err := s.in.Read(p[:min(len(p), s.left)])
	s.left -= n
	return n, err
}

func (s *sieve) nextMessage() error {
	const greetingSize, size, reply, genericEvent = 8, 32, 1, 35
	if !s.greeted {
		head, err := s.in.Peek(greetingSize)
		if err == nil {
			s.greeted, s.left = true, greetingSize+4*int(xgb.Get16(head[6:]))
		}
		return err
	}
	head, err := s.in.Peek(size)
	if err != nil {
		return err
	}
	switch long := size + 4*int(xgb.Get32(head[4:])); head[0] {
	case reply:
		s.left = long
	case genericEvent:
		if kind, see := xgb.Get16(head[8:])-xiRawKeyPress, s.see.Load(); kind < xiRawKinds && see != nil {
			(*see)(RawInput{Kind: xproto.KeyPress + byte(kind), Code: head[16]})
		}
		_, err = s.in.Discard(long)
	default:
		s.left = size
	}
	return err
}
