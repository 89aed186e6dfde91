package line

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"reflect"

	"github.com/godbus/dbus/v5"
)

// maxMessage is the protocol's own limit.
const maxMessage = 1 << 27

// A Reply is what has come of a call.
type Reply struct {
	Err error

	message []byte
	// signature is empty if the body is left to godbus.
	signature string
	bodyAt    int
}

func readMessage(in *bufio.Reader) ([]byte, error) {
	fixed, err := in.Peek(fixedSize)
	if err != nil {
		return nil, err
	}
	var order binary.ByteOrder = binary.LittleEndian
	if fixed[0] == 'B' {
		order = binary.BigEndian
	}
	size := fixedSize + (int64(order.Uint32(fixed[fieldsSizeAt:]))+7)&^7 + int64(order.Uint32(fixed[bodySizeAt:]))
	if size > maxMessage {
		return nil, errors.New("a D-Bus message is too large")
	}
	message := make([]byte, size)
	_, err = io.ReadFull(in, message)
	return message, err
}

// parseReply returns the serial of the call that a message answers, or 0.
func parseReply(message []byte) (serial uint32, reply Reply) {
	switch kind := dbus.Type(message[1]); {
	case kind != dbus.TypeMethodReply && kind != dbus.TypeError:
		return 0, reply
	case kind == dbus.TypeError || message[0] != 'l':
		return parseAny(message)
	}
	c := cursor{data: message, at: fieldsSizeAt}
	for end := fixedSize + int(c.number()); c.at < end && !c.isLost; {
		field := dbus.HeaderField(c.take(8, 1)[0])
		switch kind := c.signature(); {
		case field == dbus.FieldReplySerial && kind == "u":
			serial = c.number()
		case field == dbus.FieldSignature && kind == "g":
			reply.signature = c.signature()
		case kind == "s":
			c.take(1, int(c.number())+1)
		default:
			c.isLost = true
		}
	}
	if c.take(8, 0); c.isLost {
		return parseAny(message)
	}
	reply.message, reply.bodyAt = message, c.at
	return serial, reply
}

func parseAny(message []byte) (serial uint32, reply Reply) {
	parsed, err := dbus.DecodeMessage(bytes.NewReader(message))
	if err != nil {
		return 0, reply
	}
	serial, _ = parsed.Headers[dbus.FieldReplySerial].Value().(uint32)
	if name, _ := parsed.Headers[dbus.FieldErrorName].Value().(string); parsed.Type == dbus.TypeError {
		return serial, Reply{Err: dbus.Error{Name: name, Body: parsed.Body}}
	}
	return serial, Reply{message: message}
}

// Store puts the reply's values where results point, by the rules of [dbus.Store].
func (r Reply) Store(results ...any) error {
	if r.Err != nil {
		return r.Err
	}
	if len(results) == 1 {
		c, into := cursor{data: r.message, at: r.bodyAt}, reflect.ValueOf(results[0]).Elem()
		if c.decode(r.signature, into); !c.isLost {
			return nil
		}
		into.SetZero()
	}
	parsed, err := dbus.DecodeMessage(bytes.NewReader(r.message))
	if err != nil {
		return err
	}
	return dbus.Store(parsed.Body, results...)
}

// A cursor reads a little-endian message. It is lost once it meets anything that it does not expect, and then gives zeros.
type cursor struct {
	data   []byte
	at     int
	isLost bool
}

var zeros [4]byte

func (c *cursor) take(alignment, size int) []byte {
	start := c.at + -c.at&(alignment-1)
	if c.isLost = c.isLost || size < 0 || size > len(c.data)-start; c.isLost {
		return zeros[:]
	}
	c.at = start + size
	return c.data[start:c.at]
}

func (c *cursor) number() uint32 { return binary.LittleEndian.Uint32(c.take(4, 4)) }

func (c *cursor) signature() string { return c.terminated(int(c.take(1, 1)[0])) }

func (c *cursor) text() string { return c.terminated(int(c.number())) }

func (c *cursor) terminated(size int) string {
	text := string(c.take(1, size))
	c.take(1, 1)
	c.isLost = c.isLost || !isText(text)
	return text
}

// decode knows the few shapes that a walk asks for all the time. It goes no deeper than into's type.
func (c *cursor) decode(signature string, into reflect.Value) {
	if signature == "v" {
		signature = c.signature()
	}
	switch kind := into.Kind(); {
	case signature == "u" && kind == reflect.Uint32:
		into.SetUint(uint64(c.number()))
	case signature == "i" && kind == reflect.Int32:
		into.SetInt(int64(int32(c.number())))
	case (signature == "s" || signature == "o") && kind == reflect.String:
		into.SetString(c.text())
	case signature == "a{ss}" && into.Type() == reflect.TypeFor[map[string]string]():
		pairs := map[string]string{}
		c.each(8, func() {
			key := c.text()
			pairs[key] = c.text()
		})
		into.Set(reflect.ValueOf(pairs))
	case (signature == "au" || signature == "as" || signature == "a(so)") && kind == reflect.Slice:
		alignment := 4
		if signature == "a(so)" {
			alignment = 8
		}
		into.SetZero()
		c.each(alignment, func() {
			into.Grow(1)
			into.SetLen(into.Len() + 1)
			c.decode(signature[1:], into.Index(into.Len()-1))
		})
	case (signature == "(so)" || signature == "(iiii)") && kind == reflect.Struct && into.NumField() == len(signature)-2:
		c.take(8, 0)
		for i := range into.NumField() {
			c.decode(signature[i+1:i+2], into.Field(i))
		}
	default:
		c.isLost = true
	}
}

// each reads the items of an array.
func (c *cursor) each(alignment int, read func()) {
	size := int(c.number())
	c.take(alignment, 0)
	for end := c.at + size; c.at < end && !c.isLost; read() {
		c.take(alignment, 0)
	}
}
