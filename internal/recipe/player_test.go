package recipe_test

import (
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/som"
)

const sending = `Send "hi" as urgent`

func form(note, urgent string, more ...string) *som.Frame {
	return screen("App", append([]string{"textbox Note=" + note, "checkbox Urgent=" + urgent, "button Send", "button Help"}, more...)...)
}

func sender(t *testing.T) *recipe.Recipe {
	return begin(sending, screen("Tip!", "text Did you know", "button Close")).click("Close", form("", "")).click("Help", nil).
		do(action.Type, "Note", "hi", form("hi", "")).click("Urgent", form("hi", "on")).click("Send", form("hi", "on", "text Sent")).compile(t)
}

func TestFindingThePlace(t *testing.T) {
	r, tip, sent := sender(t), screen("Tip!", "text Another tip", "button Close"), form("hi", "on", "text Sent")
	for want, frames := range map[string][]*som.Frame{
		"click Close; type Note hi; click Urgent; click Send; end": {tip, form("", ""), form("hi", ""), form("hi", "on"), sent},
		"type Note hi; click Close; click Urgent; click Send; end": {form("", ""), tip, form("hi", ""), form("hi", "on"), sent},
		"type Note hi; click Send; end":                            {form("", "on"), form("hi", "on"), sent},
		"click Send; end":                                          {sent, sent}, // that one was sent does not mean that this one was
		"drift":                                                    {form("left over", "")},
		"type Note hi; drift":                                      {form("", ""), form("h", "")},
		"click Send; drift":                                        {form("hi", "on"), form("hi", "on", "text Failed")},
		"type Note hi; click Urgent; drift":                        {form("", ""), form("hi", ""), form("hi", "on", "button Send")},
	} {
		wantPlay(t, r, sending, want, frames...)
	}
}

func TestADialogThatIsOpenAlready(t *testing.T) {
	main, options := screen("App", "button Options"), func(state string) *som.Frame { return screen("Options!", "checkbox Wrap="+state) }
	wantPlay(t, begin("Wrap", main).click("Options", options("")).click("Wrap", options("on")).compile(t), "Wrap", "click Wrap; end", options(""), options("on"))
}

func TestAQuestionIsAnsweredOnlyIfItIsTheSameAndOurs(t *testing.T) {
	main, question := screen("App", "button Archive"), func(text string) *som.Frame { return screen("Question!", "text "+text, "button Yes") }
	r := begin("Tidy", main).click("Archive", question("Archive it?")).click("Yes", main).compile(t)
	wantPlay(t, r, "Tidy", "click Archive; drift", main, question("Erase the disk?"))
	wantPlay(t, r, "Tidy", "click Archive; drift", main, main) // the click may have been lost
	wantPlay(t, r, "Tidy", "drift", question("Archive it?"))
}

func TestScrollingGoesAsFarAsIsNeeded(t *testing.T) {
	r := begin("Open Cy", screen("App", "item Ada")).do(action.Scroll, "", "", screen("App", "item Cy"))
	r.Moves[0].Action.Direction = "down"
	scrolling := r.click("Cy", screen("App", "text Open")).compile(t)
	wantPlay(t, scrolling, "Open Ada", "click Ada", screen("App", "item Ada"))
	wantPlay(t, scrolling, "Open Di", "scroll; scroll; click Di", screen("App", "item Ada"), screen("App", "item Cy"), screen("App", "item Di"))
}

func TestResumingRepeatsNothingThatTheModelDid(t *testing.T) {
	renamed := func(note, urgent string, more ...string) *som.Frame {
		return screen("App", append([]string{"textbox Text=" + note, "checkbox Urgent=" + urgent, "button Send", "button Post"}, more...)...)
	}
	typed := moveOf(renamed("", ""), action.SetValue, "Text", "hi", renamed("hi", ""))
	ticked := moveOf(renamed("hi", ""), action.Click, "Urgent", "", renamed("hi", "on"))
	for want, moves := range map[string][]recipe.Move{
		"click Urgent": {typed},
		"click Send":   {typed, ticked},
		"end":          {typed, ticked, moveOf(renamed("hi", "on"), action.Click, "Post", "", renamed("hi", "on", "text Sent"))},
		"lost":         {typed, ticked, moveOf(renamed("hi", "on"), action.Click, "Post", "", renamed("hi", "on", "text Posted"))},
	} {
		p, got := wantPlay(t, sender(t), sending, "drift", renamed("", "")), "lost"
		for _, m := range moves {
			p.Witness(m)
		}
		if p.MayResume() {
			got = play(p, moves[len(moves)-1].After)
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestStepsThatShowNothingAreNoProof(t *testing.T) {
	main := screen("App", "button Apply")
	if p := wantPlay(t, begin("Apply it", main).click("Apply", nil).compile(t), "Apply it", "click Apply; end", main, main); p.Proof() {
		t.Error("it counts as proof")
	}
}

func TestAnErrorIsNoChangeOfFigures(t *testing.T) {
	counted := func(lines ...string) *som.Frame { return screen("App", append(lines, "button Add")...) }
	r := begin("Add one", counted("text Members: 12")).click("Add", counted("text Members: 13")).compile(t)
	if p := wantPlay(t, r, "Add one", "click Add; end", counted("text Members: 4"), counted("text Members: 5")); !p.Proof() {
		t.Error("a new figure is no proof")
	}
	wantPlay(t, r, "Add one", "click Add; drift", counted("text Members: 4"), counted("text Members: 4", "text That name is taken"))
	wantPlay(t, r, "Add one", "click Add; drift", counted("text Members: 4"), screen("Error!", "button OK"))
}

func TestWhatWasLeftFromBeforeIsNoResult(t *testing.T) {
	sent := form("hi", "on", "text Sent")
	p := wantPlay(t, sender(t), sending, "click Send", sent)
	if _, err := p.Next(sent, 0); err == nil {
		t.Error("it did not wait")
	}
	if play(p, sent) != "end" || p.Proof() {
		t.Error("it counts as proof")
	}
}

func TestASwitchThatHidesItsStateNeedsAFailedCheck(t *testing.T) {
	const task = "Turn on word wrap"
	menu := screen("App", "menuitem Word Wrap")
	r := begin(task, menu).click("Word Wrap", screen("App")).compile(t)
	wantPlay(t, r, task, "drift", menu)
	p := r.Play(recipe.Sentence{Text: task})
	if p.IsUndone = true; play(p, menu) != "click Word Wrap" {
		t.Error("it was not replayed")
	}
}

func TestAHealedRecipePressesOnce(t *testing.T) {
	sent := form("hi", "", "text Sent")
	lost := begin(`Send "hi"`, form("", "")).do(action.Type, "Note", "hi", form("hi", "")).click("Send", nil).click("Send", sent)
	lost.Moves[0].Cue, lost.Moves[1].Cue = &recipe.Cue{}, &recipe.Cue{}
	wantPlay(t, lost.compile(t), lost.Text, "type Note hi; click Send; end", form("", ""), form("hi", ""), sent)

	redone := begin(`Send "hi"`, form("", "")).click("Send", form("", "", "text Empty")).do(action.Type, "Note", "hi", form("hi", "", "text Empty")).click("Send", sent)
	redone.Moves[0].Cue, redone.FollowsRefuted = &recipe.Cue{}, true
	wantPlay(t, redone.compile(t), redone.Text, "type Note hi; click Send; end", form("", ""), form("hi", ""), sent)
}

func TestALateDialogOfALaterRowLosesNoStep(t *testing.T) {
	recipes, _, _ := recipe.Parse(`
version: 1
recipes:
  - task: Go
    app: app
    steps:
      - for_each: rows
        steps:
          - {click: {role: button, name: OK}, dialog: "Tip ${row.1}", after: [{window: App}]}
          - {click: {role: button, name: Send}, window: App}`)
	p, main := recipes[0].Play(recipe.Sentence{Text: "Go", Kept: map[string]string{"rows": "a\nb\nc"}}), form("", "")
	if got := play(p, main, main, screen("Tip b!", "button OK"), main, main); got != "click Send; click Send; click OK; click Send; end" {
		t.Error(got)
	}
}

func TestHealingCachesNothingOfASkippedStep(t *testing.T) {
	coded := func(more string) *som.Frame { return screen("App", "textbox Code=4711", "textbox F=4711", more) }
	skipped := &recipe.Cue{Step: typing("Enter 4711", "4711").compile(t).Steps[0]}
	skipped.Text, skipped.After = "4711", nil
	healed := begin("File the code", coded("button File")).do(action.Read, "Code", "4711", nil)
	healed.Moves = append(healed.Moves, recipe.Move{Cue: skipped})
	if text := recipe.Format(healed.click("File", coded("text Done")).compile(t)); strings.Contains(text, "4711") || !strings.Contains(text, "${kept}") {
		t.Error(text)
	}
}

func TestAResultThatHadToBeWaitedForGetsMoreTime(t *testing.T) {
	main := screen("App", "button Export")
	lesson := begin("Export it", main).click("Export", nil).do(action.Wait, "", "", screen("App", "text Exported"))
	hasty := wantPlay(t, lesson.compile(t), "Export it", "click Export", main).Patience(main)
	lesson.Moves[0].WasAwaited = true
	if patient := wantPlay(t, lesson.compile(t), "Export it", "click Export", main).Patience(main); patient <= hasty {
		t.Errorf("it has %s, and had %s", patient, hasty)
	}
}

func TestACounterBehindADialogMustMove(t *testing.T) {
	main := func(ticks, status string) *som.Frame {
		return screen("App", "button Ship", "text Synced "+ticks+" s ago", "text "+status)
	}
	before, question := main("1", "0 changes"), screen("Question!", "text Ship it?", "button OK")
	r := begin("Ship it", before).click("Ship", question).click("OK", main("2", "1 changes")).compile(t)
	wantPlay(t, r, "Ship it", "click Ship; end", before, main("2", "1 changes"))
	wantPlay(t, r, "Ship it", "click Ship; click OK; drift", before, question, main("2", "It is locked"))
	if wantPlay(t, r, "Ship it", "click Ship; click OK; end", before, question, main("2", "0 changes")).Proof() {
		t.Error("a ticker counts as proof")
	}
}

func TestARowOutOfSightIsLookedFor(t *testing.T) {
	r := begin("Open Ada", screen("App", "item Ada")).click("Ada", screen("App", "text Open")).compile(t)
	wantPlay(t, r, "Open Di", "scroll; click Di", withMore(screen("App", "item Ada")), screen("App", "item Di"))
}
