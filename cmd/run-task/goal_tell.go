package main

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/goal"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/report"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/loop"
)

// tellMistakes underlines each, and returns the status to exit with.
func (c *goalCommand) tellMistakes(out *console, mistakes []goal.Mistake) error {
	set := setResult{Goals: []goalResult{}}
	var entries []report.Entry
	for _, m := range mistakes {
		located := m.Located()
		out.mistake(m)
		out.annotate(annotation{"error", "A mistake in a goal", m.File, m.Place, m.Error}, c.json)
		set.Mistakes = append(set.Mistakes, mistakeResult{m.File, m.Line, m.Column, m.Error})
		if len(entries) == 0 || entries[len(entries)-1].File != m.File {
			attempt := report.Attempt{Reason: string(loop.BadUsage), Error: located, Line: m.Line}
			entries = append(entries, report.Entry{Name: m.File, File: m.File, Outcome: report.Failed, Attempts: []report.Attempt{attempt}})
		}
	}
	set.Result, set.Failed = loop.Unstarted(mistakes[0].Located()), len(entries)
	fmt.Fprintf(out, "%s in %s; nothing was run\n", count(len(mistakes), "mistake"), count(len(entries), "file"))
	if c.json {
		out.json(set)
	}
	if err := c.writeJUnit(entries); err != nil {
		out.failure(fault.From(err))
	}
	return exitStatus(exitUsage)
}

func (c *console) mistake(m goal.Mistake) {
	fmt.Fprintf(c, "run-task: %s\n%s", excerpt.Line(m.Located().Message), underline(m))
	if m.Hint != "" {
		fmt.Fprintln(c, "hint:", excerpt.Line(m.Hint))
	}
	fmt.Fprintln(c)
}

// underline shows the line of a mistake, or of a long one, the part around it.
func underline(m goal.Mistake) string {
	const before, shown = 60, 110
	if m.Line == 0 {
		return ""
	}
	line := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, m.Source))
	at := min(m.Column-1, len(line))
	from := max(0, at-before)
	end := min(len(line), from+shown)
	margin := fmt.Sprint("  ", m.Line, " | ")
	indent, width := runewidth.StringWidth(string(line[from:at])), runewidth.StringWidth(string(line[at:min(end, at+m.Width)]))
	return fmt.Sprintf("%s%s\n%*s%s%s\n", margin, string(line[from:end]), len(margin), "| ", strings.Repeat(" ", indent), strings.Repeat("^", max(1, width)))
}

func (c *goalCommand) tellValid(out *console, goals []*goal.Goal) {
	type valid struct {
		Name       string `json:"name"`
		File       string `json:"file"`
		NeedsModel bool   `json:"needs_model"`
	}
	all := []valid{}
	for _, g := range goals {
		needsModel := len(g.WithoutModel()) > 0
		if all = append(all, valid{g.Name, g.File, needsModel}); !c.json {
			out.say("ok  %s (%s)%s", excerpt.Line(g.Name), excerpt.Line(g.File), map[bool]string{true: ", needs a model"}[needsModel])
		}
	}
	if c.json {
		out.json(map[string]any{"status": loop.Completed, "goals": all})
	}
}

// tellEnded says how a goal has ended: in full if it is alone, and else in a line.
func (c *goalCommand) tellEnded(out *console, r goalResult, isAlone bool) {
	out.idle()
	for i, a := range r.Earlier {
		out.notice(fmt.Sprintf("attempt %d failed: %s", i+1, a.Summary))
	}
	switch r.Outcome {
	case report.Failed:
		out.annotate(annotation{"error", r.Name, r.File, notation.Place{Line: r.Line}, r.Error}, c.json)
	case report.Flaky:
		out.annotate(annotation{"warning", "Flaky: " + r.Name, r.File, notation.Place{Line: r.Earlier[0].Line}, r.Earlier[0].Error}, c.json)
	}
	if r.Recipe == loop.Repaired {
		repair := fault.New(fault.Usage, "its recipe did not fit, and the model has repaired it; the report has the diff")
		out.annotate(annotation{"warning", "Repaired: " + r.Name, r.File, notation.Place{}, repair}, c.json)
	}
	tellRows(out, r.Rows)
	if isAlone || r.Outcome == report.Failed {
		out.ending(r.Result)
	}
	if r.Workdir != "" {
		fmt.Fprintln(out, out.faint("workdir: "+r.Workdir))
	}
	outcome := out.verdict(string(r.Outcome), r.Outcome != report.Failed)
	line := fmt.Sprintf("%s  %s (%s, %s)", outcome+strings.Repeat(" ", len(report.Failed)-len(r.Outcome)), excerpt.Line(r.Name), excerpt.Line(r.File), seconds(r.Time.Total))
	if r.Recipe != "" {
		line += out.faint(", recipe " + string(r.Recipe))
	}
	switch {
	case isAlone && r.Outcome != report.Flaky:
	case c.json:
		fmt.Fprintln(out, line)
	default:
		out.say("%s", line)
	}
}

// tellRows prints a line for each stretch of rows that fared alike.
func tellRows(out *console, rows []trace.Row) {
	needsResuming := slices.ContainsFunc(rows, func(r trace.Row) bool { return r.Status == trace.RowFailed })
	for len(rows) > 0 {
		first, length := rows[0], 1
		for length < len(rows) && rows[length].Status == first.Status && rows[length].Of == first.Of && first.Status != trace.RowUnsure {
			length++
		}
		numbers, label := fmt.Sprint("row ", first.Number), first.Label
		if last := rows[length-1]; length > 1 {
			numbers, label = fmt.Sprintf("rows %d-%d", first.Number, last.Number), excerpt.Cut(first.Label, 30)+" … "+excerpt.Cut(last.Label, 30)
		}
		fmt.Fprintf(out, "  %-14s %-12s %s\n", numbers, strings.ReplaceAll(string(first.Status), "_", " "), out.faint(label))
		rows = rows[length:]
	}
	if needsResuming {
		fmt.Fprintln(out, "  add --resume to go on from there, with no row entered twice")
	}
}

func (c *goalCommand) tellSet(out *console, set setResult) {
	if set.Index != "" {
		fmt.Fprintln(out, out.faint("index: "+set.Index))
	}
	line := fmt.Sprintf("%s, in %s", set.Summary, seconds(set.Time.Total))
	switch {
	case len(set.Goals) == 1:
		out.outcome(set.Result, c.json)
	case c.json:
		fmt.Fprintln(out, line)
	default:
		out.say("%s", out.verdict(line, set.Status == loop.Completed))
	}
	if c.json {
		out.json(set)
	}
}
