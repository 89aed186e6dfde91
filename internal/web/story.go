package web

import (
	"path/filepath"
	"strings"

	"github.com/runtask/runtask/internal/jobs"
)

// A story is the summary of a job that has ended, taken apart so that the page can show pictures where that has paths.
type story struct {
	// Outcome lacks the answer, which the result has by itself.
	Outcome  []string  `json:"outcome"`
	Hint     string    `json:"hint,omitempty"`
	Chapters []chapter `json:"chapters"`
}

// A chapter is the stages of one run.
type chapter struct {
	Heading string  `json:"heading"`
	Stages  []stage `json:"stages"`
}

type stage struct {
	Text    string `json:"text"`
	Picture string `json:"picture,omitempty"`
	Caption string `json:"caption,omitempty"`
}

func storyOf(r jobs.Result) *story {
	summary := r.Summary
	if r.Answer != "" { // it alone may have empty lines
		summary = strings.Replace(summary, "\nAnswer: "+r.Answer, "", 1)
	}
	paragraphs, shots := strings.Split(summary, "\n\n"), r.Screenshots
	s := &story{Outcome: strings.Split(paragraphs[0], "\n"), Chapters: []chapter{}}
	if r.Failure != nil {
		s.Hint = r.Failure.Hint
	}
	for _, paragraph := range paragraphs[1:] {
		lines, stages := strings.Split(paragraph, "\n"), []stage{}
		for _, line := range lines[1:] {
			if len(stages) == 0 || len(shots) == 0 || line != "   "+shots[0].Path {
				stages = append(stages, stage{Text: line})
				continue
			}
			last := &stages[len(stages)-1]
			last.Picture, last.Caption, shots = fileURL(r.ID, citedName(shots[0].Path)), shots[0].Caption, shots[1:]
		}
		s.Chapters = append(s.Chapters, chapter{strings.TrimSuffix(lines[0], ":"), stages})
	}
	return s
}

// citedName is what [jobs.Board.Cited] calls a path of a result.
func citedName(path string) string {
	return filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path)
}
