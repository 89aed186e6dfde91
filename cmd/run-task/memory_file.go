package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/spelling"
)

// An export is a file of recipes with lists of words and pages. A long one is cut into documents, since notation bounds the values of each.
const (
	maxExport    = 16 << 20
	documentSize = 128 << 10
	maxDocuments = 2 * maxExport / documentSize
)

var (
	documentStart = regexp.MustCompile(`(?m)^---[ \t]*$`)
	hasContent    = regexp.MustCompile(`(?m)^[ \t]*[^\s#%]`)
)

func formatExport(recipes []*recipe.Recipe, words []experience.Word, pages ...album.Page) string {
	var text strings.Builder
	head, start := recipe.Format(), 0
	text.WriteString(head)
	makeRoom := func(item string) (isFirst bool) {
		if size := text.Len() - start; size > len(head) && size+len(item) > documentSize {
			text.WriteString("---\n")
			start, isFirst = text.Len(), true
			text.WriteString(head)
		}
		return isFirst
	}
	for _, r := range recipes {
		item := strings.TrimPrefix(recipe.Format(r), head)
		makeRoom(item)
		text.WriteString(item)
	}
	for i, w := range words {
		item := fmt.Sprintf("  - {app: %s, phrase: %s, target: %s}\n", strconv.QuoteToGraphic(w.App), strconv.QuoteToGraphic(w.Phrase), w.Target)
		if makeRoom(item) || i == 0 {
			text.WriteString("words:\n")
		}
		text.WriteString(item)
	}
	isListed := false
	for _, page := range pages {
		if item := formatPage(page); item != "" {
			if makeRoom(item) || !isListed {
				text.WriteString("pages:\n")
			}
			text.WriteString(item)
			isListed = true
		}
	}
	return text.String()
}

// An exportReader gathers what can be stored of an export, and a warning for each thing that cannot.
type exportReader struct {
	recipes []experience.Recipe
	words   []experience.Word
	pages   []album.Page
	skipped []string

	seen map[[3]string]bool
}

func (e *exportReader) read(text string) error {
	documents := documentStart.Split(text, maxDocuments+1)
	if len(documents) > maxDocuments {
		return fault.New(fault.Usage, "it has more than %d documents", maxDocuments)
	}
	e.seen = map[[3]string]bool{}
	linesBefore, isEmpty := 0, true
	for _, document := range documents {
		if hasContent.MatchString(document) {
			isEmpty = false
			if err := e.document(strings.Repeat("\n", linesBefore) + document); err != nil { // so that mistakes have the file's lines
				return err
			}
		}
		linesBefore += strings.Count(document, "\n")
	}
	if isEmpty {
		return fault.New(fault.Usage, "it is empty")
	}
	return nil
}

func (e *exportReader) document(text string) error {
	recipes, corrupt, err := recipe.Parse(text)
	if err != nil {
		return err
	}
	for _, err := range corrupt {
		e.skipped = append(e.skipped, "skipped a recipe: "+err.Error())
	}
	for _, r := range recipes {
		stored := experience.Recipe{App: r.App, Task: r.Task, Text: recipe.Format(r)}
		if e.admits("recipe", r.App, spelling.Plain(r.Task), stored.Validate()) {
			e.recipes = append(e.recipes, stored)
		}
	}
	root, _ := notation.Parse(text) // it has been parsed once
	if words := root.Get("words"); words != nil && !words.IsNull() {
		notation.Each(e.word)(words)
	}
	if pages := root.Get("pages"); pages != nil && !pages.IsNull() {
		notation.Each(e.page)(pages)
	}
	return nil
}

func (e *exportReader) word(n *notation.Node) {
	var r notation.Reader
	var w experience.Word
	r.Map(n, "key", notation.Fields{
		"app": notation.Into(&r, &w.App, notation.AsWritten), "phrase": notation.Into(&r, &w.Phrase, notation.Filled), "target": r.Target(&w.Target),
	})
	if err := r.Flush(); err != nil {
		e.skipped = append(e.skipped, fmt.Sprintf("skipped a word: line %d: %v", n.Line, err))
	} else if e.admits("word", w.App, spelling.Key(w.Phrase), w.Validate()) {
		e.words = append(e.words, w)
	}
}

// admits also refuses a second of one name, which would quietly take the place of the first.
func (e *exportReader) admits(kind, app, name string, flaw error) bool {
	key := [3]string{kind, spelling.Key(app), name}
	if flaw == nil && e.seen[key] {
		flaw = fault.New(fault.Usage, "an earlier one has the same name and app")
	}
	if flaw != nil {
		e.skipped = append(e.skipped, fmt.Sprintf("skipped the %s %s: %v", kind, excerpt.Quote(name, 60), flaw))
		return false
	}
	e.seen[key] = true
	return true
}
