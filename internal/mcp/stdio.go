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

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxMessageBytes = 4 << 20

// Serve runs a server until its input ends or ctx does.
func Serve(ctx context.Context, server *sdk.Server, in io.Reader, out io.Writer) error {
	messages, sieved := io.Pipe()
	shared := &sharedWriter{Writer: out}
	go func() { sieved.CloseWithError(sieve(in, sieved, shared)) }()
	err := server.Run(ctx, &sdk.IOTransport{Reader: messages, Writer: shared})
	if errors.Is(err, io.EOF) || ctx.Err() != nil {
		return nil
	}
	return err
}

// sieve answers the lines that are no messages, at which the SDK would hang up.
func sieve(in io.Reader, messages, out io.Writer) error {
	lines := bufio.NewReaderSize(in, maxMessageBytes)
	for {
		line, err := lines.ReadSlice('\n')
		var mistake error
		for errors.Is(err, bufio.ErrBufferFull) {
			mistake = fmt.Errorf("a message is limited to %d MB", maxMessageBytes>>20)
			_, err = lines.ReadSlice('\n')
		}
		if line = bytes.TrimSpace(line); mistake == nil && len(line) > 0 {
			if _, mistake = jsonrpc.DecodeMessage(line); mistake == nil && !json.Valid(line) {
				mistake = errors.New("want one message on each line")
			}
			if mistake == nil {
				_, _ = fmt.Fprintf(messages, "%s\n", line) // the server has ended, and the process is about to
			}
		}
		if mistake != nil {
			refusal, _ := json.Marshal(jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: mistake.Error()})
			_, _ = fmt.Fprintf(out, `{"jsonrpc":"2.0","id":null,"error":%s}`+"\n", refusal) // the server meets the same error
		}
		if err != nil {
			return err
		}
	}
}

// A sharedWriter keeps each write whole.
type sharedWriter struct {
	sync.Mutex
	io.Writer
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.Lock()
	defer w.Unlock()
	return w.Writer.Write(p)
}

func (w *sharedWriter) Close() error { return nil }
