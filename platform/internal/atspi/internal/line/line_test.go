package line

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"reflect"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"
)

type address struct {
	Owner string
	Path  dbus.ObjectPath
}

// echo returns an object that godbus serves. Each method answers with its arguments, but for Fail, Hang and Quit.
func echo(t *testing.T, order binary.ByteOrder) Object {
	ours, theirs := net.Pipe()
	go func() {
		defer theirs.Close()
		in := bufio.NewReader(theirs)
		_, _ = in.ReadString('\n')
		_, _ = io.WriteString(theirs, "OK 0123\r\n")
		_, _ = in.ReadString('\n')
		for {
			call, err := dbus.DecodeMessage(in)
			if err != nil {
				return
			}
			reply := replyTo(call.Serial(), call.Headers[dbus.FieldSignature], restore(call.Body)...)
			switch call.Headers[dbus.FieldMember].Value() {
			case "Quit":
				return
			case "Hang":
				continue
			case "Fail":
				reply.Type, reply.Headers[dbus.FieldErrorName] = dbus.TypeError, dbus.MakeVariant("test.Failed")
			}
			_ = reply.EncodeTo(theirs, order)
		}
	}()
	conn, err := Open(ours)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn.Object(":1.7", "/a/b_1")
}

// restore gives back their types to the structs that godbus has decoded as lists.
func restore(body []any) []any {
	for i, value := range body {
		for _, into := range []any{new(address), new([]address), new(struct{ X, Y, W, H int32 })} {
			if kind := reflect.TypeOf(value).String(); kind[len(kind)-2:] == "{}" && dbus.Store([]any{value}, into) == nil {
				body[i] = reflect.ValueOf(into).Elem().Interface()
				break
			}
		}
	}
	return body
}

func replyTo(serial uint32, signature dbus.Variant, body ...any) *dbus.Message {
	reply := &dbus.Message{Type: dbus.TypeMethodReply, Body: body, Headers: map[dbus.HeaderField]dbus.Variant{
		dbus.FieldReplySerial: dbus.MakeVariant(serial), dbus.FieldSender: dbus.MakeVariant(":1.7"),
	}}
	if len(body) > 0 {
		reply.Headers[dbus.FieldSignature] = signature
	}
	return reply
}

var values = []any{
	int32(-7), uint32(1 << 31), "", "naïve 文字", true, 2.5, []uint32{1, 2}, []string{"a", "bcd", ""}, map[string]string{"id": "x", "tag": "input"},
	address{":1.2", "/a"}, []address{{":1.2", "/a"}, {"", "/bc"}}, struct{ X, Y, W, H int32 }{-1, 2, 3, 4},
}

func TestValuesComeBackToTheirOwnCallers(t *testing.T) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		object := echo(t, order)
		var calls sync.WaitGroup
		for _, value := range values {
			sent := []any{value}
			if kind := reflect.TypeOf(value).Kind(); kind != reflect.Struct && kind != reflect.Slice {
				sent = append(sent, dbus.MakeVariant(value))
			}
			for _, arg := range sent {
				calls.Go(func() {
					got := reflect.New(reflect.TypeOf(value))
					err := object.CallWithContext(t.Context(), "run.test.Echo", 0, arg).Store(got.Interface())
					if err != nil || !reflect.DeepEqual(got.Elem().Interface(), value) {
						t.Errorf("%v: sent %v, got %v, %v", order, arg, got.Elem(), err)
					}
				})
			}
		}
		calls.Wait()
		var number int32
		var text string
		if err := object.CallWithContext(t.Context(), "run.test.Echo", 0, "abc", int32(5)).Store(&text, &number); err != nil || text != "abc" || number != 5 {
			t.Errorf("got %q, %d, %v", text, number, err)
		}
	}
}

func TestAFailedCallLeavesTheLineOpen(t *testing.T) {
	object := echo(t, binary.LittleEndian)
	var refusal dbus.Error
	if err := object.CallWithContext(t.Context(), "run.test.Fail", 0).Err; !errors.As(err, &refusal) || refusal.Name != "test.Failed" {
		t.Errorf("got %v", err)
	}
	// An app would hang up on each of these.
	for _, reply := range []Reply{
		object.CallWithContext(t.Context(), "run.test.Echo", 0, "a\x00b"),
		object.CallWithContext(t.Context(), "run.test.Echo", 0, "\xff"),
		object.conn.Object(":1.7", "/sheet#A1").CallWithContext(t.Context(), "run.test.Echo", 0),
	} {
		if reply.Err == nil {
			t.Error("a malformed call was sent")
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	hung := make(chan error)
	go func() { hung <- object.CallWithContext(ctx, "run.test.Hang", 0).Err }()
	if err := object.CallWithContext(t.Context(), "run.test.Echo", 0).Err; err != nil {
		t.Error(err)
	}
	cancel()
	if err := <-hung; !errors.Is(err, context.Canceled) || !object.conn.Connected() {
		t.Errorf("got %v", err)
	}
}

func TestAnAppThatQuitsFailsItsCalls(t *testing.T) {
	object := echo(t, binary.LittleEndian)
	for range 2 {
		if err := object.CallWithContext(t.Context(), "run.test.Quit", 0).Err; !errors.Is(err, dbus.ErrClosed) || object.conn.Connected() {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzReply(f *testing.F) {
	for _, value := range values {
		var message bytes.Buffer
		_ = replyTo(1, dbus.MakeVariant(dbus.SignatureOf(value)), value).EncodeTo(&message, binary.LittleEndian)
		f.Add(message.Bytes())
	}
	f.Fuzz(func(_ *testing.T, data []byte) {
		message, err := readMessage(bufio.NewReader(bytes.NewReader(data)))
		if err != nil {
			return
		}
		_, reply := parseReply(message)
		for _, value := range values {
			_ = reply.Store(reflect.New(reflect.TypeOf(value)).Interface())
		}
	})
}
