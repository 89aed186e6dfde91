package line

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/godbus/dbus/v5"
)

// Where the fixed part of a header has its numbers, and its size.
const (
	bodySizeAt   = 4
	serialAt     = 8
	fieldsSizeAt = 12
	fixedSize    = 16
)

// encodeCall leaves the serial to be filled in. What is rare, or malformed, is left to godbus.
func (o Object) encodeCall(method string, flags dbus.Flags, args []any) ([]byte, error) {
	dot := strings.LastIndexByte(method, '.')
	iface, member := method[:max(0, dot)], method[dot+1:]
	signature, body, isPlain := encodePlain(args)
	if !isPlain || !isPath(o.path) {
		return o.encodeAny(iface, member, flags, args)
	}
	m := append(make(builder, 0, 192+len(body)), 'l', byte(dbus.TypeMethodCall), byte(flags), 1).number(uint32(len(body))).number(0).number(0)
	m = m.field(dbus.FieldPath, 'o').text(string(o.path)).field(dbus.FieldDestination, 's').text(o.owner)
	m = m.field(dbus.FieldInterface, 's').text(iface).field(dbus.FieldMember, 's').text(member)
	if len(signature) > 0 {
		m = append(append(append(m.field(dbus.FieldSignature, 'g'), byte(len(signature))), signature...), 0)
	}
	binary.LittleEndian.PutUint32(m[fieldsSizeAt:], uint32(len(m)-fixedSize))
	return append(m.pad(8), body...), nil
}

// isPath is [dbus.ObjectPath.IsValid] for all but the root, without its allocations.
func isPath(path dbus.ObjectPath) bool {
	isOdd := func(r rune) bool {
		return r != '/' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}
	p := string(path)
	return strings.HasPrefix(p, "/") && !strings.HasSuffix(p, "/") && !strings.Contains(p, "//") && !strings.ContainsFunc(p, isOdd)
}

func encodePlain(args []any) (signature []byte, body builder, isPlain bool) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case int32:
			signature, body = append(signature, 'i'), body.number(uint32(arg))
		case uint32:
			signature, body = append(signature, 'u'), body.number(arg)
		case string:
			if !isText(arg) {
				return nil, nil, false
			}
			signature, body = append(signature, 's'), slices.Grow(body, 32+len(arg)).text(arg)
		default:
			return nil, nil, false
		}
	}
	return signature, body, true
}

func isText(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

func (o Object) encodeAny(iface, member string, flags dbus.Flags, args []any) ([]byte, error) {
	call := dbus.Message{Type: dbus.TypeMethodCall, Flags: flags, Body: args, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldPath: dbus.MakeVariant(o.path), dbus.FieldDestination: dbus.MakeVariant(o.owner),
		dbus.FieldInterface: dbus.MakeVariant(iface), dbus.FieldMember: dbus.MakeVariant(member),
	}}
	if len(args) > 0 {
		call.Headers[dbus.FieldSignature] = dbus.MakeVariant(dbus.SignatureOf(args...))
	}
	var message bytes.Buffer
	err := call.EncodeTo(&message, binary.LittleEndian)
	return message.Bytes(), err
}

// A builder appends values, each at its alignment.
type builder []byte

func (b builder) pad(to int) builder { return append(b, make([]byte, -len(b)&(to-1))...) }

func (b builder) number(n uint32) builder { return binary.LittleEndian.AppendUint32(b.pad(4), n) }

func (b builder) text(s string) builder { return append(append(b.number(uint32(len(s))), s...), 0) }

func (b builder) field(f dbus.HeaderField, kind byte) builder {
	return append(b.pad(8), byte(f), 1, kind, 0)
}
