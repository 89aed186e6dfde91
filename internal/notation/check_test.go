package notation_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
)

func TestChecksAreTakenAsWritten(t *testing.T) {
	for source, want := range map[string]string{
		`{text: 007}`:        `{text: "007"}`,
		`{text: 1.10}`:       `{text: "1.10"}`,
		`{text: no}`:         `{text: "no"}`,
		`text: 2026-01-02`:   `{text: "2026-01-02"}`,
		`{"text": "a\nb 合"}`: `{text: "a\nb 合"}`,
		`{element: {role: Button, name: OK, in: Save As}, enabled: FALSE, count: 0}`: `{element: {role: button, name: "OK", in: "Save As"}, enabled: false, count: 0}`,
		`{command: grep "a b" c}`:                    `{command: ["grep", "a b", "c"]}`,
		`{not: {gone: Save}}`:                        `{not: {gone: "Save"}}`,
		`{file: a.txt, equals: ""}`:                  `{file: "a.txt", equals: ""}`,
		`{command: [test, -s, 010], contains: true}`: `{command: ["test", "-s", "010"], contains: "true"}`,
	} {
		check, err := notation.ParseCheck(source)
		if err != nil || check.String() != want || check.Origin != action.User {
			t.Errorf("%s: got %s, %v; want %s", source, check, err, want)
		}
	}
	for source, want := range map[string]time.Duration{"{text: a, timeout: 2}": 2 * time.Second, "{text: a, timeout: 1m}": time.Minute} {
		if check, _ := notation.ParseCheck(source); check.Timeout != want {
			t.Errorf("%s: timeout is %s", source, check.Timeout)
		}
	}
}

func TestBadChecksNameTheirMistake(t *testing.T) {
	for source, want := range map[string]string{
		``:                           "want",
		`437`:                        "want a map",
		`{}`:                         "needs one of",
		`{txet: a}`:                  `did you mean "text"?`,
		`{text: ""}`:                 "it is empty",
		`{text: }`:                   "a value is missing",
		`{text: [a]}`:                "want a plain value",
		`{text: a, text: b}`:         "given twice",
		`{text: a, window: b}`:       `"window" does not go with "text"`,
		`{text: a, contains: b}`:     `"contains" does not go with "text"`,
		`{value: a}`:                 "needs one of",
		`{element: {}}`:              "needs one of",
		`{element: {role: buton}}`:   `did you mean "button"?`,
		`{element: a, checked: may}`: "want true or false",
		`{element: a, count: -1}`:    "want a whole number",
		`{file: a, matches: "("}`:    "missing closing )",
		`{command: ls | wc}`:         "cannot split",
		`{text: a, timeout: soon}`:   "want a time",
		`{text: "open`:               "quoted",
		strings.Repeat("x", 20_000):  "longer than",
		strings.Repeat("{not: ", 9) + "{text: a}" + strings.Repeat("}", 9): "nest 8 deep",
	} {
		_, err := notation.ParseCheck(source)
		if failure := fault.From(err); fault.CodeOf(err) != fault.Usage || !strings.Contains(failure.Message+failure.Hint, want) {
			t.Errorf("%.40s: got %+v, want %q", source, failure, want)
		}
	}
}

// What observe prints can be pasted into a check, whatever a control is called.
func TestAnyCheckRoundTrips(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune("ab 07:,#&*!|>'\"%@`{}[]\\-?\n\té合🙂\u200e\u00a0\x7f")
	word := func() string {
		runes := []rune{'x'}
		for range random.IntN(8) {
			runes = append(runes, alphabet[random.IntN(len(alphabet))])
		}
		random.Shuffle(len(runes), func(i, j int) { runes[i], runes[j] = runes[j], runes[i] })
		return string(runes)
	}
	for range 500 {
		for _, want := range []action.Check{
			{Element: action.Target{Role: "button", Name: word(), Near: word(), In: word()}, Value: new(word())},
			{Gone: action.Target{Name: word()}},
			{Command: []string{word(), word()}, Contains: word()},
		} {
			want.Origin = action.User
			if got, err := notation.ParseCheck(want.String()); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s came back as %s, %v", want, got, err)
			}
		}
	}
}

func TestAnyCommandRoundTrips(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(3, 4)), []rune("ab -'\"\\$`;|&<>()#*\t\n合")
	for range 1000 {
		want := make([]string, 1+random.IntN(3))
		for i := range want {
			for range random.IntN(6) {
				want[i] += string(alphabet[random.IntN(len(alphabet))])
			}
		}
		if got, err := notation.SplitCommand(notation.JoinCommand(want)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q came back as %q, %v", want, got, err)
		}
	}
}
