// Package rfb is the client's side of the Remote Framebuffer protocol, RFC 6143.
//
// After [Handshake], a [Decoder] reads the server's messages, and [Request], [Key] and
// [Pointer] make the client's. It knows nothing of sockets, so deadlines are the caller's.
package rfb

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// Limits of what a server may send.
const (
	maxPixels  = 40_000_000 // of the screen, or of the pointer's shape
	maxText    = 4 << 10    // bytes of a desktop's name, or of a reason for refusing
	maxCutText = 16 << 20
)

// The minor numbers of the protocol's versions.
const (
	v33 = 3
	v37 = 7
	v38 = 8
)

// A NotRFB is the error for a server that greets in another protocol. It holds the greeting.
type NotRFB string

func (e NotRFB) Error() string { return fmt.Sprintf("it greets with %q", string(e)) }

// ErrProtocol is wrapped by the error for a message that breaks the protocol, or one of our limits.
var ErrProtocol = errors.New("a bad message")

func malformed(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrProtocol, fmt.Sprintf(format, args...))
}

// A Desktop is what a server says of itself at the start.
type Desktop struct {
	Name string
	Size image.Point
}

// Handshake begins a session that other viewers may share, in the format that a [Decoder] reads.
func Handshake(conn io.ReadWriter, password string) (Desktop, error) {
	version, err := agreeOnVersion(conn)
	if err != nil {
		return Desktop{}, err
	}
	if err := authenticate(conn, version, password); err != nil {
		return Desktop{}, err
	}
	const shared = 1
	if _, err := conn.Write([]byte{shared}); err != nil {
		return Desktop{}, err
	}
	desktop, err := readDesktop(conn)
	if err != nil {
		return Desktop{}, err
	}
	_, err = conn.Write(append(setPixelFormat(), setEncodings()...))
	return desktop, err
}

var greetingForm = regexp.MustCompile(`^RFB (\d{3})\.(\d{3})\n$`)

func agreeOnVersion(conn io.ReadWriter) (version int, err error) {
	greeting := make([]byte, len("RFB 003.008\n"))
	n, err := io.ReadFull(conn, greeting)
	if n == 0 {
		return 0, err
	}
	numbers := greetingForm.FindStringSubmatch(string(greeting))
	if numbers == nil {
		return 0, NotRFB(greeting[:n])
	}
	major, _ := strconv.Atoi(numbers[1])
	minor, _ := strconv.Atoi(numbers[2])
	switch {
	case major < 3:
		return 0, NotRFB(greeting)
	case major > 3 || minor >= v38:
		version = v38
	case minor == v37:
		version = v37
	default:
		version = v33
	}
	_, err = fmt.Fprintf(conn, "RFB 003.%03d\n", version)
	return version, err
}

func readDesktop(r io.Reader) (Desktop, error) {
	var head struct {
		Width, Height uint16
		_             [16]byte // its own pixel format
	}
	if err := read(r, &head); err != nil {
		return Desktop{}, err
	}
	size := image.Pt(int(head.Width), int(head.Height))
	if err := checkScreen(size, maxPixels); err != nil {
		return Desktop{}, err
	}
	name, err := readText(r)
	return Desktop{name, size}, err
}

func checkScreen(size image.Point, most int64) error {
	if pixels := pixelsIn(size); pixels == 0 || pixels > most {
		return malformed("a screen of %dx%d, which is empty or has over %d pixels", size.X, size.Y, most)
	}
	return nil
}

// pixelsIn does not overflow where an int has 32 bits.
func pixelsIn(size image.Point) int64 { return int64(size.X) * int64(size.Y) }

func readText(r io.Reader) (string, error) {
	var length uint32
	if err := read(r, &length); err != nil {
		return "", err
	}
	if length > maxText {
		return "", malformed("a text of %d bytes, over the limit of %d", length, maxText)
	}
	text := make([]byte, length)
	_, err := io.ReadFull(r, text)
	return strings.ToValidUTF8(string(text), "\uFFFD"), err
}

func read(r io.Reader, into any) error { return binary.Read(r, binary.BigEndian, into) }
