//go:build full

package abi

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// headers are those of mingw-w64, which scripts/wine.sh installs beside Wine.
type headers string

func readHeaders(t *testing.T) (all headers) {
	for name := range strings.FieldsSeq("uiautomationclient uiautomationcore shobjidl shlguid objidl unknwnbase oleacc") {
		text, err := os.ReadFile("/usr/share/mingw-w64/include/" + name + ".h")
		if err != nil {
			t.Fatal(err)
		}
		all += headers(text)
	}
	return all
}

var (
	method = regexp.MustCompile(`STDMETHODCALLTYPE \*(\w+)\)`)
	number = regexp.MustCompile(`0x[[:xdigit:]]+|\d+`)
)

// after returns the text between the first of starts that there is, and end.
func (h headers) after(end string, starts ...string) string {
	for _, start := range starts {
		if _, rest, ok := strings.Cut(string(h), start); ok {
			text, _, _ := strings.Cut(rest, end)
			return text
		}
	}
	return ""
}

func numbersIn(text string) (numbers []any) {
	for _, written := range number.FindAllString(text, -1) {
		n, _ := strconv.ParseUint(written, 0, 32)
		numbers = append(numbers, n)
	}
	return numbers
}

// value returns a symbol's value in decimal, or as a quoted GUID.
func (h headers) value(symbol string) string {
	if owner, name, isMethod := strings.Cut(symbol, "."); isMethod {
		methods := method.FindAllStringSubmatch(h.after("END_INTERFACE", "typedef struct "+owner+"Vtbl {"), -1)
		return fmt.Sprint(slices.IndexFunc(methods, func(m []string) bool { return m[1] == name }))
	}
	if parts := numbersIn(h.after(")", "("+symbol+",")); len(parts) == 11 {
		return fmt.Sprintf(`"%08x-%04x-%04x-%02x%02x-%02x%02x%02x%02x%02x%02x"`, parts...)
	}
	return fmt.Sprint(numbersIn(h.after("\n", "#define "+symbol+" ", " "+symbol+" = "))...)
}

func TestEveryNumberIsThatOfTheHeaders(t *testing.T) {
	known, checked := readHeaders(t), 0
	for _, name := range []string{"abi.go", "automation.go", "properties.go"} {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok {
				continue
			}
			literal, ok := spec.Values[0].(*ast.BasicLit)
			if !ok {
				continue
			}
			ours, symbol := literal.Value, strings.TrimSpace(spec.Comment.Text())
			if literal.Kind == token.INT {
				ours = fmt.Sprint(numbersIn(ours)...)
			}
			if checked++; symbol == "" || ours != known.value(symbol) {
				t.Errorf("%s is %s, and the headers have %q for %q", spec.Names[0], ours, known.value(symbol), symbol)
			}
		}
	}
	if t.Logf("%d numbers", checked); checked == 0 {
		t.Error("none was found")
	}
}
