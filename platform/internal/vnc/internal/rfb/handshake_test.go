package rfb

import (
	"bytes"
	"errors"
	"image"
	"io"
	"strings"
	"testing"
)

// A script is a server that says its part whatever it hears.
type script struct {
	io.Reader
	heard bytes.Buffer
}

func (s *script) Write(p []byte) (int, error) { return s.heard.Write(p) }

const (
	success, failure = "\x00\x00\x00\x00", "\x00\x00\x00\x01"
	challenge        = "0123456789abcdef"
	// response is from: openssl enc -des-ecb -nopad -K cea6c64ea62e0000, which is "secret" mirrored.
	response = "\x75\x24\x40\xee\x2b\xfc\xc2\xa0\xd9\x01\x3f\xd2\x03\x71\xe2\x3b"
)

func text(s string) string { return string(encode(uint32(len(s)))) + s }

func serverInit(width, height uint16, name string) string {
	return string(encode(width, height, [16]byte{})) + text(name)
}

// handshakes go up to the server's ServerInit, and the client's ClientInit.
var handshakes = []struct{ password, server, client string }{
	{"", "RFB 003.003\n\x00\x00\x00\x01", "RFB 003.003\n"},
	{"secret", "RFB 003.003\n\x00\x00\x00\x02" + challenge + success, "RFB 003.003\n" + response},
	{"", "RFB 003.005\n\x00\x00\x00\x01", "RFB 003.003\n"},
	{"secret", "RFB 003.007\n\x01\x01", "RFB 003.007\n\x01"},
	{"secret", "RFB 003.007\n\x02\x01\x02" + challenge + success, "RFB 003.007\n\x02" + response},
	{"", "RFB 003.008\n\x02\x02\x01" + success, "RFB 003.008\n\x01"},
	{"secret", "RFB 003.889\n\x02\x1e\x02" + challenge + success, "RFB 003.008\n\x02" + response},
	{"", "RFB 005.000\n\x01\x01" + success, "RFB 003.008\n\x01"},
}

func TestHandshake(t *testing.T) {
	for _, h := range handshakes {
		s := &script{Reader: strings.NewReader(h.server + serverInit(640, 480, "a\xffb"))}
		desktop, err := Handshake(s, h.password)
		if err != nil || desktop != (Desktop{"a\uFFFDb", image.Pt(640, 480)}) {
			t.Errorf("%q: got %v, %v", h.server, desktop, err)
		}
		if want := h.client + "\x01" + string(setPixelFormat()) + string(setEncodings()); s.heard.String() != want {
			t.Errorf("%q:\nsent %q\nwant %q", h.server, s.heard.String(), want)
		}
	}
}

func TestHandshakeFails(t *testing.T) {
	const open = "RFB 003.007\n\x01\x01"
	for server, want := range map[string]error{
		"HTTP/1.1 400 Bad Request":         NotRFB("HTTP/1.1 400"),
		"no\n":                             NotRFB("no\n"),
		"RFB 000.000\n":                    NotRFB("RFB 000.000\n"),
		"RFB 003.008\n\x00" + text("busy"): Refusal("busy"),
		"RFB 003.008\n\x01\x01" + failure + text("not you"):             Refusal("not you"),
		"RFB 003.003\n\x00\x00\x00\x02" + challenge + failure:           ErrWrongPassword,
		"RFB 003.008\n\x01\x02" + challenge + failure + text("too bad"): ErrWrongPassword,
		"RFB 003.008\n\x00\xff\xff\xff\xff":                             ErrProtocol,
		open + serverInit(0, 480, ""):                                   ErrProtocol,
		open + serverInit(65535, 65535, ""):                             ErrProtocol,
		open + serverInit(1, 1, strings.Repeat("a", maxText+1)):         ErrProtocol,
	} {
		if _, err := Handshake(&script{Reader: strings.NewReader(server)}, "secret"); !errors.Is(err, want) {
			t.Errorf("%.60q: got %v, want %v", server, err, want)
		}
	}
}
