package goal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/loop"
)

// A catchUp leads a play past the steps that a killed attempt has taken. Those
// get no record, so the trace's position stays the inherited one until a new step begins.
type catchUp struct {
	past trace.Progress
	// outer and inner are the way that the play has come so far.
	outer, inner trace.Path
	// isBehind is set until it has reached the step that was under way.
	isBehind bool
	// underway is how far the present step had got, and isCheckNext is set if the next one can tell what came of it.
	underway    trace.Underway
	isCheckNext bool
}

// A turn says what a step is to the killed attempt.
type turn int

const (
	ahead turn = iota
	taken
	begun
)

func cannotResume(format string, args ...any) error {
	return fault.New(fault.Code(loop.Interrupted), "the goal was interrupted and cannot go on: "+format, args...).
		WithHint("look at what it has done before you run it again")
}

func errOtherSteps() error { return cannotResume("its steps or rows are not those that it had") }

// progressIn reads how far the attempt in a folder has got. It is zero if there is none, or it had not begun.
func progressIn(dir string) (trace.Progress, error) {
	if dir == "" {
		return trace.Progress{}, nil
	}
	earlier, err := trace.Read(dir)
	if err != nil {
		return trace.Progress{}, err
	}
	past := earlier.Progress()
	switch {
	case earlier.Ended || past.HasFailed:
		return past, cannotResume("it had already ended or failed")
	case past.Workdir == "" && earlier.HasSent():
		return past, cannotResume("its trace does not say where it stood")
	}
	return past, nil
}

func (p *play) beginCatchUp(past trace.Progress) {
	p.catchUp = catchUp{past: past, outer: trace.PathInto(p.redact(p.goal.text)), isBehind: past.Outer.Steps > 0}
	p.rows = slices.Clone(past.Rows)
	for name, text := range past.Vars {
		p.vars[name] = notation.Value{Text: text, IsData: true}
	}
}

// reach moves on by one step.
func (c *catchUp) reach(s trace.Source) (turn, error) {
	if c.underway = (trace.Underway{}); !c.isBehind {
		return ahead, nil
	}
	come, goal := &c.outer, c.past.Outer
	if s.Row != 0 {
		come, goal = &c.inner, c.past.Inner
	}
	switch *come = come.Then(s); {
	case come.Steps < goal.Steps:
		return taken, nil
	case *come != goal || s.Row != 0 && s.Row != c.past.Row:
		return ahead, errOtherSteps()
	case s.Row != 0 || c.past.Row == 0: // and not the for_each around it
		c.isBehind, c.underway = false, c.past.Last
	}
	return begun, nil
}

// pass does the bookkeeping of a step that was taken before.
func (p *play) pass(n *notation.Node) {
	_ = p.Flush() // it was decoded with the variables of a later time
	if n.Get("for_each") != nil {
		p.loops++
	}
	p.entry.notice(n)
}

// statusWhileBehind lets the row that was under way go on, though the ledger is unsure of it.
func (c *catchUp) statusWhileBehind(number int, noted trace.RowStatus) (trace.RowStatus, error) {
	switch {
	case number < c.past.Row && noted == trace.RowWaiting:
		return noted, errOtherSteps()
	case number < c.past.Row:
		return noted, nil
	case noted == trace.RowDoneBefore:
		c.isBehind = false
		return noted, nil
	}
	return trace.RowWaiting, nil
}

// isLeftToDo decides on a step by how far it had got. One that may have been sent is taken again only on a person's word.
func (p *play) isLeftToDo(ctx context.Context, s step) (bool, error) {
	switch was, isLaunch := p.underway, s.app != nil || s.exact.Verb == action.Launch; {
	case s.sentence != "": // the loop has its history
		return true, nil
	case isLaunch && (was.Launch == trace.Over || was.Action == trace.Over):
		return false, nil
	case isLaunch && was.Launch == trace.InDoubt:
		return false, cannotResume("an app was being started, and its window is not known")
	case was.Error != "" && !s.optional:
		return false, fault.New(fault.Code(loop.StepFailed), "the command had failed before the interruption: %s", was.Error)
	case was.Action == trace.InDoubt && !p.isCheckNext:
		return p.askWhetherAgain(ctx, s)
	case was.Action == trace.InDoubt:
		p.warn(p.describe(s) + " may or may not have been sent before the interruption; the next check decides")
	}
	return p.underway.Action == "", nil
}

func (p *play) askWhetherAgain(ctx context.Context, s step) (bool, error) {
	const tries = 3
	question := p.describe(s) + " may or may not have been sent; look, and answer with one word: skip or again"
	unanswered := fault.New(fault.Code(loop.NeedsInput), "the goal was interrupted: %s", question)
	if p.agent.Ask == nil {
		return false, unanswered
	}
	for range tries {
		answer, err := p.agent.Ask(ctx, question)
		if err != nil {
			return false, unanswered.WithEvidence(err.Error())
		}
		if err := p.session.Annotate("ask", trace.Question{Question: question, Answer: answer}); err != nil {
			return false, err
		}
		if word := strings.ToLower(strings.Trim(answer, " \t\r\n.!\"'")); word == "skip" || word == "again" {
			return word == "again", nil
		}
		unanswered = unanswered.WithEvidence("the answer was " + excerpt.Quote(p.redact(answer), 100))
	}
	return false, unanswered
}

func (p *play) describe(s step) string {
	text := s.exact.String()
	if s.command != nil {
		text = "the command " + excerpt.Quote(p.redact(notation.JoinCommand(s.command)), 120)
	}
	if p.entry != nil {
		text = fmt.Sprintf("%s, for row %d,", text, p.entry.number)
	}
	return p.redact(text)
}
