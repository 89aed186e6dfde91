//go:build linux

package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"flag"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/runtask/runtask/fault"
)

// TestMain seeds the properties, unless the command line does.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestMessagesComeBackHoweverTheStreamIsCut(t *testing.T) {
	argument := rapid.OneOf(rapid.Uint32().AsAny(), rapid.IntRange(-1<<31, 1<<31-1).AsAny(), rapid.String().AsAny())
	rapid.Check(t, func(r *rapid.T) {
		sent := rapid.SliceOf(rapid.SliceOf(argument)).Draw(r, "messages")
		var stream, rest []byte
		for i, arguments := range sent {
			message, _ := encode(7, uint16(i), 0, arguments)
			stream = append(stream, message...)
		}
		got := 0
		c := &Conn{handlers: map[uint32]Handler{7: func(e *Event) {
			for _, want := range sent[got] {
				if read := readLike(e, want); read != want || int(e.Opcode) != got {
					r.Fatalf("message %d, of opcode %d, has %q for %q", got, e.Opcode, read, want)
				}
			}
			got++
		}}}
		for piece := range slices.Chunk(stream, rapid.IntRange(1, 50).Draw(r, "piece")) {
			var err error
			if rest, err = c.dispatch(append(rest, piece...), nil); err != nil {
				r.Fatal(err)
			}
		}
		if got != len(sent) || len(rest) != 0 {
			r.Fatalf("got %d of %d messages, and %d bytes are left", got, len(sent), len(rest))
		}
	})
}

func readLike(e *Event, kind any) any {
	switch kind.(type) {
	case uint32:
		return e.Uint()
	case int:
		return e.Int()
	}
	return e.Text()
}

// Small words make most streams begin well, and most sizes nearly right.
func TestAnyStreamIsReadOrRefused(t *testing.T) {
	word := rapid.OneOf(rapid.Uint32Range(0, 9), rapid.Map(rapid.Uint32Range(0, 40), func(size uint32) uint32 { return size << 16 }), rapid.Uint32())
	rapid.Check(t, func(r *rapid.T) {
		var stream []byte
		for _, value := range rapid.SliceOfN(word, 0, 40).Draw(r, "words") {
			stream = binary.NativeEndian.AppendUint32(stream, value)
		}
		c := &Conn{handlers: map[uint32]Handler{}}
		for id := range uint32(10) {
			c.handlers[id] = c.onRegistry
		}
		if rest, err := c.dispatch(stream, nil); err == nil && !bytes.HasSuffix(stream, rest) || err != nil && !errors.Is(err, errMalformed) {
			r.Fatalf("%d bytes are left: %v", len(rest), err)
		}
	})
}

func TestFaultsOfTheCompositorEndTheConnection(t *testing.T) {
	message := func(sender uint32, opcode uint16, arguments ...any) []byte {
		encoded, _ := encode(sender, opcode, 0, arguments)
		return encoded
	}
	const registryID = 2
	for words, reply := range map[string][]byte{
		"closed the connection":    nil,
		`refused a request: "no"`:  message(displayID, displayError, 2, 0, "no"),
		"sent a malformed message": message(registryID, registryGlobal, 1, 4000, 0),
		"malformed":                []byte("HTTP\x00\x00\x01\x00"),
	} {
		listener, err := net.Listen("unix", filepath.Join(t.TempDir(), "s"))
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			defer listener.Close()
			if client, err := listener.Accept(); err == nil {
				_, _ = client.Write(reply)
				client.Close()
			}
		}()
		if _, err := Dial(t.Context(), listener.Addr().String()); fault.CodeOf(err) != fault.Desktop || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}
