package goal

import (
	"cmp"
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

// Unsure says what to do with a row that an earlier run may or may not have entered.
type Unsure string

// The choices. With none, such a row is left out, and the goal does not complete.
const (
	EnterAgain Unsure = "enter"
	CountDone  Unsure = "skip"
)

// An entry is one row on its way into the app.
type entry struct {
	*row
	number int
	key    string
	// hasShown is false until a step has used the row, if one is going to fill a field with it. Till then a click only opens the form.
	hasShown bool
	standing standing
	record   func(standing) error
}

// forEach goes through the rows in order, and stops at the first that fails.
func (p *play) forEach(ctx context.Context, n *notation.Node, each *forEach) error {
	p.loops++
	t, err := each.table(p.vars[each.kept].Text)
	if err != nil {
		return err
	}
	keys, err := p.ledger.keysOf(p.loops, t, (&row{name: each.as}).columnsIn(each.steps))
	if err != nil {
		return err
	}
	if missing := p.ledger.missing(p.loops, keys); missing > 0 {
		return fault.New(fault.Usage, "%d of the rows that were entered are gone or have changed, and a changed one would be entered again", missing).
			WithHint("put them back as they were; or remove all the rows that are done, and leave out --resume")
	}
	if len(t.rows) == 0 {
		p.warn(p.placeOf(n) + ": there is no row to go through")
	}
	var unsure []int
	for i, cells := range t.rows {
		status := p.statusOf(keys[i])
		if p.isBehind && err == nil {
			status, err = p.statusWhileBehind(i+1, status)
		}
		if status == trace.RowWaiting && err == nil {
			status, err = p.enter(ctx, each, &entry{row: &row{each.as, t, cells}, number: i + 1, key: keys[i]})
		}
		if status == trace.RowUnsure {
			unsure = append(unsure, i+1)
		}
		label := excerpt.Cut(excerpt.Line(p.redact(strings.Join(cells[:filled(cells)], ", "))), 80)
		p.rows = append(p.rows, trace.Row{Of: p.placeOf(n), Number: i + 1, Label: label, Status: status})
		err = cmp.Or(err, p.session.Annotate("row", p.rows[len(p.rows)-1]))
	}
	if err == nil && p.isBehind {
		return errOtherSteps()
	}
	if err != nil || len(unsure) == 0 {
		return err
	}
	return fault.New(fault.Code(loop.NeedsInput), "row %s may have gone in before an earlier run failed, and so was left out", strings.Trim(fmt.Sprint(unsure), "[]")).
		WithHint("look in the app, and then add --unsure %s if it is there, or --unsure %s if not", CountDone, EnterAgain)
}

func (p *play) statusOf(key string) trace.RowStatus {
	switch p.ledger.rows[p.loops][key] {
	case entered:
		return trace.RowDoneBefore
	case sending:
		return trace.RowUnsure
	}
	return trace.RowWaiting
}

func (p *play) enter(ctx context.Context, each *forEach, e *entry) (trace.RowStatus, error) {
	e.hasShown = !slices.ContainsFunc(each.steps.Items, func(n *notation.Node) bool {
		return cmp.Or(n.Get("type"), n.Get("set_value"), n.Get("select")) != nil && len(e.columnsIn(n)) > 0
	})
	e.standing = p.ledger.rows[p.loops][e.key]
	e.record = func(s standing) error {
		e.standing = s
		return p.ledger.add(note{Loop: p.loops, Row: e.key, Standing: s})
	}
	p.entry, p.row = e, e.row
	defer func() { p.entry, p.row = nil, nil }()
	if err := p.steps(ctx, each.steps.Items); err != nil {
		return trace.RowFailed, p.session.Fail(ctx, err)
	}
	if p.isBehind {
		return trace.RowFailed, errOtherSteps()
	}
	return trace.RowDone, e.record(entered)
}

// notice takes in that a step has come. The entry may be nil.
func (e *entry) notice(n *notation.Node) {
	if e != nil {
		e.hasShown = e.hasShown || len(e.columnsIn(n)) > 0
	}
}

// track takes a step, and first notes on disk if it could make the app take the row. The entry may be nil.
func (e *entry) track(s step, take func() (mayHaveSent bool, err error)) error {
	isFirstRisk := e != nil && e.hasShown && e.standing == untouched && s.mayCommit()
	if isFirstRisk {
		if err := e.record(sending); err != nil {
			return err
		}
	}
	mayHaveSent, err := take()
	if isFirstRisk && !mayHaveSent {
		return cmp.Or(err, e.record(untouched))
	}
	return err
}

// mayCommit is false only for a step that looks, or fills in a field.
func (s step) mayCommit() bool {
	a := s.exact
	switch a.Verb {
	case action.Type:
		return strings.ContainsAny(a.Text, "\r\n")
	case action.Press:
		return !strings.EqualFold(a.Keys, "tab")
	}
	return !slices.Contains([]action.Verb{action.SetValue, action.Select, action.Read, action.Wait, action.Hover, action.Scroll, action.Focus}, a.Verb)
}
