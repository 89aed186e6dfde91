// Package providers carries text and a picture to a vision model, and its answer back.
//
// [Resolve] completes a [Config] from the environment, [New] connects, and
// [Client.Ask] asks. Anything else that is a [Model] can stand in for a Client.
package providers

import (
	"context"
	"encoding/json"
)

// A Model answers one request. It keeps no conversation.
type Model interface {
	Ask(ctx context.Context, req Request) (Reply, error)
}

// A Request is one question, with at most one picture.
type Request struct {
	System string
	Prompt string
	// Image is a PNG or a JPEG, or nil.
	Image []byte
	// Schema is a JSON Schema for the answer, or nil for prose. Not every
	// server enforces it, so the prompt must describe the format too.
	Schema json.RawMessage
	// MaxTokens bounds the answer, thinking included. Zero means 2,048.
	MaxTokens int
}

// A Reply is what the model said, not yet interpreted.
type Reply struct {
	Text string
	// Thinking is reasoning that the server returned apart from the text.
	Thinking  string
	ToolCalls []ToolCall
	Stop      Stop
	Usage     Usage
}

// A ToolCall is a function call that the model made in place of an answer.
type ToolCall struct {
	Name string
	// Arguments is the JSON that the model wrote, which may be malformed.
	Arguments string
}

// Stop says why the model stopped writing.
type Stop string

// The reasons to stop.
const (
	Finished Stop = "finished"
	CutOff   Stop = "cut_off" // it ran out of tokens
	Refused  Stop = "refused" // Text holds the refusal, if there is one
)

// Usage counts tokens.
type Usage struct {
	Input  int `json:"input"`
	Output int `json:"output"`
	// Estimated is set when a server gave no counts, and ours stand in.
	Estimated bool `json:"estimated,omitempty"`
}

// Plus returns the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Output + v.Output, u.Estimated || v.Estimated}
}

// Coordinates is how a model names a point of a picture. The conventions
// cannot be told apart from the numbers, so it is a setting of the model.
type Coordinates string

// The conventions.
const (
	Pixels      Coordinates = "pixels"      // of the picture as sent
	Thousandths Coordinates = "thousandths" // of its width and height
	Resized     Coordinates = "resized"     // pixels, once each side is rounded to a multiple of 28
	Fractions   Coordinates = "fractions"   // from 0 to 1; pixels if either value is above 1
)

// Traits is what a caller should know of a model before it writes a prompt.
type Traits struct {
	Provider string `json:"provider,omitempty"`
	Model    string `json:"model,omitempty"`
	// URL is where the screen is sent. It holds no credentials.
	URL         string      `json:"url,omitempty"`
	Coordinates Coordinates `json:"coordinates"`
	// Assumed is set when the model is unknown and Coordinates is a guess.
	Assumed bool `json:"coordinates_assumed,omitempty"`
	// ContextTokens is the size of the context, or 0 where it is ample.
	ContextTokens int `json:"context_tokens,omitempty"`
}

// TraitsOf returns the result of m's Traits method. A model without one is
// assumed to answer in pixels.
func TraitsOf(m Model) Traits {
	if described, ok := m.(interface{ Traits() Traits }); ok {
		return described.Traits()
	}
	return Traits{Coordinates: Pixels, Assumed: true}
}
