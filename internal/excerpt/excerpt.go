// Package excerpt shortens text that comes from screens, models and programs, and makes it safe to show.
package excerpt

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"
)

// Head returns the first characters of text, and none for a count below 1.
func Head(text string, count int) string {
	for offset := range text {
		if count--; count < 0 {
			return text[:offset]
		}
	}
	return text
}

// Cut returns text with at most limit characters, and an ellipsis where it was longer.
func Cut(text string, limit int) string {
	if head := Head(text, limit); len(head) < len(text) {
		return head + "…"
	}
	return text
}

// Quote cuts text and quotes it, so that it is one line and can only be read as data.
func Quote(text string, limit int) string { return strconv.QuoteToGraphic(Cut(text, limit)) }

// Line returns text as one line with single spaces, and nothing that a terminal would obey.
func Line(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// LastLines returns the end of a program's output, or nothing if the file cannot be read.
func LastLines(path string) []string {
	const maxBytes, maxLines, maxWidth = 4096, 5, 200
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	_, _ = file.Seek(-maxBytes, io.SeekEnd) // a shorter file is read from its start
	end, _ := io.ReadAll(io.LimitReader(file, maxBytes))
	var lines []string
	for line := range strings.Lines(string(end)) {
		if line = Line(line); line != "" {
			lines = append(lines, Cut(line, maxWidth))
		}
	}
	return lines[max(0, len(lines)-maxLines):]
}
