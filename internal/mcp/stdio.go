package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/runtask/runtask/internal/excerpt"
)

const (
	maxMessageBytes = 4 << 20
	// lastAnswers is how long after the input has ended its requests may still take, as when they came from a pipe.
	lastAnswers = 3 * time.Second
)

// Serve runs a server until its input ends or ctx does.
func Serve(ctx context.Context, server *sdk.Server, in io.Reader, out io.Writer) error {
	l := &lines{out: out, messages: make(chan jsonrpc.Message), open: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}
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

// lines is a transport and its connection, with a message on each line. The SDK's own hangs up at a line that is none.
type lines struct {
	out      io.Writer
	messages chan jsonrpc.Message
	close    func()
	closed   <-chan struct{}

	mu sync.Mutex
	// open has the requests that await an answer, and answered hears of each one.
	open     map[jsonrpc.ID]bool
	answered chan struct{}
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
	l.mu.Lock()
	defer l.mu.Unlock()
	if response, isResponse := message.(*jsonrpc.Response); isResponse {
		delete(l.open, response.ID)
		select {
		case l.answered <- struct{}{}:
		default:
		}
	}
	_, err = l.out.Write(append(line, '\n'))
	return err
}

func (l *lines) receive(in io.Reader) {
	defer l.close()
	reader := bufio.NewReaderSize(in, maxMessageBytes)
	for isEnd := false; !isEnd; {
		line, err := reader.ReadSlice('\n')
		isTooLong := errors.Is(err, bufio.ErrBufferFull)
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = reader.ReadSlice('\n')
		}
		if isEnd = err != nil; isTooLong {
			l.refuse(fmt.Errorf("a message is limited to %d MB", maxMessageBytes>>20))
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) > 0 {
			l.deliver(bytes.Clone(line))
		}
	}
	for deadline := time.After(lastAnswers); l.awaitsAnswers(); {
		select {
		case <-l.answered:
		case <-deadline:
			return
		}
	}
}

func (l *lines) deliver(line []byte) {
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		l.refuse(err)
		return
	}
	if request, isRequest := message.(*jsonrpc.Request); isRequest && request.IsCall() && request.Method != "subscriptions/listen" { // which never ends
		l.mu.Lock()
		l.open[request.ID] = true
		l.mu.Unlock()
	}
	select {
	case l.messages <- message:
	case <-l.closed:
	}
}

func (l *lines) refuse(mistake error) {
	refusal, _ := json.Marshal(jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: excerpt.Cut(mistake.Error(), 200)})
	l.mu.Lock()
	defer l.mu.Unlock()
	fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":null,"error":%s}`+"\n", refusal)
}

func (l *lines) awaitsAnswers() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.open) > 0
}
