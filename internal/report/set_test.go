package report_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/report"
	"github.com/runtask/runtask/internal/trace"
)

// newSet has a goal for each way of ending. Each run has no report yet, and a folder that a link must escape.
func newSet(t *testing.T) []report.Entry {
	store := t.TempDir()
	attempt := func(task, reason string) report.Attempt {
		a := report.Attempt{RunDir: filepath.Join(store, task+" #?%41"), Time: 1500 * time.Millisecond, Reason: reason}
		must(t, os.Rename(newFake(t, trace.Start{Task: task}).save(), a.RunDir))
		if reason != "" {
			a.Line, a.Error = 9, fault.New("", "%s went wrong", task).WithEvidence("]]> <b> & \x00\x1b\xff\ufffe").WithHint("mend it")
		}
		return a
	}
	return []report.Entry{
		{Name: "Index", File: "goals/a.yaml", Outcome: report.Passed, Attempts: []report.Attempt{attempt("a", "")}},
		{Name: "../Save", File: "b.yaml", Outcome: report.Flaky, Attempts: []report.Attempt{attempt("b1", "stuck"), attempt("b2", "")}},
		{Name: "save", File: "c.yaml", Outcome: report.Failed, Attempts: []report.Attempt{attempt("c1", "provider"), attempt("c2", "app_crashed")}},
		{Name: "Mistaken \x00\"", File: "d.yaml", Outcome: report.Failed, Attempts: []report.Attempt{{Reason: "usage", Error: fault.New(fault.Usage, "unknown step")}}},
		{Name: "Late", File: "e.yaml", Outcome: report.Skipped},
	}
}

func TestAnIndexLeadsToEachAttemptWithFailuresFirst(t *testing.T) {
	t.Parallel()
	entries, b := newSet(t), newTab(t)
	wantLinks := func(index string) {
		b.open(index)
		b.wantText("header", "2 of 5 goals failed", "1 flaky", "1 skipped", "1 passed")
		b.wantText("article", "c2 went wrong", "app crashed at line 9")
		if got := ask[string](b, "main", `[...e.querySelectorAll("h2 code")].map(c => c.innerText).join()`); got != "c.yaml,d.yaml,b.yaml,e.yaml,goals/a.yaml" {
			t.Errorf("the order is %s", got)
		}
		var reached []string
		for _, link := range ask[[]string](b, "main", `[...e.querySelectorAll("a")].map(a => decodeURIComponent(a.pathname))`) {
			b.open(link)
			reached = append(reached, ask[string](b, "h1", "e.innerText"))
		}
		if got := strings.Join(reached, " "); got != "c2 c1 c2 b2 b1 b2 a" {
			t.Errorf("the links lead to %s", got)
		}
	}
	index, err := report.WriteIndex(filepath.Join(t.TempDir(), "new"), entries)
	must(t, err)
	wantLinks(index)

	first, moved := t.TempDir(), filepath.Join(t.TempDir(), "moved")
	_, err = report.Bundle(first, entries)
	must(t, err)
	must(t, os.Rename(first, moved))
	must(t, os.RemoveAll(filepath.Dir(entries[0].Attempts[0].RunDir)))
	wantLinks(filepath.Join(moved, "index.html"))
	files, _ := filepath.Glob(filepath.Join(moved, "*"))
	for i := range files {
		files[i] = strings.TrimSuffix(filepath.Base(files[i]), ".html")
	}
	if !slices.Equal(files, []string{"index-2", "index", "save-attempt-1-2", "save-attempt-1", "save-attempt-2-2", "save-attempt-2"}) {
		t.Errorf("the bundle has %q", files)
	}
}

// An element is any XML, so that JUnit is not read back by the types that wrote it.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Children []element  `xml:",any"`
	Text     string     `xml:",chardata"`
}

func (e element) outline(indent string) string {
	text := indent + e.XMLName.Local
	for _, attr := range e.Attrs {
		text += fmt.Sprintf(" %s=%s", attr.Name.Local, attr.Value)
	}
	if own := strings.TrimSpace(e.Text); own != "" {
		text += fmt.Sprintf(" %q", own)
	}
	for _, child := range e.Children {
		text += "\n" + child.outline(indent+" ")
	}
	return text
}

func TestJUnit(t *testing.T) {
	entries := newSet(t)
	var text bytes.Buffer
	must(t, report.JUnit(&text, entries))
	var root element
	must(t, xml.Unmarshal(text.Bytes(), &root))
	shorten := strings.NewReplacer(filepath.Dir(entries[0].Attempts[0].RunDir), "", " #?%41", "", `\n  ]]> <b> & ����\nhint: mend it`, ", in full")
	const want = `testsuites name=run-task tests=5 failures=1 errors=1 skipped=1 time=7.500
 testsuite name=run-task tests=5 failures=1 errors=1 skipped=1 time=7.500
  testcase name=Index classname=goals.a file=goals/a.yaml time=1.500
   system-out "report: /a/report.html"
  testcase name=../Save classname=b file=b.yaml time=3.000
   flakyFailure message=b1 went wrong type=stuck
    stackTrace "b1 went wrong, in full"
    system-out "report: /b1/report.html"
   system-out "report: /b2/report.html"
  testcase name=save classname=c file=c.yaml line=9 time=3.000
   failure message=c2 went wrong type=app_crashed "c2 went wrong, in full"
   rerunFailure message=c1 went wrong type=provider
    stackTrace "c1 went wrong, in full"
    system-out "report: /c1/report.html"
   system-out "report: /c2/report.html"
  testcase name=Mistaken �" classname=d file=d.yaml time=0.000
   error message=unknown step type=usage "unknown step"
  testcase name=Late classname=e file=e.yaml time=0.000
   skipped message=the set was stopped before its turn`
	if got := shorten.Replace(root.outline("")); got != want {
		t.Errorf("got\n%s", got)
	}
}
