package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	maxMessageBytes = 4 << 20
	// lastAnswers is how long after the input has ended its requests may still take, as when they came from a pipe.
	lastAnswers = 3 * time.Second
)

// Serve runs a server until its input ends or ctx does.
func Serve(ctx context.Context, server *sdk.Server, in io.Reader, out io.Writer) error {
	l := &lines{
		out: out, messages: make(chan jsonrpc.Message),
		open: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1), queued: make(chan struct{}, 1),
	}
	ctx = context.WithValue(ctx, queuedKey{}, func() { signal(l.queued) })
	var closed context.Context
	closed, l.close = context.WithCancel(ctx)
	defer l.close()
	l.closed = closed.Done()
	go l.receive(in)
	if err := server.Run(ctx, l); !errors.Is(err, io.EOF) && ctx.Err() == nil {
		return err
	}
	return nil
}

// queuedKey is for a func() in a handler's context, by which it says that its call has its place.
type queuedKey struct{}

func signal(event chan struct{}) {
	select {
	case event <- struct{}{}:
	default:
	}
}

// lines is a transport and its connection, with a message on each line. The SDK's own hangs up at a line that is none.
type lines struct {
	writing  sync.Mutex
	out      io.Writer
	messages chan jsonrpc.Message
	close    func()
	closed   <-chan struct{}

	mu sync.Mutex
	// open has the requests that await an answer, and answered hears of each one.
	open     map[jsonrpc.ID]bool
	answered chan struct{}
	queued   chan struct{}
}

func (l *lines) Connect(context.Context) (sdk.Connection, error) { return l, nil }
func (l *lines) SessionID() string                               { return "" }

func (l *lines) Close() error {
	l.close()
	return nil
}

func (l *lines) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case message := <-l.messages:
		return message, nil
	case <-l.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *lines) Write(_ context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	if response, isResponse := message.(*jsonrpc.Response); isResponse {
		l.setOpen(response.ID, false) // before the host can use the id again
		signal(l.answered)
	}
	_, err = l.out.Write(append(line, '\n'))
	return err
}

// setOpen reports whether the request was open before.
func (l *lines) setOpen(id jsonrpc.ID, isOpen bool) (wasOpen bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	wasOpen = l.open[id]
	if isOpen {
		l.open[id] = true
	} else {
		delete(l.open, id)
	}
	return wasOpen
}

func (l *lines) receive(in io.Reader) {
	defer l.close()
	reader := bufio.NewReaderSize(in, maxMessageBytes)
	for isEnd := false; !isEnd; {
		line, err := reader.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			l.refuse(line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message is limited to %d MB", maxMessageBytes>>20))
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			l.deliver(bytes.Clone(line))
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		isEnd = err != nil
	}
	for deadline := time.After(lastAnswers); l.isAnyOpen(); {
		select {
		case <-l.answered:
		case <-deadline:
			return
		}
	}
}

func (l *lines) deliver(line []byte) {
	message, err := jsonrpc.DecodeMessage(line)
	switch {
	case !json.Valid(line):
		l.refuse(nil, jsonrpc.CodeParseError, "want one JSON object on each line")
		return
	case err != nil:
		l.refuse(line, jsonrpc.CodeInvalidRequest, "want one JSON-RPC 2.0 message")
		return
	}
	request, isRequest := message.(*jsonrpc.Request)
	isAwaited := isRequest && request.IsCall() && request.Method != "subscriptions/listen" // which never ends
	if isAwaited && l.setOpen(request.ID, true) {
		l.refuse(nil, jsonrpc.CodeInvalidRequest, "a request with that id is still open")
		return
	}
	select {
	case <-l.queued: // of a call that was answered before we looked
	default:
	}
	select {
	case l.messages <- message:
	case <-l.closed:
	}
	if isAwaited && request.Method == "tools/call" {
		l.awaitPlace(request.ID)
	}
}

// awaitPlace keeps calls in the order in which they were written. The SDK starts each on a goroutine of its own.
func (l *lines) awaitPlace(id jsonrpc.ID) {
	for l.isOpen(id) {
		select {
		case <-l.answered:
		case <-l.queued:
			return
		case <-l.closed:
			return
		}
	}
}

// leadingID finds the id of a request that cannot be decoded, where it stands before the parameters.
var leadingID = regexp.MustCompile(`^\{[^{]{0,200}?"id" ?: ?(-?[1-9]\d{0,17}|0|"[\w-]*")`)

func (l *lines) refuse(line []byte, code int64, why string) {
	id := []byte("null")
	if found := leadingID.FindSubmatch(line); found != nil {
		id = found[1]
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id, code, why)
}

func (l *lines) isOpen(id jsonrpc.ID) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.open[id]
}

func (l *lines) isAnyOpen() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.open) > 0
}
