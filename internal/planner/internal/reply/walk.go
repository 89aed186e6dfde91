package reply

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
)

// A walker goes once through a model's text, and collects the JSON values, calls
// and box tokens that stand outside reasoning and quotations.
type walker struct {
	scanner
	found  []candidate
	after  cue
	quotes []rune // the quotation marks that are open
	// callLine is set on a line that holds a call, where a second must not go unseen.
	callLine bool
	// Offsets: the end of leading reasoning, and the bounds of the candidates.
	bodyStart, leadEnd, lastEnd int
}

// A cue is what came last, spaces aside.
type cue int

const (
	lineStart cue = iota
	prose
	actionLabel // or a call, since more may follow under one label
	toolTag
)

const thinkName = `(?i:think|thinking|thought|reasoning)`

var (
	thinkOpen    = regexp.MustCompile(`^[<◁]` + thinkName + `[>▷]`)
	thinkClose   = regexp.MustCompile(`^[<◁]/` + thinkName + `[>▷]`)
	thinkRest    = regexp.MustCompile(`^(?s:.*?)[<◁]/` + thinkName + `[>▷]`)
	thinkLineEnd = regexp.MustCompile(`^(?s:.*?)[<◁]/` + thinkName + `[>▷]\r?\n`)

	tag       = regexp.MustCompile(`^</?[\w|]+>`)
	label     = regexp.MustCompile(`^(?i:action)\**\s*[:：]\**`)
	boxTokens = regexp.MustCompile(`^<(?:\|box_start\||b?box|point)>[^<]*<(?:\|box_end\||/b?box|/point)>`)

	// In prose a brace is JSON only if a key follows.
	jsonStart = regexp.MustCompile(`^(?:\[\s*)*(?:\[\s*\{|\{\s*(?:["'“”‘]|/[/*]|\w+\s*:\s*["'\d\[{]|(?i:action)\s*:|$)|$)`)
	// leftover is the true end of a value that an unescaped quote closed early.
	leftover = regexp.MustCompile(`^[^{(\n]*["'][^{(\n]*[})]`)

	// What may stand between the members of one batch.
	betweenCalls     = regexp.MustCompile(`^(?:[\s;,]|#.*)*$`)
	betweenToolCalls = regexp.MustCompile(`^(?:\s|</?tool_call>)*$`)
	unfinishedBatch  = regexp.MustCompile(`^\s*</tool_call>\s*<tool_call>\s*$`)
)

func walk(text string) (*walker, error) {
	if len(text) > maxBytes {
		return nil, errTooLong
	}
	w := &walker{scanner: scanner{text: text}}
	for w.rest() != "" {
		if err := w.step(); err != nil {
			// A broken candidate may be the real answer, unless it was only reasoning.
			if w.match(thinkLineEnd) == nil {
				return nil, err
			}
			w.restart()
		}
	}
	if unfinishedBatch.MatchString(text[w.lastEnd:]) {
		return nil, ErrCutOff
	}
	return w, nil
}

func (w *walker) step() error {
	r := w.peek()
	switch {
	case len(w.quotes) > 0:
		w.skipQuoted()
	case r == '<' || r == '◁':
		return w.readTag()
	case r == '{' || r == '[':
		return w.readJSON()
	case inWord(r):
		return w.readWord()
	default:
		w.skipRune()
	}
	return nil
}

// restart forgets everything so far, which has turned out to be reasoning.
func (w *walker) restart() {
	*w = walker{scanner: w.scanner, bodyStart: w.pos, leadEnd: w.pos, lastEnd: w.pos}
}

func (w *walker) readTag() error {
	start := w.pos
	switch {
	case w.match(thinkOpen) != nil:
		if w.match(thinkRest) == nil {
			return ErrCutOff
		}
		if len(w.found) == 0 {
			w.restart()
		}
	case w.match(thinkClose) != nil: // some chat templates write the opening tag themselves
		w.restart()
	case w.match(boxTokens) != nil:
		w.add(start, object{"box": scalar{text: w.text[start:w.pos]}}, "")
		w.after = prose
	case strings.HasPrefix(w.rest(), "<function="):
		// Its values are unquoted, so going on could take typed text for an action.
		return errors.New("the tool call is written in xml; write it as json")
	case w.match(tag) == nil:
		w.skipRune()
	case w.text[start:w.pos] == "<tool_call>":
		w.after = toolTag
	case w.after == toolTag:
		w.after = lineStart
	}
	return nil
}

var openingBrackets = regexp.MustCompile(`^(?:\[\s*)+`)

func (w *walker) readJSON() error {
	start, after := w.pos, w.after
	w.after = prose
	if !jsonStart.MatchString(w.rest()) {
		if w.match(openingBrackets) == nil {
			w.next()
		}
		return nil
	}
	v, err := w.value()
	switch {
	case err != nil:
		return err
	case leftover.MatchString(w.rest()):
		return errQuotes
	case after == toolTag:
		w.add(start, v, viaToolCall)
	case json.Valid([]byte(w.text[start:w.pos])):
		w.add(start, v, "")
	default:
		w.add(start, v, viaRepair)
	}
	return nil
}

var dottedWord = regexp.MustCompile(`^[\w.]+`)

func (w *walker) readWord() error {
	if w.match(label) != nil {
		w.after = actionLabel
		return nil
	}
	start, call := w.pos, callStart.FindStringSubmatch(w.rest())
	if call == nil || !w.expects(call[1], call[2]) {
		w.match(dottedWord)
		w.after = prose
		return nil
	}
	w.pos += len(call[0])
	o, err := w.call(call[2])
	if err != nil {
		return err
	}
	if leftover.MatchString(w.rest()) {
		return errQuotes
	}
	w.add(start, o, viaCall)
	w.after, w.callLine = actionLabel, true
	return nil
}

// expects tells a call from a sentence that happens to hold a parenthesis.
func (w *walker) expects(module, name string) bool {
	if w.after == actionLabel || w.after == toolTag {
		return true
	}
	return (w.after == lineStart || w.callLine) && (module != "" || verbOf(name) != "")
}

// add records the value that was just read, in the last batch if it belongs there.
func (w *walker) add(start int, v value, via string) {
	gap := w.text[w.lastEnd:start]
	w.lastEnd = w.pos
	if len(w.found) == 0 {
		w.leadEnd = start
	} else if last := &w.found[len(w.found)-1]; last.via == via && joins(via, gap) {
		last.values = append(last.values, v)
		return
	}
	w.found = append(w.found, candidate{list{v}, via})
}

func joins(via, gap string) bool {
	return via == viaCall && betweenCalls.MatchString(gap) ||
		via == viaToolCall && betweenToolCalls.MatchString(gap)
}
