package wire

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

// An Error is a request that got no response, or one that is not an answer.
type Error struct {
	URL   string
	Proxy string // empty for a direct connection
	// Connected is set if the request got as far as a server.
	Connected bool
	// Status is 0 if no whole response came. It can be 200: some servers report
	// errors so, and a wrong URL may well serve a web page.
	Status int
	// Message is the server's complaint or the network's, as one short line.
	Message string
	// RetryAfter is the wait that the server asked for, or 0.
	RetryAfter time.Duration

	labels string // the error's code, type and parameter
	cause  error
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// Mentions reports whether the complaint holds any of the lower-case phrases.
// Compatible servers share no error codes, so their words are all there is.
func (e *Error) Mentions(phrases ...string) bool {
	said := strings.ToLower(e.labels + " " + e.Message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(said, phrase) })
}

// OneLine makes a server's text fit to print: short, without control
// characters, and without the secret, which some servers echo.
func OneLine(text, secret string) string {
	const limit = 400
	words := strings.FieldsFunc(redact(text, secret), func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > limit {
		return string(line[:limit]) + "…"
	}
	return string(line)
}

func redact(text, secret string) string {
	const mask, shortestRealKey = "[key]", 8
	switch {
	case secret == "":
		return text
	case len(secret) >= shortestRealKey:
		return strings.ReplaceAll(text, secret, mask)
	}
	// A stand-in such as "x" must not eat letters out of other words.
	word := regexp.QuoteMeta(strings.ToValidUTF8(secret, ""))
	return regexp.MustCompile(`(^|\W)`+word+`(\W|$)`).ReplaceAllString(text, "${1}"+mask+"${2}")
}
