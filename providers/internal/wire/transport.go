// Package wire is the HTTP layer under every provider's client library.
//
// Each library has its own idea of an error, and drops the headers, the URL or
// the proxy on the way. A client from [NewClient] reports every failure as one
// type instead, an [Error] that is free of secrets.
package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"
)

const (
	// MaxBody bounds a response. The longest real answer is a small part of it.
	MaxBody = 4 << 20

	connectTimeout = 10 * time.Second
)

// ErrTooLarge is the cause of an Error whose response exceeded MaxBody.
var ErrTooLarge = errors.New("the response is too large")

// NewClient returns a client for JSON APIs that adds header to each request and
// keeps secret out of its errors. It follows no redirect, which could carry the
// key and the screen to a host that nobody chose.
func NewClient(header http.Header, secret string) *http.Client {
	return &http.Client{Transport: &transport{
		header: header,
		secret: secret,
		next: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout,
			IdleConnTimeout:     90 * time.Second,
			ForceAttemptHTTP2:   true,
		},
	}}
}

type transport struct {
	header http.Header
	secret string
	next   *http.Transport
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	var connected atomic.Bool
	req = req.Clone(httptrace.WithClientTrace(req.Context(), &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	maps.Copy(req.Header, t.header)

	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, t.unanswered(req, err, connected.Load())
	}
	body, err := readBounded(resp.Body)
	if err != nil {
		return nil, t.unanswered(req, err, true)
	}
	if said, refused := complaintIn(resp, body); refused {
		failure := t.failure(req, said.message)
		failure.Status, failure.Connected = resp.StatusCode, true
		failure.labels = said.labels
		failure.RetryAfter = retryAfter(resp.Header, time.Now())
		return nil, failure
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

func (t *transport) unanswered(req *http.Request, cause error, connected bool) *Error {
	failure := t.failure(req, cause.Error())
	failure.Connected, failure.cause = connected, cause
	if !connected && errors.Is(cause, context.DeadlineExceeded) {
		failure.Message = "connecting timed out"
	}
	return failure
}

func (t *transport) failure(req *http.Request, message string) *Error {
	failure := &Error{URL: redact(Display(req.URL), t.secret), Message: OneLine(message, t.secret)}
	if proxy, err := t.next.Proxy(req); err == nil && proxy != nil {
		failure.Proxy = Display(proxy)
	}
	return failure
}

func readBounded(body io.ReadCloser) ([]byte, error) {
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, MaxBody+1))
	if len(data) > MaxBody {
		return nil, ErrTooLarge
	}
	return data, err
}

// Display returns u without the parts that can hold credentials.
func Display(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// PostJSON sends body, as JSON, to u.
func PostJSON(ctx context.Context, client *http.Client, u *url.URL, body any) (*http.Response, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, u.String(), bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Accept", "application/json")
	return client.Do(req)
}
