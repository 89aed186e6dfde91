package report

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/runtask/runtask/internal/excerpt"
)

const indexName = "index.html"

// WriteIndex writes index.html for a set of goals, with links to the reports where they are.
func WriteIndex(dir string, entries []Entry) (path string, err error) {
	return writeIndex(dir, 0o600, entries, func(_ Entry, _ int, report string) (string, error) {
		from, err := filepath.Abs(dir)
		if err != nil {
			return "", cannotWrite(err)
		}
		return filepath.Rel(from, report)
	})
}

// Bundle is [WriteIndex] with a copy of each report beside the index, so that the folder can be moved or uploaded.
// The uploader is often another user, so only the umask keeps these files private.
func Bundle(dir string, entries []Entry) (path string, err error) {
	const mode = 0o666
	taken := map[string]bool{indexName: true}
	return writeIndex(dir, mode, entries, func(e Entry, attempt int, report string) (string, error) {
		stem := slug(e.Name)
		if len(e.Attempts) > 1 {
			stem += fmt.Sprint("-attempt-", attempt)
		}
		name := stem + ".html"
		for n := 2; taken[name]; n++ {
			name = fmt.Sprintf("%s-%d.html", stem, n)
		}
		taken[name] = true
		_, err := replace(filepath.Join(dir, name), mode, func(w io.Writer) error { return copyFile(w, report) })
		return name, err
	})
}

// An index is all that index.html shows.
type index struct {
	Goals                          []listed
	Passed, Flaky, Failed, Skipped int
	Time                           time.Duration
}

// listed is a goal in an index.
type listed struct {
	Entry
	Tone tone
	Time time.Duration
	// Link leads to the last attempt's report.
	Link  string
	Tries []try
}

type try struct {
	Attempt
	Number int
	Link   string
}

// writeIndex has place say where each report is, or put it there, as a path from dir.
func writeIndex(dir string, mode fs.FileMode, entries []Entry, place func(e Entry, attempt int, report string) (string, error)) (string, error) {
	if err := os.MkdirAll(dir, mode|mode&0o444>>2); err != nil { // whoever may read the files may enter
		return "", cannotWrite(err)
	}
	page := index{Passed: tally(entries, Passed), Flaky: tally(entries, Flaky), Failed: tally(entries, Failed), Skipped: tally(entries, Skipped)}
	for _, e := range entries {
		goal := listed{Entry: e, Time: e.time(), Tone: cmp.Or(map[Outcome]tone{Passed: good, Flaky: doubt, Failed: bad}[e.Outcome], neutral)}
		for i, attempt := range e.Attempts {
			goal.Link = ""
			if report := reportOf(attempt); report != "" {
				path, err := place(e, i+1, report)
				if err != nil {
					return "", err
				}
				goal.Link = (&url.URL{Path: filepath.ToSlash(path)}).String()
			}
			goal.Tries = append(goal.Tries, try{attempt, i + 1, goal.Link})
		}
		page.Goals, page.Time = append(page.Goals, goal), page.Time+goal.Time
	}
	order := []Outcome{Failed, Flaky, Skipped, Passed}
	slices.SortStableFunc(page.Goals, func(a, b listed) int { return slices.Index(order, a.Outcome) - slices.Index(order, b.Outcome) })
	return replace(filepath.Join(dir, indexName), mode, func(w io.Writer) error { return indexTemplate().ExecuteTemplate(w, "index.html", page) })
}

// reportOf returns the whole path of an attempt's report, which it writes if a killed run could not. It is "" if there is no trace either.
func reportOf(a Attempt) string {
	dir, err := filepath.Abs(a.RunDir)
	if a.RunDir == "" || err != nil {
		return ""
	}
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); err != nil {
		path, _ = Write(dir) // the goal is still listed, with no link
	}
	return path
}

func (e Entry) time() (sum time.Duration) {
	for _, a := range e.Attempts {
		sum += a.Time
	}
	return sum
}

func tally(entries []Entry, outcome Outcome) (n int) {
	for _, e := range entries {
		if e.Outcome == outcome {
			n++
		}
	}
	return n
}

// slug makes a name fit for a file, short enough even at four bytes a letter.
func slug(name string) string {
	parts := strings.FieldsFunc(strings.ToLower(excerpt.Head(name, 48)), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	return cmp.Or(strings.Join(parts, "-"), "goal")
}

func copyFile(w io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}
