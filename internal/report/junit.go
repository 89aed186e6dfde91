package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
)

type (
	junitSuites struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite junitSuite `xml:"testsuite"`
	}
	junitSuite struct {
		junitCounts
		Cases []junitCase `xml:"testcase"`
	}
	junitCounts struct {
		Name     string `xml:"name,attr"`
		Tests    int    `xml:"tests,attr"`
		Failures int    `xml:"failures,attr"`
		Errors   int    `xml:"errors,attr"`
		Skipped  int    `xml:"skipped,attr"`
		Time     string `xml:"time,attr"`
	}
	junitCase struct {
		Name    string         `xml:"name,attr"`
		Class   string         `xml:"classname,attr"`
		File    string         `xml:"file,attr"`
		Line    int            `xml:"line,attr,omitempty"`
		Time    string         `xml:"time,attr"`
		Skipped *junitProblem  `xml:"skipped"`
		Failure *junitProblem  `xml:"failure"`
		Error   *junitProblem  `xml:"error"`
		Reruns  []junitProblem `xml:"rerunFailure"`
		Flakes  []junitProblem `xml:"flakyFailure"`
		Output  string         `xml:"system-out,omitempty"`
	}
	// A junitProblem of an earlier attempt has its text in elements, as Surefire writes it.
	junitProblem struct {
		Message    string `xml:"message,attr"`
		Type       string `xml:"type,attr,omitempty"`
		Text       string `xml:",chardata"`
		StackTrace string `xml:"stackTrace,omitempty"`
		Output     string `xml:"system-out,omitempty"`
	}
)

// JUnit writes a set of goals as JUnit XML, with one test case for each.
func JUnit(w io.Writer, entries []Entry) error {
	suite := junitSuite{junitCounts: junitCounts{Name: "run-task", Tests: len(entries)}}
	var total time.Duration
	for _, e := range entries {
		c := caseOf(e)
		switch {
		case c.Skipped != nil:
			suite.Skipped++
		case c.Error != nil:
			suite.Errors++
		case c.Failure != nil:
			suite.Failures++
		}
		suite.Cases, total = append(suite.Cases, c), total+e.time()
	}
	suite.Time = junitTime(total)
	text, err := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", "  ") // it replaces what XML cannot hold
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func caseOf(e Entry) junitCase {
	var last Attempt
	var earlier []junitProblem
	for i, a := range e.Attempts {
		if last = a; i < len(e.Attempts)-1 {
			p := problemOf(a)
			earlier = append(earlier, junitProblem{Message: p.Message, Type: p.Type, StackTrace: p.Text, Output: outputOf(a)})
		}
	}
	c := junitCase{Name: e.Name, Class: classOf(e.File), File: filepath.ToSlash(e.File), Line: last.Line, Time: junitTime(e.time()), Output: outputOf(last)}
	// These say nothing of the app: the goal could not be tried.
	isError := slices.Contains([]fault.Code{fault.Usage, fault.Provider, fault.Desktop}, fault.Code(last.Reason))
	switch {
	case e.Outcome == Skipped:
		c.Skipped = &junitProblem{Message: "the set was stopped before its turn"}
	case e.Outcome != Failed:
		c.Flakes = earlier
	case isError:
		c.Error, c.Reruns = problemOf(last), earlier
	default:
		c.Failure, c.Reruns = problemOf(last), earlier
	}
	return c
}

func problemOf(a Attempt) *junitProblem {
	failure := cmp.Or(a.Error, &fault.Error{Message: cmp.Or(reason(a.Reason), "failed")})
	text := strings.Join(append([]string{failure.Message}, failure.Evidence...), "\n  ")
	if failure.Hint != "" {
		text += "\nhint: " + failure.Hint
	}
	return &junitProblem{Message: failure.Message, Type: a.Reason, Text: text}
}

func outputOf(a Attempt) string {
	if a.RunDir == "" {
		return ""
	}
	return "report: " + filepath.Join(a.RunDir, FileName)
}

// classOf turns goals/save.yaml into goals.save, which viewers group by folder.
func classOf(file string) string {
	parts := strings.FieldsFunc(filepath.ToSlash(strings.TrimSuffix(file, filepath.Ext(file))), func(r rune) bool { return r == '/' || r == '.' })
	return cmp.Or(strings.Join(parts, "."), "goals")
}

func junitTime(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
