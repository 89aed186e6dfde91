package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"time"
)

type complaint struct{ message, labels string }

// errorBody covers the shapes in use. Each field may be a string, a number or
// an object, depending on the server.
type errorBody struct {
	Error, Message, Detail, Code, Type, Param json.RawMessage
}

// complaintIn reports whether a response is anything but a JSON answer, and what it says.
func complaintIn(resp *http.Response, body []byte) (complaint, bool) {
	if target, err := resp.Location(); err == nil && resp.StatusCode/100 == 3 {
		return complaint{message: "redirected to " + Display(target)}, true
	}
	var outer errorBody
	if json.NewDecoder(bytes.NewReader(body)).Decode(&outer) != nil {
		if bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) {
			return complaint{message: "a web page"}, true
		}
		return complaint{message: cmp.Or(string(body), "an empty response")}, true
	}
	if resp.StatusCode/100 == 2 && text(outer.Error) == "" {
		return complaint{}, false
	}
	var inner errorBody
	if json.Unmarshal(outer.Error, &inner) != nil {
		inner = outer
	}
	return complaint{
		message: cmp.Or(text(inner.Message), text(outer.Error), text(outer.Detail), string(body)),
		labels:  text(inner.Code) + " " + text(inner.Type) + " " + text(inner.Param),
	}, true
}

// text returns a JSON string unquoted, null as "", and anything else as written.
func text(value json.RawMessage) string {
	var s string
	if json.Unmarshal(value, &s) != nil {
		return string(value)
	}
	return s
}

func retryAfter(header http.Header, now time.Time) time.Duration {
	if wait, ok := duration(header.Get("Retry-After-Ms"), time.Millisecond); ok {
		return wait
	}
	if wait, ok := duration(header.Get("Retry-After"), time.Second); ok {
		return wait
	}
	if then, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(then.Sub(now), 0)
	}
	return 0
}

func duration(number string, unit time.Duration) (time.Duration, bool) {
	const longest = 365 * 24 * time.Hour // keeps absurd values from overflowing
	n, err := strconv.ParseFloat(number, 64)
	if err == nil && n >= 0 {
		return time.Duration(min(n*float64(unit), float64(longest))), true
	}
	return 0, false
}
