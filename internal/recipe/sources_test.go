package recipe_test

import (
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/som"
)

func wantModelStep(t *testing.T, r *recipe.Recipe, unsaid string) {
	t.Helper()
	if text := recipe.Format(r); r.ModelStep() == "" || strings.Contains(text, unsaid) {
		t.Errorf("want a step for the model, and no %q, in\n%s", unsaid, text)
	}
}

func TestTextFromRowsThatWereOnlySeenIsTheModels(t *testing.T) {
	r := begin("Copy the names", screen("App", "item Ada", "item Bob", "textbox F")).
		do(action.SetValue, "F", "Ada, Bob", screen("App", "item Ada", "item Bob", "textbox F=Ada, Bob")).compile(t)
	wantModelStep(t, r, "Ada")
}

func TestTextWorkedOutFromAReadIsTheModels(t *testing.T) {
	r := begin("Enter the sum", screen("App", "textbox List=3\n4", "textbox F")).do(action.Read, "List", "3\n4", nil).
		do(action.SetValue, "F", "7", screen("App", "textbox List=3\n4", "textbox F=7")).compile(t)
	wantModelStep(t, r, `"7"`)
}

func TestTheNewestOptionAndAStrangePathAreTheModels(t *testing.T) {
	wantModelStep(t, begin("Choose the newest", screen("App", "combobox V")).do(action.Select, "V", "Jammy", screen("App", "combobox V=Jammy")).compile(t), "Jammy")
	wantModelStep(t, typing(`Write "Hi" and where it is`, "Hi and /srv/acme/x.txt").compile(t), "/srv")
}

func TestSomeRowsOfATableAreNotAllOfThem(t *testing.T) {
	const table = "Ada\tParis\nBob\tRome\nCy\tParis"
	form := func(name string) *som.Frame { return screen("App", "textbox List="+table, "textbox F="+name) }
	r := begin("Enter those from the French capital", form("")).do(action.Read, "List", table, nil).
		do(action.SetValue, "F", "Ada", form("Ada")).do(action.SetValue, "F", "Cy", form("Cy")).compile(t)
	wantModelStep(t, r, "Ada")
}

func TestAFilterThatAllRowsPassedIsNotForgotten(t *testing.T) {
	const table = "Part\tStock\nBolt\t3\nNut\t4"
	form := func(name string) *som.Frame { return screen("App", "textbox List="+table, "textbox F="+name) }
	for _, task := range []string{"Enter the parts with under 50", "Enter the parts that are low in stock", "Enter the low stock"} {
		wantModelStep(t, begin(task, form("")).do(action.Read, "List", table, nil).
			do(action.SetValue, "F", "Bolt", form("Bolt")).do(action.SetValue, "F", "Nut", form("Nut")).compile(t), "Bolt")
	}
}

func TestACounterIsTheResultOfEachRow(t *testing.T) {
	form := func(table, count string) *som.Frame {
		return screen("App", "textbox List="+table, "item Ada", "item Bob", "text "+count+" changes")
	}
	r := begin("Tick them", form("Ada\nBob", "0")).do(action.Read, "List", "Ada\nBob", nil).click("Ada", form("Ada\nBob", "1")).click("Bob", form("Ada\nBob", "2")).compile(t)
	if !wantPlay(t, r, "Tick them", "read List; click Bob; end", form("Bob", "7"), form("Bob", "7"), form("Bob", "8")).Proof() {
		t.Error("it is no proof")
	}
}

func TestRowsAreRepeatedFor(t *testing.T) {
	form := func(table, a, b string) *som.Frame {
		return screen("App", "textbox List="+table, "textbox A="+a, "textbox B="+b)
	}
	const table = "No\tCount\n1\t1\n2\t\n3\t7" // equal cells, and an empty one
	r := begin("Enter them all", form(table, "", "")).do(action.Read, "List", table, nil).
		do(action.SetValue, "A", "1", form(table, "1", "")).do(action.Type, "B", "1", form(table, "1", "1")).
		do(action.SetValue, "A", "2", form(table, "2", "")).
		do(action.SetValue, "A", "3", form(table, "3", "")).do(action.Type, "B", "7", form(table, "3", "7")).compile(t)
	const other = "No\tCount\n8\t9\n5"
	wantPlay(t, r, "Enter them all", "read List; set_value A 8; type B 9; set_value A 5; end",
		form(other, "", ""), form(other, "", ""), form(other, "8", ""), form(other, "8", "9"), form(other, "5", ""))
	for _, unfit := range []string{"Count\tNo\n8\t9", "No\tCount\n{{PIN}}\t9"} {
		wantPlay(t, r, "Enter them all", "read List; drift", form(unfit, "", ""), form(unfit, "", ""))
	}
}

func TestAChoiceHoldsOnlyForWhatItWasMadeOn(t *testing.T) {
	done := screen("App", "text Done")
	for _, c := range []struct {
		tour          *tour
		same, changed *som.Frame
		want          string
	}{
		{begin("Open the oldest", screen("App", "item Ada", "item Bob")).click("Ada", done),
			screen("App", "text 12:00:01", "item Ada", "item Bob"), screen("App", "item Cy", "item Ada", "item Bob"), "click Ada"},
		{begin("If it is late, remind them", screen("App", "text Late", "button Remind")).click("Remind", done),
			screen("App", "text Late", "button Remind"), screen("App", "text Paid", "button Remind"), "click Remind"},
		{begin("Enter the sum", screen("App", "text 3", "text 4", "textbox F")).do(action.SetValue, "F", "7", done),
			screen("App", "text 3", "text 4", "textbox F"), screen("App", "text 3", "text 5", "textbox F"), "set_value F 7"},
		{begin("Approve them all", screen("App", "item A", "item B", "button Approve")).click("Approve", screen("App", "item B", "button Approve")).click("Approve", done),
			screen("App", "item A", "item B", "button Approve"), screen("App", "item A", "item B", "item C", "button Approve"), "click Approve"},
		{begin("Press what it says", screen("App", "text Now press Red", "button Red")).click("Red", done),
			screen("App", "text Now press Red", "button Red"), screen("App", "text Now press Blue", "button Red"), "click Red"},
		{begin("Open the top story", screen("App", "link Rain")).click("Rain", done),
			screen("App", "link Rain"), screen("App", "link Snow", "link Rain"), "click Rain"},
		{begin("Tick all the boxes", screen("App", "checkbox A")).click("A", screen("App", "checkbox A=on")),
			screen("App", "checkbox A"), screen("App", "checkbox A", "checkbox B"), "click A"},
		{begin("Enter its state, paid or open", screen("App", "text paid", "textbox F")).do(action.SetValue, "F", "paid", done),
			screen("App", "text paid", "textbox F"), screen("App", "text open", "textbox F"), "set_value F paid"},
		{begin("Add it on shelf North", screen("App", "combobox Shelf=North", "button Add")).click("Add", done),
			screen("App", "combobox Shelf=North", "button Add"), screen("App", "combobox Shelf=South", "button Add"), "click Add"},
		{begin("Open all", screen("App", "item A")).click("A", done), screen("App", "item A"), withMore(screen("App", "item A")), "click A"},
		{begin("Wave to Ada", screen("App", "text Chat with Ada", "button Wave")).click("Wave", done),
			screen("App", "text Chat with Ada", "button Wave"), screen("App", "text Chat with Bob", "button Wave"), "click Wave"},
	} {
		r := c.tour.compile(t)
		wantPlay(t, r, c.tour.Text, c.want, c.same)
		wantPlay(t, r, c.tour.Text, "drift", c.changed)
	}
}

func TestAReadThatOnlyDecidedMustReadTheSame(t *testing.T) {
	status := func(text string) *som.Frame { return screen("App", "textbox Status="+text, "button Remind") }
	r := begin("Deal with it", status("late")).do(action.Read, "Status", "late", nil).click("Remind", screen("App", "text Done")).compile(t)
	wantPlay(t, r, "Deal with it", "read Status; click Remind", status("late"), status("late"))
	wantPlay(t, r, "Deal with it", "read Status; drift", status("paid"), status("paid"))
}

func TestAnswers(t *testing.T) {
	asking := func(sentence, answer string) *recipe.Recipe {
		lesson := begin(sentence, screen("App", "text Total: 41.50 EUR", "text 3 items"))
		lesson.Answer = answer
		return lesson.compile(t)
	}
	later := screen("App", "text Total: 7.00 USD", "text 12 items")
	for said, want := range map[string]string{"The total is 41.50 EUR": "The total is 7.00 USD", "3": "12", "It comes to 41.50 EUR.": "7.00 USD"} {
		p := asking("What is the total?", said).Play(recipe.Sentence{Text: "What is the total?"})
		if play(p, later, later); p.Answer() != want || !p.Proof() {
			t.Errorf("%q has become %q", said, p.Answer())
		}
	}
	wantModelStep(t, asking("Is it over 40?", "Yes, 41.50"), "41")
	wantModelStep(t, asking("Is it over 40?", "Yes"), "Yes")
	wantModelStep(t, asking("Is it paid or open, and what is the total?", "It is paid, and the total is 41.50 EUR"), "It is paid")
	wantModelStep(t, asking("Get me its state", "Shipped"), "Shipped")
	if r := asking("Tidy up", "All tidy now"); r.ModelStep() != "" || r.Answer != "" {
		t.Errorf("a remark was kept:\n%s", recipe.Format(r))
	}
}

func TestWhatOnlyThePictureShowedIsTheModels(t *testing.T) {
	form := func(answer string) *som.Frame {
		return screen("App", "textbox F="+answer, "button Circle", "button Square", "button Submit")
	}
	wantModelStep(t, begin("Enter the number of boxes", form("")).do(action.Type, "F", "8", form("8")).compile(t), `"8"`)

	thanks := screen("App", "text Thanks")
	seen := begin("Say which figure it is, and submit", form("")).click("Circle", form("chosen")).click("Submit", thanks)
	if r := seen.compile(t); r.ModelStep() != "" {
		t.Errorf("with no word of the picture, a step is the model's in\n%s", recipe.Format(r))
	}
	seen.Moves[0].IsByEye, seen.Moves[1].IsByEye = true, true
	r := seen.compile(t)
	if wantModelStep(t, r, "Circle"); r.Steps[1].Model != "" {
		t.Errorf("the button that the task names is the model's in\n%s", recipe.Format(r))
	}
}

func TestACardIsFoundByTheTextThatTheTaskNames(t *testing.T) {
	inbox := func(sender, subject string) *som.Frame {
		f := screen("Mail", "group "+sender+" "+subject, "text "+sender, "text "+subject)
		f.Elements[2].Parent, f.Elements[3].Parent = 1, 1
		return f
	}
	opened := screen("Mail", "text Reply below")
	r := begin("Open the message from Ada", inbox("Ada", "Lunch today")).click("Ada Lunch today", opened).compile(t)
	wantPlay(t, r, "Open the message from Bob", "click Bob ${*}; end", inbox("Bob", "Invoice"), opened)
	wantPlay(t, r, "Open the message from Bob", "drift", inbox("Cy", "Invoice"))
}
