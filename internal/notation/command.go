package notation

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/runtask/runtask/fault"
)

// SplitCommand splits a command line into words as a shell would, but expands and runs nothing.
func SplitCommand(line string) ([]string, error) {
	var parser shellwords.Parser
	words, err := parser.Parse(line)
	if err != nil || len(words) == 0 || parser.Position >= 0 {
		return nil, fault.New(fault.Usage, "cannot split %q into a program and its arguments", line).
			WithHint("no shell is used: close every quote, and quote words that have any of ; & | < > ( ), or write sh -c '…'")
	}
	return words, nil
}

var plainWord = regexp.MustCompile(`^[\pL\d_./:=,@+%-]+$`)

// JoinCommand is the reverse of [SplitCommand].
func JoinCommand(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Command decodes a command line or a list of words. A variable never adds a word, whatever it holds.
func (r *Reader) Command(into *[]string) Decoder {
	return func(n *Node) {
		words := n.Items
		if n.Kind == Scalar {
			words = r.split(n)
		} else if len(words) == 0 {
			r.Fail(n, errors.New("want a command line, or a list such as [test, -s, out.txt]"))
		}
		*into = make([]string, len(words))
		for i, word := range words {
			(*into)[i], _ = r.Expand(word, nil)
			if isCode(*into, i) && r.usesData(word) {
				r.Fail(word, fault.New(fault.Usage, "text from a screen or a table would be run as a command here").
					WithHint(`hand it over as an argument: [sh, -c, 'echo "$1"', sh, '${name}']`))
			}
		}
	}
}

func (r *Reader) split(line *Node) (words []*Node) {
	var hidden []string // a variable's name may have spaces
	parts, err := SplitCommand(reference.ReplaceAllStringFunc(line.Text, func(written string) string {
		hidden = append(hidden, openBrace+strconv.Itoa(len(hidden))+closeBrace, written)
		return hidden[len(hidden)-2]
	}))
	if err != nil {
		r.Fail(line, fault.New(fault.Usage, "cannot split this into a program and its arguments").WithHint("%s", fault.From(err).Hint))
	}
	for _, part := range parts {
		words = append(words, &Node{Place: line.Place, Kind: Scalar, Text: strings.NewReplacer(hidden...).Replace(part)})
	}
	return words
}

var (
	interpreter = regexp.MustCompile(`^((ba|da|z|k|fi)?sh|python[\d.]*|perl|ruby|node|pwsh|powershell)(\.exe)?$`)
	codeFlag    = regexp.MustCompile(`(?i)^-([a-z]*[ce]|command)$`)
)

// isCode reports whether a word names the program, or is the script after such as sh -c.
func isCode(words []string, i int) bool {
	return i == 0 || codeFlag.MatchString(words[i-1]) &&
		slices.ContainsFunc(words[:i], func(word string) bool { return interpreter.MatchString(filepath.Base(word)) })
}
