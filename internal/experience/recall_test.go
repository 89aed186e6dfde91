package experience

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func recalled(t testing.TB, s *Store, task, app string) string {
	t.Helper()
	runs, err := s.Recall(t.Context(), task, app)
	must(t, err)
	var outlines []string
	for _, r := range runs {
		outlines = append(outlines, r.Outline)
	}
	return strings.Join(outlines, ", ")
}

func TestRecallFindsOnlyWhatIsSimilar(t *testing.T) {
	s, long := open(t, t.TempDir()), strings.Repeat("rename every holiday photo ", 1200)
	for outline, task := range map[string]string{
		"wrap": "Turn on word wrap", "sum": "Work out 23 times 19", "notes": "Save the file as notes.txt", "open": "Open the calculator",
		"保存": "把文件保存到桌面", "浏览器": "打开浏览器", "résumé": "Créer un résumé détaillé", "straße": "Größe der Straße ändern",
		"файл": "Сохранить файл на диск", "ja": "ファイルを印刷してください", "ko": "문서를 저장하고 닫기", "th": "บันทึกเอกสารลงในโฟลเดอร์", "long": long,
		"": "Empty the bin",
	} {
		must(t, s.Record(t.Context(), Run{Task: task, Outline: outline, Completed: true}))
	}
	for task, want := range map[string]string{
		"Enable word wrap": "wrap", "ＷＯＲＤ ＷＲＡＰ": "wrap", `"word" -wrap* (`: "wrap", "work out 5 times 7": "sum", "Save the document as report.txt": "notes",
		"保存": "保存", "保存文件": "保存", "请打开浏览器": "浏览器", "CREER UN RESUME": "résumé", "grosse der strasse": "straße", "сохранить ФАЙЛ": "файл",
		"ファイルを印刷する": "ja", "문서 저장": "ko", "บันทึกเอกสาร": "th", long: "long",
		"Open the browser": "", "Turn on line numbers": "", "打开计算器": "", "Book a flight to the moon": "", "Empty the bin": "",
		"the": "", "": "", `"*`: "", "\xff\x00'; --": "", "@": "",
	} {
		if got := recalled(t, s, task, ""); got != want {
			t.Errorf("%.40q recalls %q, want %q", task, got, want)
		}
	}
}

func TestRecallChooses(t *testing.T) {
	s := open(t, t.TempDir())
	record := func(day int, task, app, outline string, completed bool) Run {
		r := Run{time.Unix(int64(day)*86400, 0), task, app, completed, "reason", outline, "folder"}
		must(t, s.Record(t.Context(), r))
		return r
	}
	expect := func(app, want string) {
		t.Helper()
		if got := recalled(t, s, "export sheet to pdf", app); got != want {
			t.Errorf("in %q got %q, want %q", app, got, want)
		}
	}
	first := record(2, "Export sheet to PDF", "Calc", "calc", true)
	if runs, err := s.Recall(t.Context(), first.Task, ""); len(runs) != 1 || runs[0] != first {
		t.Errorf("got %v, %v", runs, err)
	}
	record(1, "export sheet to pdf", "calc", "older", true)
	record(3, "export sheet to pdf", "gnumeric", "gnumeric", true)
	expect("CALC", "calc")
	expect("", "gnumeric")
	record(4, "export sheet 2 to pdf", "calc", "calc", true)
	record(5, "export budget sheet to pdf", "calc", "budget", true)
	record(6, "export payroll sheet to pdf", "calc", "payroll", true)
	expect("calc", "calc, payroll, budget")
	record(7, "export a sheet", "other", "stuck", false)
	expect("calc", "calc, payroll, stuck")
}

func TestOldRunsAreFoundAmongCommonWordsAndRepeats(t *testing.T) {
	s := open(t, t.TempDir())
	runs := []Run{{Task: "save the big file", Outline: "oldest"}}
	for i := range 400 {
		runs = append(runs, Run{Task: fmt.Sprint("save the big file as ", i), Outline: "near"}, Run{Task: "save big file", Outline: fmt.Sprint("repeat ", i)})
	}
	_, err := s.db.Exec("INSERT INTO sqlite_sequence VALUES ('runs', ?)", blockSize-100) // so that they span two blocks
	must(t, err)
	must(t, s.record(t.Context(), runs, maxRuns))
	if got := recalled(t, s, "save the big file", ""); got != "oldest, repeat 399, near" {
		t.Errorf("got %q", got)
	}

	const keep = 703 // which leaves just the second block
	must(t, s.record(t.Context(), []Run{{}}, keep))
	var stale int
	must(t, s.db.QueryRow("SELECT count(*) FROM postings WHERE block = 0").Scan(&stale))
	count, _ := s.CountRuns(t.Context(), "")
	if got := recalled(t, s, "save the big file", ""); got != "repeat 399, near" || count != keep || stale > 0 {
		t.Errorf("after pruning got %q, %d runs and %d stale rows", got, count, stale)
	}
}
