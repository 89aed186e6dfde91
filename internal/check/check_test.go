package check_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/check"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/notation"
)

func wantVerdicts(t *testing.T, checker *check.Checker, verdicts map[string]bool) {
	t.Helper()
	for source, want := range verdicts {
		parsed, err := notation.ParseCheck(source)
		if err != nil {
			t.Fatal(err)
		}
		if !want {
			parsed.Timeout = 300 * time.Millisecond
		}
		if verdict, err := checker.Await(t.Context(), parsed); err != nil || verdict.Holds != want {
			t.Errorf("%s: got %+v, %v", source, verdict, err)
		}
	}
}

func TestFilesAndCommands(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"plain": "café\nmilk\n", "windows": "\ufeffcafé\r\nmilk\r\n", "latin": "caf\xe9\nmilk", "utf16": "\xff\xfec\x00a\x00f\x00\xe9\x00\n\x00m\x00i\x00l\x00k\x00",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		wantVerdicts(t, &check.Checker{}, map[string]bool{fmt.Sprintf(`{file: %s, equals: "café\nmilk"}`, name): true})
	}
	wantVerdicts(t, &check.Checker{Env: []string{"WHERE=there"}}, map[string]bool{
		`{file: plain}`: true, `{file: absent}`: false, `{not: {file: absent}}`: true,
		`{file: plain, contains: milk, matches: "^m.lk$"}`: true, `{file: plain, contains: tea}`: false, `{file: plain, equals: milk}`: false,
		`{command: [printenv, WHERE], contains: there}`: true, `{command: [echo, $WHERE], contains: there}`: false, `{not: {command: ["false"]}}`: true,
		// What cannot be found out is true neither way.
		`{command: [no-such-program]}`: false, `{not: {command: [no-such-program]}}`: false, `{not: {command: [sleep, 9]}}`: false,
		`{not: {file: ., contains: a}}`: false, `{not: {command: [sh, -c, "kill -9 $$"]}}`: false,
	})
}

func TestAFileThatComesLateIsWaitedFor(t *testing.T) {
	t.Chdir(t.TempDir())
	time.AfterFunc(300*time.Millisecond, func() { _ = os.WriteFile("late", nil, 0o600) })
	wantVerdicts(t, &check.Checker{}, map[string]bool{`{file: late}`: true})
}

func TestOnlyTheUserReadsFilesAndRunsCommands(t *testing.T) {
	for _, c := range []action.Check{{File: "x"}, {Command: []string{"true"}}, {Not: &action.Check{File: "x", Origin: action.User}}} {
		c.Origin = action.Model
		if _, err := (&check.Checker{}).Await(t.Context(), c); fault.CodeOf(err) != fault.HardDenied {
			t.Errorf("%s: got %v", c, err)
		}
	}
}

func TestTheScreen(t *testing.T) {
	d := desktest.Desktop(t)
	desktest.Launch(t, d, "featherpad "+desktest.File(t, "other.txt", "not ours"))
	ws := desktest.Launch(t, d, "mousepad "+desktest.File(t, "sum.txt", "The sum is 14370."+strings.Repeat("\n", 2)), "galculator")
	wantVerdicts(t, &check.Checker{Workspace: ws}, map[string]bool{
		`{text: sum is 14370}`: true, `{text: 437}`: false, `{text: not ours}`: false, `{text: Save As}`: false,
		`{window: sum.txt}`: true, `{window: Save As}`: false,
		`{element: MR, enabled: false}`: true, `{element: MR, enabled: true}`: false, `{element: File, count: 2}`: true,
		`{element: {role: textbox, in: galculator}, value: 0}`: true, `{element: {role: textbox}, value: 0}`: false,
		`{gone: Cancel}`: true, `{gone: AC}`: false,
	})
}

func TestNothingIsGoneFromAMinimisedWindow(t *testing.T) {
	d := desktest.Desktop(t)
	ws := desktest.Launch(t, d, "galculator")
	desktest.Run(t, d, "xdotool", "getactivewindow", "windowminimize", "--sync")
	wantVerdicts(t, &check.Checker{Workspace: ws}, map[string]bool{`{gone: AC}`: false, `{text: AC}`: false})
}

func TestNothingIsGoneFromAWindowThatCannotBeRead(t *testing.T) {
	ws := desktest.Launch(t, desktest.Desktop(t), "xcalc")
	wantVerdicts(t, &check.Checker{Workspace: ws}, map[string]bool{
		`{gone: AC}`: false, `{not: {text: DEG}}`: false, `{element: AC, count: 0}`: false, `{window: Calculator}`: true,
	})
}
