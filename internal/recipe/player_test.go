package recipe_test

import (
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/som"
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
