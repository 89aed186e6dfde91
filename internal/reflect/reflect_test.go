package reflect

import (
	"fmt"
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
)

// history reads steps such as "a1", a click on a that leads to screen 1. In place
// of the screen, "=" is no change, and another letter is one of the troubles. The target "w" is a wait, and "r" a read.
func history(written string) (steps []Step) {
	troubles := map[byte]Step{
		'N': {Code: fault.NotFound}, 'U': {Code: fault.Unsupported}, 'R': {Code: fault.Repeated}, 'F': {Code: fault.FocusFailed},
		'H': {Code: fault.AppHung, Divergence: []action.Divergence{action.AppHung}},
		'G': {Code: fault.WindowGone, Divergence: []action.Divergence{action.WindowGone}},
		'P': {Code: fault.StaleSnapshot, Divergence: []action.Divergence{action.NewDialog}},
	}
	screen := uint64(1000)
	for word := range strings.FieldsSeq(written) {
		s, isTrouble := troubles[word[1]]
		s.Before, s.Action = screen, clickOn(word[:1])
		if verb, ok := map[byte]action.Verb{'w': action.Wait, 'r': action.Read}[word[0]]; ok {
			s.Action.Verb = verb
		}
		switch {
		case isTrouble:
			s.Effect = action.NotSent
		case word[1] == '=':
			s.Effect = action.Unchanged
		default:
			_, _ = fmt.Sscan(word[1:], &screen)
			s.Effect = action.Changed
		}
		s.After = screen
		steps = append(steps, s)
	}
	return steps
}

func clickOn(name string) action.Action {
	return action.Action{Verb: action.Click, Target: action.Target{Name: name}}
}

func TestDiagnose(t *testing.T) {
	for written, want := range map[string]string{
		"":                              "",
		"a1 a2 a3 a4 a5 a6 a7 a8":       "", // scrolling, paging, or 1 on a calculator
		"a1 b= c2 d= e3":                "",
		"a1 w= w= w= w=":                "",
		"a1 b2 a1":                      "",
		"n1 f2 x3 s4 n1 f2 y5 s4 n1 f2": "", // one form, filled in again and again
		"a1 r= b2 r= c3 r=":             "",
		"a= a= a= b1":                   "",
		"aH w=":                         "",
		"aH w1":                         "",
		"aP b1":                         "",

		"a= b=":                      "no_effect advising",
		"a= w= a= r= a=":             "no_effect refusing",
		"a= a= a= aR aR aR":          "no_effect stuck",
		"a= bN c= dU e= fN":          "no_effect stuck",
		"a1 b2 a1 b2":                "repeat_loop advising",
		"a1 b2 a1 b2 a1":             "repeat_loop refusing",
		"a1 b2 a1 b2 a1 bR bR":       "repeat_loop stuck",
		"a1 w= b2 w= a1 w= b2":       "repeat_loop advising",
		"a1 b2 c3 a1 b2 c3 a1":       "repeat_loop refusing",
		"a1 bP c2 a1 bP c2 a1 bP c2": "repeat_loop stuck", // a dialog that comes back
		"r= r= r= r= r=":             "repeat_loop stuck",
		"aN":                         "missing_elements advising",
		"aN aN aR aR aR":             "missing_elements stuck",
		"aU bN cU":                   "consecutive_failures refusing",
		"aP":                         "unexpected_popup advising",
		"aP bN c= d= e=":             "unexpected_popup stuck",
		"aF":                         "lost_focus advising",
		"aG aG aG aG":                "window_gone stuck",
		"aH aH":                      "app_hung refusing",
		strings.Repeat("w= ", 5):     "waiting_in_vain advising",
		strings.Repeat("w= ", 30):    "waiting_in_vain stuck",
	} {
		d := Diagnose(history(written))
		if got := strings.TrimSpace(string(d.Class) + " " + []string{"", "advising", "refusing", "stuck"}[d.Stage]); got != want {
			t.Errorf("%q is %q, want %q", written, got, want)
		}
	}
}

func TestOnlyTheSameActionOnTheSameScreenIsRefused(t *testing.T) {
	at := func(x int) action.Action {
		return action.Action{Verb: action.Click, Target: action.Target{Point: &action.Point{X: x}}}
	}
	steps := history("a= a= a=")
	for i := range steps {
		steps[i].Action = at(100 + i)
	}
	d, screen := Diagnose(steps), steps[0].Before
	if !d.Refuses(at(108), screen) || d.Refuses(at(140), screen) || d.Refuses(at(100), screen+1) || Diagnose(steps[:2]).Refuses(at(100), screen) {
		t.Errorf("%+v refuses the wrong actions", d)
	}
}

func TestRefreshingIsWaiting(t *testing.T) {
	steps := history(strings.Repeat("a= w= ", 8))
	for i := 0; i < len(steps); i += 2 {
		steps[i].Action = clickOn("Refresh")
	}
	if d := Diagnose(steps); d.Class != "waiting_in_vain" || d.Stage != Advising {
		t.Errorf("got %+v", d)
	}
}

func TestASlowAppIsNotStuck(t *testing.T) {
	steps := history("a= a= a= a= a= a= a= a=")
	for page := range steps {
		steps[page].Before, steps[page].After = uint64(page+1), uint64(page+1)
	}
	if d := Diagnose(steps); d.Stage != Fine {
		t.Errorf("got %+v", d)
	}
}

func TestEveryClassHasItsOwnAdvice(t *testing.T) {
	said := map[string]bool{"": true}
	for _, entry := range playbook {
		advice, err := Diagnosis{Class: entry.class, Stage: Advising}.Advice()
		if err != nil || said[advice] {
			t.Errorf("%s: got %q, %v", entry.class, advice, err)
		}
		said[advice] = true
	}
}
