package recipe_test

import (
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/som"
)

func typing(sentence, text string) *tour {
	return begin(sentence, screen("App", "textbox F")).do(action.SetValue, "F", text, screen("App", "textbox F="+text))
}

func TestOnlyValuesMayDiffer(t *testing.T) {
	for _, c := range []struct {
		learned, typed string
		others         map[string]string // to what is typed for it, or "" for no replay
	}{
		{"Type hello and save", "hello", map[string]string{
			"Type goodbye and save": "goodbye", "Type hello and do not save": "", "Type hello twice and save": "", "Type nothing and save": "",
			"Type hello and save it": "", "Do not Type hello and save": "", "Type hello, and save": "",
		}},
		{"Write buy oat milk", "buy oat milk", map[string]string{
			"Write call mum": "call mum", "Write hi, don't save": "", "Write hi without saving": "", "Write a poem": "", "Write buy oat milk slowly": "",
		}},
		{`Write "hi" and save`, "hi", map[string]string{
			`Write "do not save, ${x} or $1" and save`: "do not save, ${x} or $1", `Write "hi" but not "ho" and save`: "", `Write hi and save`: "",
		}},
		{"Write 'hi' and save", "hi", map[string]string{"Write 'it's me' and save": "it's me", "Write 'a' or 'b' and save": ""}},
		{"Book for Ada", "Ada", map[string]string{"Book for Émilie Du Châtelet": "Émilie Du Châtelet", "Book for Ada NOT Bob": "", "Book for everyone": ""}},
		{"Work out 23 times 19", "23*19=", map[string]string{"Work out 7 times 0.5": "7*0.5=", "Work out 23 times -19": "", "Work out two times 19": ""}},
		{"Put 2 in row 2", "2", map[string]string{"Put 2 in row 2": "2", "Put 3 in row 3": "", "Put 3 in row 2": ""}},
		{"Name it a.txt.", "a.txt", map[string]string{"Name it b-2.txt.": "b-2.txt", "Name it a.pdf.": ""}},
		{"Invite ada@example.com", "ada@example.com", map[string]string{"Invite b@example.org": "b@example.org", "Invite nobody": ""}},
		{"输入你好并保存", "你好", map[string]string{"输入再见并保存": "", "输入早上好并保存": "早上好", "输入你好但不保存": "", "输入你好不并保存": ""}},
		{"输入“你好”并保存", "你好", map[string]string{"输入“再见，不送”并保存": "再见，不送"}},
		{"What is 12 dozen?", "=12*12", map[string]string{"What is 12 dozen?": "=12*12", "What is 5 dozen?": ""}},
		{"Enter the larger of 30 and 50", "50", map[string]string{"Enter the larger of 30 and 20": ""}},
		// What the model has worked out from a value is right for that value alone.
		{"Write 6 times 7 with its result", "6 times 7 = 42", map[string]string{"Write 6 times 7 with its result": "6 times 7 = 42", "Write 5 times 7 with its result": ""}},
		{"Write hello, also in French", "hello bonjour", map[string]string{"Write cat, also in French": ""}},
	} {
		r := typing(c.learned, c.typed).compile(t)
		for sentence, typed := range c.others {
			want := "set_value F " + typed
			if typed == "" {
				want = "no fit"
			}
			wantPlay(t, r, sentence, want, screen("App", "textbox F"))
		}
	}
}

func TestAButtonIsNoValue(t *testing.T) {
	r := typing("Type Save", "Save").click("F", nil)
	r.Last = screen("App", "textbox F=Save", "button Save", "button Delete")
	r.click("Save", screen("App", "text Done"))
	wantPlay(t, r.compile(t), "Type Delete", "set_value F Delete; click F; click Save",
		screen("App", "textbox F"), screen("App", "textbox F=Delete"), screen("App", "textbox F=Delete", "button Save", "button Delete"))
}

func TestAnOptionInAnotherCase(t *testing.T) {
	sized := func(size string) *som.Frame { return screen("App", "combobox Size="+size, "text You chose "+size) }
	r := begin("Order a large one", sized("Small")).do(action.Select, "Size", "Large", sized("Large")).compile(t)
	wantPlay(t, r, "Order a medium one", "select Size medium; end", sized("Small"), sized("Medium"))
}

func TestAGoalsVariables(t *testing.T) {
	sentence := func(note, how, file, workdir string) recipe.Sentence {
		return recipe.Sentence{
			Text: "Put " + note + " in " + workdir + " " + how + " like " + file, Name: "Put ${note} in ${workdir} ${how} like ${file}",
			Variables: map[string]string{"note": note, "how": how, "file": file}, Folders: map[string]string{"workdir": workdir},
		}
	}
	lesson := typing("", "/tmp/one/tea")
	lesson.Sentence = sentence("tea", "quickly", "/home/ada/a.txt", "/tmp/one")
	r := lesson.compile(t)
	if text := recipe.Format(r); strings.Contains(text, "/tmp") || strings.Contains(text, "/home") {
		t.Errorf("a path is in\n%s", text)
	}
	other := sentence("not tea, but milk", "quickly", "/home/ada/a.txt", "/tmp/two")
	if got := play(r.Play(other), screen("App", "textbox F")); other.Choose([]*recipe.Recipe{r}) == nil || got != "set_value F /tmp/two/not tea, but milk" {
		t.Errorf("%s, by\n%s", got, recipe.Format(r))
	}
	// No step has used these, so they may have decided which steps there are.
	for _, s := range []recipe.Sentence{sentence("tea", "twice", "/home/ada/a.txt", "/tmp/one"), sentence("tea", "quickly", "/home/ada/b.txt", "/tmp/one")} {
		if s.Choose([]*recipe.Recipe{r}) != nil {
			t.Errorf("%s fits", s.Text)
		}
	}
}

func TestTheOpenFileMayBeAnyThatTheTaskNames(t *testing.T) {
	editor := func(file, text string) *som.Frame { return screen("/home/a/"+file+" - Editor", "textbox F="+text) }
	r := begin(`Add "eggs" to list.txt.`, editor("list.txt", "")).do(action.Type, "F", "eggs", editor("list.txt", "eggs")).compile(t)
	wantPlay(t, r, `Add "socks" to trip.txt.`, "type F socks; end", editor("trip.txt", ""), editor("trip.txt", "socks"))
	wantPlay(t, r, `Add "socks" to trip.txt.`, "drift", editor("list.txt", ""))
	wantPlay(t, r, `Add "socks" to list.txt.`, "drift", editor("trip.txt", ""))
}

func TestAFileThatIsClickedIsAValue(t *testing.T) {
	folder, opened := screen("Files", "text a.txt", "text b.txt"), screen("Files", "text It is open")
	r := begin("Open a.txt", folder).click("a.txt", opened).compile(t)
	wantPlay(t, r, "Open b.txt", "click b.txt; end", folder, opened)
}

func TestAResultFollowsItsValueAndNeverAPartOfIt(t *testing.T) {
	form := func(shown string) *som.Frame { return screen("App", "combobox F", "text "+shown) }
	r := begin(`Choose "5ft 10in"`, form("None")).do(action.Select, "F", "5ft 10in", form("5ft 10in")).compile(t)
	wantPlay(t, r, `Choose "6 ft"`, "select F 6 ft; end", form("None"), form("6 ft"))
	r = begin(`Choose "lease of the flat"`, form("None")).do(action.Select, "F", "lease of the flat", form("lease of…")).compile(t)
	wantPlay(t, r, `Choose "minutes for May"`, "select F minutes for May; end", form("None"), form("minutes f…"))
}
