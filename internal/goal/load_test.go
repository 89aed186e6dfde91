package goal

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/notation"
)

const checked = "\nexpect: {text: a}\n"

func mustLoad(t *testing.T, name, text string, vars map[string]string) *Goal {
	t.Helper()
	g, mistakes := Load(desktest.File(t, name, text), Given{Vars: vars})
	for _, m := range mistakes {
		t.Fatalf("%s\n%s", m.Located(), text)
	}
	return g
}

// meaning decodes a goal's steps as a run would, and puts them into words.
func meaning(g *Goal) string {
	r := newReader(g, notation.Value{Text: "/w d"})
	s, _ := r.script()
	var lines []string
	for _, n := range slices.Concat(s.setup, s.steps) {
		switch step := r.step(n); {
		case step.command != nil:
			lines = append(lines, fmt.Sprintf("run %q", step.command))
		case step.checks != nil:
			lines = append(lines, fmt.Sprint(step.checks))
		case step.sentence != "":
			lines = append(lines, "do "+step.sentence)
		default:
			lines = append(lines, step.exact.String())
		}
	}
	return strings.Join(lines, "; ")
}

func TestStepsMeanWhatIsWritten(t *testing.T) {
	for written, want := range map[string]string{
		`type: 007`:        `type "007"`,
		`type: 1.10`:       `type "1.10"`,
		`type: no`:         `type "no"`,
		`type: 2026-01-02`: `type "2026-01-02"`,
		`type: null`:       `type "null"`,
		"type: \"a\tb\"":   `type "a\tb"`,
		`Press: Ctrl+S`:    `press Ctrl+S`,
		`type: {{PIN}}`:    `type "{{PIN}}"`,
		`type: {target: 名前, text: ${price} €}`:    `type "1.50 €" in "名前"`,
		`type: $${price} $${HOME}`:                `type "$1.50 ${HOME}"`,
		`type: ${tricky}`:                         `type "${price}"`,
		`click: {role: Button, name: OK}`:         `click {role: button, name: "OK"}`,
		`click: {target: OK, optional: true}`:     `click "OK"`,
		`click: {target: A, keys: Shift}`:         `click "A" holding Shift`,
		`scroll: {direction: Down, amount: 5}`:    `scroll down 5`,
		`set_value: {target: A, text: ""}`:        `set_value "A"`,
		`wait: 2s`:                                `wait 2`,
		`wait`:                                    `wait`,
		`launch: mousepad ${workdir}/a.txt`:       `launch "mousepad '/w d/a.txt'"`,
		`run: cp ${workdir}/a 'b c'`:              `run ["cp" "/w d/a" "b c"]`,
		`expect: {file: a, matches: "^${price}"}`: `[{file: "a", matches: "^1\\.50"}]`,
		`do: Pay ${price}`:                        `do Pay 1.50`,
		`<<: *tip`:                                `click "Close"`,
	} {
		g := mustLoad(t, "g.yaml", "x-tip: &tip {click: Close}\nvars: {price: 1.50}\nsteps:\n  - "+written+checked, map[string]string{"tricky": "${price}"})
		if got, _, _ := strings.Cut(meaning(g), `; [{text: "a"}]`); got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestSetupIsOneCommandOrSeveral(t *testing.T) {
	for written, want := range map[string]string{
		`make seed`:                   `run ["make" "seed"]`,
		`[touch, a b]`:                `run ["touch" "a b"]`,
		`[/bin/sh, a.sh]`:             `run ["/bin/sh" "a.sh"]`,
		"|\n  sh -c 'a\n  b' \\\n  c": `run ["sh" "-c" "a\nb" "c"]`,
		"\n  - make\n  - sync":        `run ["make"]; run ["sync"]`,
		`[[touch, a], {run: b}]`:      `run ["touch" "a"]; run ["b"]`,
	} {
		if got := meaning(mustLoad(t, "g.yaml", "setup: "+written+checked, nil)); !strings.HasPrefix(got, want+"; [") {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = "steps:\n  - type: |\n      é 007\n      🙂/\n  - press: Ctrl+S\nexpect:\n  - text: 1.10\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(plain, "\n", "\r\n"))
	for name, text := range map[string]string{
		"plain.yaml": plain, "bom.yml": "\ufeff" + plain, "crlf.YAML": strings.ReplaceAll(plain, "\n", "\r\n"), "utf16.yaml": utf16,
		"marked.yaml": "---\n" + plain + "---\n",
		"tabs.json":   "{\n\t\"steps\": [{\"type\": \"\\u00e9 007\\n\\ud83d\\ude42\\/\\n\"}, {\"press\":\"Ctrl+S\"}],\n\t\"expect\": [{\"text\": 1.10}]\n}",
	} {
		if got, want := meaning(mustLoad(t, name, text, nil)), `type "é 007\n🙂/\n"; press Ctrl+S; [{text: "1.10"}]`; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestEveryMistakeIsFoundAtItsPlace(t *testing.T) {
	var text strings.Builder
	var want []string
	for i, line := range [][2]string{
		{`lauch: mousepad`, `1: unknown key "lauch"`},
		{`vars: {a: "${b}"}`, `11: unknown variable "b"`},
		{`secrets: [PIN]`},
		{`allow: [everything]`, `9: cannot allow`},
		{`limits: {steps: 0}`, `17: want more than 0`},
		{`teardown: rm ${rows}`, `11: unknown variable "rows"`},
		{`setup: [sync, mkdir made]`, `8: this may be one command or several`},
		{`steps:`},
		{`  - clik: Save   `, `5: unknown step "clik"`},
		{`  - type: {target: 名前}`, `11: type needs "text"`},
		{`  - press: Ctrl+Foo  `, `12: unknown key "Foo"`},
		{`  - type: #hash`, `5: a value is missing`},
		{`  - click: {name: 合計, role: buton}`, `29: unknown role "buton"`},
		{`  - set_value: Name`, `16: set_value takes a map`},
		{`  - {type: a, click: b}`, `15: a step has one verb`},
		{`  - {type: a, Type: b}`, `15: a step has one verb`},
		{`  - {do: a, optional: true}`, `13: unknown key "optional"`},
		{`  - Save the file`, `5: a step is a verb`},
		{`  - type: "{{PINN}}"`, `11: there is no secret {{PINN}}`},
		{`  - read: {target: List, as: rows}`},
		{`  - run: sh -c "echo ${rows}"`, `10: text from a screen or a table would be run`},
		{`  - launch: ${rows}`, `13: text from a screen or a table would be run`},
		{`  - run: ls | wc`, `10: cannot split`},
		{`  - for_each: ${rows}`, `5: for_each needs "steps"`},
		{`  - type: ${row.Name}`, `11: unknown variable "row.Name"`},
		{`  - run: [sh, -c, --, "${rows}"]`, `23: text from a screen or a table would be run`},
		{`  - run: "mkdir a\ntouch b"`, `10: these lines would be joined`},
		{`  - {save_as: a, overwrite: true}`, `29: overwrite belongs inside save_as`},
		{`  - press: [tab, enter]`, `12: press takes one value`},
		{`  - click: {target: a, keys: ctrl+a}`, `12: a click can hold only`},
		{`  - drag: {to: a, via: [[1, 2]]}`, `19: unknown key "via"`},
		{`  - zoom: x`, `5: unknown step "zoom"`},
		{`  - expect: Saved`, `13: a check is a map`},
		{`expect: {text: a, file: b}`, `9: "file" does not go with "text"`},
	} {
		if text.WriteString(line[0] + "\n"); line[1] != "" {
			want = append(want, fmt.Sprintf("g.yaml:%d:%s", i+1, line[1]))
		}
	}
	_, mistakes := Load(desktest.File(t, "g.yaml", text.String()), Given{})
	for i, m := range mistakes {
		if i >= len(want) || !strings.Contains(m.Located().Message, want[i]) {
			t.Fatalf("mistake %d is %s, want %q", i+1, m.Located(), want[min(i, len(want)-1)])
		}
	}
	if len(mistakes) != len(want) {
		t.Errorf("found %d mistakes of %d", len(mistakes), len(want))
	}
}

func TestFilesThatAreRefusedWhole(t *testing.T) {
	bomb, doubling := "x-0: &a0 [x, x, x, x, x, x, x, x, x]\n", "vars:\n  v0: xxxxxxxx\n"
	for i := range 40 {
		bomb += fmt.Sprintf("x-%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
		doubling += fmt.Sprintf("  v%d: ${v%d}${v%[2]d}\n", i+1, i)
	}
	for want, text := range map[string]string{
		"has no check":                         "steps: [{click: Save, guard: {text: a}}]",
		"expect has no check":                  "expect: []",
		"would end before":                     "task: Book room #12" + checked,
		"a goal is a map":                      "",
		"either task or steps":                 "task: a\nsteps: []" + checked,
		"has version 2":                        "version: 2\nnews: 1",
		"2:2: did not find expected":           "a: [b\nc: d",
		"a second document":                    "name: a\n---\nname: b",
		"would be a tag":                       "task: !important now" + checked,
		`variable "to" has no value`:           `{"vars": {"to": null}, "expect": {"text": "a"}}`,
		"up to 256 KB":                         strings.Repeat("# a\n", 70_000),
		"nest more than 24 deep":               strings.Repeat("[", 100) + strings.Repeat("]", 100),
		"depth":                                strings.Repeat("[", 200_000),
		"values nest":                          "x-a: &a [*a]",
		"with its aliases expanded":            bomb,
		"with its variables put in":            doubling + checked,
		"absent.csv: no such file":             "steps: [{for_each: absent.csv, steps: []}]" + checked,
		"a for_each cannot be inside another":  "steps: [{run: a}, {for_each: a.csv, steps: [{for_each: b.csv, steps: []}]}]" + checked,
		`there is a variable "workdir" alread`: "steps: [{read: {target: a, as: workdir}}]" + checked,
	} {
		if _, mistakes := Load(desktest.File(t, "g.yaml", text), Given{}); len(mistakes) == 0 || !strings.Contains(mistakes[0].Located().Message, want) {
			t.Errorf("%.40q: got %v, want %q", text, mistakes, want)
		}
	}
}

// Whatever a slip of the hand makes of a goal, it is read or refused at a place within the file.
func TestAnyDamageIsSurvived(t *testing.T) {
	source, err := os.ReadFile("../../examples/rows.yaml")
	if err != nil {
		t.Fatal(err)
	}
	random, path := rand.New(rand.NewPCG(5, 5)), filepath.Join(t.TempDir(), "g.yaml")
	pieces := strings.Split("|\n|: |- |{|}|[|]|${|&a |*a|\"|'|#|\t|  |<<: |? |!|\u2028|\x00", "|")
	for range 1500 {
		text := string(source)
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text))
			text = text[:at] + pieces[random.IntN(len(pieces))] + text[min(len(text), at+random.IntN(12)):]
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		g, mistakes := Load(path, Given{})
		if (g == nil) == (len(mistakes) == 0) || slices.ContainsFunc(mistakes, func(m Mistake) bool { return m.Line < 1 || m.Column < 1 }) {
			t.Fatalf("got %v and %+v for\n%s", g, mistakes, text)
		}
	}
}

func TestFindTakesEachGoalOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"g/b.yml", "g/a.YAML", "g/sub/c.json", "g/rows.csv", "g/goal.schema.json", "g/_data/d.json", "g/.hidden.yaml"} {
		if err := Create(name, "{}"); err != nil {
			t.Fatal(err)
		}
	}
	if err := cmp.Or(Create("other/e.yaml", "{}"), os.Symlink("../other", "g/t"), os.Symlink("..", "g/sub/up")); err != nil {
		t.Fatal(err)
	}
	if got, err := Find([]string{"./g/b.yml", "g/", "g/sub"}); fmt.Sprint(got) != "[./g/b.yml g/a.YAML g/sub/c.json g/t/e.yaml]" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}
