package wire

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, tc := range []struct {
		millis, after string
		want          time.Duration
	}{
		{"", "2", 2 * time.Second},
		{"", "0.5", 500 * time.Millisecond},
		{"250", "2", 250 * time.Millisecond},
		{"soon", "2", 2 * time.Second},
		{"", now.Add(time.Minute).Format(http.TimeFormat), time.Minute},
		{"", now.Add(-time.Minute).Format(http.TimeFormat), 0},
		{"", "1e30", 365 * 24 * time.Hour},
		{"NaN", "-1", 0},
		{"", "", 0},
	} {
		if got := retryAfter(http.Header{"Retry-After-Ms": {tc.millis}, "Retry-After": {tc.after}}, now); got != tc.want {
			t.Errorf("%+v: got %s", tc, got)
		}
	}
}

func TestOneLine(t *testing.T) {
	for _, tc := range []struct{ text, secret, want string }{
		{" a\r\n\tb\x1b ", "", "a b"},
		{"bad key=sk-0123456789x", "sk-0123456789", "bad key=[key]x"},
		{"max_tokens: key x is wrong", "x", "max_tokens: key [key] is wrong"},
		{strings.Repeat("é", 395) + "sk-0123456789, and more", "sk-0123456789", strings.Repeat("é", 395) + "[key]…"},
	} {
		if got := OneLine(tc.text, tc.secret); got != tc.want {
			t.Errorf("got %q, want %q", got, tc.want)
		}
	}
}
