package reflect

import (
	"slices"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
)

// An entry is all that is known of a class, beside its template prompts/stuck-CLASS.txt.
type entry struct {
	class         Class
	summary, hint string
	detect        detector
	remedy        Remedy
	ladder        ladder
}

// A ladder gives the strength of a symptom at which each stage begins.
type ladder struct{ advise, refuse, stuck int }

func (l ladder) stageAt(strength int) Stage {
	switch {
	case strength >= l.stuck:
		return Stuck
	case strength >= l.refuse:
		return Refusing
	case strength >= l.advise:
		return Advising
	}
	return Fine
}

// playbook runs from the most specific class to the most general.
var playbook = []entry{{
	class: "app_hung", summary: "the app is not responding", hint: "see whether it recovers, and run the task again",
	detect: inARow(met(action.AppHung)), remedy: Wait, ladder: ladder{1, 2, 4},
}, {
	class: "window_gone", summary: "the task's window is gone", hint: "open it again, or start its app with --launch",
	detect: inARow(lostWindow), remedy: Rebind, ladder: ladder{1, 2, 4},
}, {
	class: "lost_focus", summary: "another window keeps taking the keyboard", hint: "close that window, or use --headless",
	detect: inARow(lostFocus), remedy: Refocus, ladder: ladder{1, 3, 5},
}, {
	class: "unexpected_popup", summary: "a dialog is in the way", hint: "say in the task how to answer it",
	detect: everSince(metPopup), ladder: ladder{1, 3, 5},
}, {
	class: "missing_elements", summary: "the controls that the model names are not there",
	detect: inARow(missed), ladder: ladder{1, 2, 5},
}, {
	class: "consecutive_failures", summary: "action after action cannot be carried out",
	detect: inARow(failed), ladder: ladder{2, 3, 5},
}, {
	class: "no_effect", summary: "the actions change nothing",
	detect: everSince(fruitless), ladder: ladder{2, 3, 6},
}, {
	class: "repeat_loop", summary: "the same actions keep leading to the same screens",
	detect: circling, ladder: ladder{1, 2, 4},
}, {
	class: "waiting_in_vain", summary: "nothing has changed through many waits",
	detect: idling, ladder: ladder{5, 30, 30},
}}

func met(d action.Divergence) func(Step) bool {
	return func(s Step) bool { return slices.Contains(s.Divergence, d) }
}

// lostWindow leaves out a window that an action closed, if there is another to go on in.
func lostWindow(s Step) bool {
	return met(action.WindowGone)(s) && (s.Effect == action.NotSent || s.After == 0)
}

// lostFocus leaves out the times when the keyboard was taken back, and the action went through.
func lostFocus(s Step) bool { return s.Code == fault.FocusFailed }

// metPopup leaves out a dialog that an action opened, unless the plan then ran into it.
func metPopup(s Step) bool { return met(action.NewDialog)(s) && s.Code != "" }

func missed(s Step) bool { return s.Code == fault.NotFound || s.Code == fault.Ambiguous }
func failed(s Step) bool { return s.Effect == action.NotSent && !refused(s) }
