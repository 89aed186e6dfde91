package providers

import (
	"bytes"
	"image"
	_ "image/jpeg" // for the size of a picture
	_ "image/png"
	"unicode/utf8"
)

// completeUsage returns the reply's usage, with estimates for the counts that
// the server left out, so that a limit on tokens binds on every server.
func completeUsage(req Request, reply Reply) Usage {
	usage := reply.Usage
	if usage.Input <= 0 {
		usage.Input, usage.Estimated = req.estimateTokens(), true
	}
	if written := reply.estimateTokens(); usage.Output <= 0 && written > 0 {
		usage.Output, usage.Estimated = written, true
	}
	return usage
}

func (r Request) estimateTokens() int {
	return textTokens(r.System) + textTokens(r.Prompt) + pictureTokens(r.Image)
}

func (r Reply) estimateTokens() int {
	tokens := textTokens(r.Text) + textTokens(r.Thinking)
	for _, call := range r.ToolCalls {
		tokens += textTokens(call.Name + call.Arguments)
	}
	return tokens
}

// textTokens counts a token for every four ASCII characters, and for each other one.
func textTokens(text string) int {
	quarters := 0
	for _, r := range text {
		if r < utf8.RuneSelf {
			quarters++
		} else {
			quarters += 4
		}
	}
	return ceilDiv(quarters, 4)
}

// pictureTokens counts as Claude and Qwen2.5-VL do. GPT and Qwen3 come out a little lower.
func pictureTokens(picture []byte) int {
	const patch = 28
	size, _, err := image.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return 0
	}
	return ceilDiv(size.Width, patch) * ceilDiv(size.Height, patch)
}

func ceilDiv(n, d int) int { return (n + d - 1) / d }
