// Package reply reads what a model said into our own vocabulary: [ReadPlan]
// for what to do next, [ReadPlace] for where something is, [ReadVerdict]
// for whether something is so, and [ReadNames] for what marks are called.
//
// Native tool calls come first, then the content without its reasoning, and
// the thinking field only if there is nothing else. Punctuation is repaired,
// values never are, and whatever could mean two things is an error. Apart from
// [ErrCutOff] and [ErrRefused], an error is one line for the model to read when
// it is asked again.
//
// A reply may be 256 KB long, nest 32 deep and hold 50 actions.
package reply

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/runtask/runtask/providers"
)

const (
	maxBytes = 256 << 10
	maxDepth = 32
	maxSteps = 50
)

var (
	// ErrCutOff means that the reply stops short. No part of it may be used.
	ErrCutOff = errors.New("the reply was cut off before its end")
	// ErrRefused means that the model declined to answer.
	ErrRefused = errors.New("the model refused to answer")

	errTooLong = fmt.Errorf("the reply is longer than %d kilobytes", maxBytes>>10)
	errTooDeep = fmt.Errorf("the reply is nested more than %d levels deep", maxDepth)
	errTooMany = fmt.Errorf("the reply lists more than %d actions or places", maxSteps)
)

// A Point is in the model's own convention, unscaled and unchecked.
type Point struct{ X, Y float64 }

// A Place is every way in which the model named one spot. The zero Place is none.
type Place struct {
	Mark  *int
	Name  string
	Point *Point // of a box, its centre
}

// A Step is one action as the model wrote it.
type Step struct {
	// Verb is one of ours, or else the model's own word in lower case.
	Verb   string
	At, To Place
	// Via is the points between the ends of a drag.
	Via []Point
	// Text is nil if absent: empty text clears a field.
	Text *string
	// Keys is a chord joined by "+". The plus key is itself, as in "ctrl++". A click's may be anything.
	Keys, Direction string
	// Amount is notches to scroll or seconds to wait, and 0 if unspecified.
	Amount          int
	As, App, Window string
	// Path and Overwrite are read for save_as alone: a drag's path is its points.
	Path      string
	Overwrite bool
	// Guard is a sentence, or a check in JSON or YAML.
	Guard string
}

// A Plan is a batch of at least one step.
type Plan struct {
	Note  string
	Steps []Step
	// Via tells the trace how the plan was read, if not as plain JSON content.
	Via string
}

const (
	viaToolCall = "tool call"
	viaCall     = "call syntax"
	viaRepair   = "repaired JSON"
	viaThinking = "thinking field"
)

// A message is the part of a reply that counts.
type message struct {
	candidates []candidate
	body       string // the text after any leading reasoning
	lead       string // what body says before its first candidate
}

// A candidate is a batch of values that may turn out to be the answer.
type candidate struct {
	values list
	via    string
}

func open(r providers.Reply) (message, error) {
	switch {
	case r.Stop == providers.CutOff:
		return message{}, ErrCutOff
	case r.Stop == providers.Refused:
		return message{}, ErrRefused
	case len(r.ToolCalls) > 0:
		return openToolCalls(r.ToolCalls)
	case strings.TrimSpace(r.Text) != "":
		return openText(r.Text)
	case strings.TrimSpace(r.Thinking) != "":
		return openThinking(r.Thinking)
	}
	return message{}, errors.New("the reply is empty")
}

func openToolCalls(calls []providers.ToolCall) (message, error) {
	batch, size := candidate{via: viaToolCall}, 0
	for _, call := range calls {
		if size += len(call.Name) + len(call.Arguments); size > maxBytes {
			return message{}, errTooLong
		}
		batch.values = append(batch.values, object{
			"name":      scalar{text: call.Name},
			"arguments": scalar{text: call.Arguments},
		})
	}
	return message{candidates: []candidate{batch}}, nil
}

func openText(text string) (message, error) {
	w, err := walk(text)
	if err != nil {
		return message{}, err
	}
	return message{w.found, text[w.bodyStart:], text[w.bodyStart:w.leadEnd]}, nil
}

// openThinking takes an answer only if the thinking ends in it: one that is
// followed by more thought may have been dropped.
func openThinking(text string) (message, error) {
	w, err := walk(text)
	if err != nil {
		return message{}, err
	}
	if len(w.found) == 0 || strings.Trim(plain(text[w.lastEnd:]), ".") != "" {
		return message{}, errors.New("the reply holds reasoning but no answer after it")
	}
	for i := range w.found {
		w.found[i].via = viaThinking
	}
	return message{candidates: w.found}, nil
}

var refusal = regexp.MustCompile(`(?i)\bI(?: can ?not| can['’]t| won['’]t| will not|(?: am|['’]m) (?:unable|not able) to)` +
	` (?:help|assist|comply|fulfill?|provide|do (?:that|this))\b|\bI (?:must|have to) (?:decline|refuse)\b|\bI refuse\b`)

// lacks is the error for a message with no answer of the wanted kind.
func (m message) lacks(wanted string) error {
	if refusal.MatchString(m.body) {
		return ErrRefused
	}
	return errors.New("the reply holds no " + wanted)
}

var markup = regexp.MustCompile("</?[\\w|]+>|```\\w*")

// plain strips tags, code fences and the space around them.
func plain(text string) string {
	return strings.TrimSpace(markup.ReplaceAllString(text, " "))
}
