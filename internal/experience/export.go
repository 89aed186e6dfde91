package experience

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/spelling"
)

// An export is a file of recipes with lists of words and pages. A long one is cut into documents, since notation bounds the values of each.
const (
	MaxExportBytes = 16 << 20
	documentSize   = 128 << 10
	maxDocuments   = 2 * MaxExportBytes / documentSize
)

var (
	documentStart = regexp.MustCompile(`(?m)^---[ \t]*$`)
	hasContent    = regexp.MustCompile(`(?m)^[ \t]*[^\s#%]`)
)

// FormatExport leaves out the pictures that are corrupt.
func FormatExport(recipes []*recipe.Recipe, words []Word, pages []album.Page) string {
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

// An Export is what can be stored of one, and a warning for each thing that cannot.
type Export struct {
	Recipes []Recipe
	Words   []Word
	Pages   []album.Page
	Skipped []string

	seen map[[3]string]bool
}

// ReadExport reads what [FormatExport] writes, or a goal's recipe file.
func ReadExport(text string) (*Export, error) {
	documents := documentStart.Split(text, maxDocuments+1)
	if len(documents) > maxDocuments {
		return nil, fault.New(fault.Usage, "it has more than %d documents", maxDocuments)
	}
	e := &Export{seen: map[[3]string]bool{}}
	linesBefore, isEmpty := 0, true
	for _, document := range documents {
		if hasContent.MatchString(document) {
			isEmpty = false
			if err := e.document(strings.Repeat("\n", linesBefore) + document); err != nil { // so that mistakes have the file's lines
				return nil, err
			}
		}
		linesBefore += strings.Count(document, "\n")
	}
	if isEmpty {
		return nil, fault.New(fault.Usage, "it is empty")
	}
	return e, nil
}

func (e *Export) document(text string) error {
	recipes, corrupt, err := recipe.Parse(text)
	if err != nil {
		return err
	}
	for _, err := range corrupt {
		e.Skipped = append(e.Skipped, "skipped a recipe: "+err.Error())
	}
	for _, r := range recipes {
		stored := Recipe{App: r.App, Task: r.Task, Text: recipe.Format(r)}
		if e.admits("recipe", r.App, spelling.Plain(r.Task), stored.validate()) {
			e.Recipes = append(e.Recipes, stored)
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

func (e *Export) word(n *notation.Node) {
	var r notation.Reader
	var w Word
	r.Map(n, "key", notation.Fields{
		"app": notation.Into(&r, &w.App, notation.AsWritten), "phrase": notation.Into(&r, &w.Phrase, notation.Filled), "target": r.Target(&w.Target),
	})
	if err := r.Flush(); err != nil {
		e.Skipped = append(e.Skipped, fmt.Sprintf("skipped a word: line %d: %v", n.Line, err))
	} else if e.admits("word", w.App, spelling.Key(w.Phrase), w.validate()) {
		e.Words = append(e.Words, w)
	}
}

// admits also refuses a second of one name, which would quietly take the place of the first.
func (e *Export) admits(kind, app, name string, flaw error) bool {
	key := [3]string{kind, spelling.Key(app), name}
	if flaw == nil && e.seen[key] {
		flaw = fault.New(fault.Usage, "an earlier one has the same name and app")
	}
	if flaw != nil {
		e.Skipped = append(e.Skipped, fmt.Sprintf("skipped the %s %s: %v", kind, excerpt.Quote(name, 60), flaw))
		return false
	}
	e.seen[key] = true
	return true
}
