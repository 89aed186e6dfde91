package goal

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/notation"
)

// A reader decodes a goal with the variables as they stand. It does so once to find the mistakes,
// and in a run, again for each step just before it is taken, when all its values are known.
type reader struct {
	notation.Reader
	goal *Goal
	// vars has the names that read keeps too, which are the ones that are data.
	vars    map[string]notation.Value
	row     *row
	secrets []string
	// metLineBreak is set when data that has one is looked up.
	metLineBreak bool
}

// A row is the one that a for_each is at. Until a run, it has no table.
type row struct {
	name  string
	table *table
	cells []string
}

func newReader(g *Goal, workdir notation.Value) *reader {
	r := &reader{goal: g, vars: map[string]notation.Value{"workdir": workdir, "goaldir": {Text: filepath.Dir(g.path)}}}
	for name, text := range g.given.Vars {
		r.vars[name] = notation.Value{Text: text}
	}
	r.Lookup = r.lookUp
	return r
}

// IsReserved reports whether a variable is one that every goal is given.
func IsReserved(name string) bool { return name == "workdir" || name == "goaldir" }

func (r *reader) lookUp(name string) (notation.Value, error) {
	value, known := r.vars[name]
	if column, isOfRow := r.row.column(name); isOfRow {
		value, known = notation.Value{IsData: true, Later: r.row.table == nil}, true
		if !value.Later {
			value.Text = r.row.table.cell(r.row.cells, column)
		}
	}
	if !known {
		names := slices.Sorted(maps.Keys(r.vars))
		if r.row != nil {
			names = append(names, r.row.name, r.row.name+".COLUMN")
		}
		return value, notation.Unknown("variable", name, names)
	}
	r.metLineBreak = r.metLineBreak || value.IsData && strings.Contains(value.Text, "\n")
	for _, secret := range r.secrets {
		if value.IsData && strings.Contains(value.Text, "{{"+secret+"}}") {
			return value, fault.New(fault.Usage, "%s holds {{%s}}, and a screen or a table cannot ask for a secret", excerpt.Quote(name, 40), secret)
		}
	}
	return value, nil
}

// column returns the column that a variable names, which is "" for the whole row.
func (r *row) column(variable string) (string, bool) {
	if r == nil {
		return "", false
	}
	name, column, _ := strings.Cut(variable, ".")
	return column, name == r.name
}

// columnsIn returns the columns that a node refers to.
func (r *row) columnsIn(n *notation.Node) (columns []string) {
	for _, variable := range notation.References(n) {
		if column, isOfRow := r.column(variable); isOfRow && !slices.Contains(columns, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (r *reader) isKept(name string) bool { return r.vars[name].IsData }

// declare decodes the variables in order, so that each may use those before it.
func (r *reader) declare(n *notation.Node) {
	if n.Kind != notation.Map && n.Kind != notation.Nothing {
		r.failf(n, "want a map of names and values")
	}
	declared := map[string]bool{}
	for _, pair := range n.Pairs {
		name, err := notation.Name(pair.Key.Text)
		_, isGiven := r.goal.given.Vars[name]
		switch {
		case err != nil:
			r.Fail(pair.Key, err)
		case IsReserved(name) || declared[name]:
			r.failf(pair.Key, "there is a variable %q already", name)
		case isGiven:
		case pair.Value.IsNull():
			r.Fail(pair.Key, fault.New(fault.Usage, "variable %q has no value", name).WithHint(`add --var %s=…, or write "" for no text`, name))
			r.vars[name] = notation.Value{Later: true}
		default:
			text, known := r.Expand(pair.Value, nil)
			r.vars[name] = notation.Value{Text: text, Later: !known}
		}
		declared[name] = true
	}
}

func (r *reader) failf(n *notation.Node, format string, args ...any) {
	r.Fail(n, fault.New(fault.Usage, format, args...))
}
