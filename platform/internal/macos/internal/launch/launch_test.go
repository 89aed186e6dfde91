//go:build unix

package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/macos/internal/fakemac"
)

// installation has JSON for its property lists, as the fake reads them. Its open(1) prints its arguments.
var installation = map[string]string{
	"Calculator.app/Contents/Info.plist":                                                               `{"CFBundleIdentifier": "com.apple.calculator", "CFBundleExecutable": "Calculator"}`,
	"Calculator.app/Contents/MacOS/Calculator":                                                         "",
	"Calculator.app/Contents/MacOS/helper":                                                             "#!/bin/sh\necho directly \"$@\"",
	"Calculator.app/Contents/Resources/InfoPlist.loctable":                                             `{"zh_CN": {"CFBundleDisplayName": "计算器"}, "zh_TW": {"CFBundleName": "計算機"}, "LocProvenance": {"de": 1}}`,
	"Tools/Chat.app/Contents/Info.plist":                                                               `{"CFBundleIdentifier": "test.chat", "CFBundleExecutable": "Electron"}`,
	"Tools/Chat.app/Contents/Resources/de.lproj/InfoPlist.strings":                                     `{"CFBundleName": "Plausch"}`,
	"Tools/Chat.app/Contents/Frameworks/Electron Framework.framework/Resources/chrome_100_percent.pak": "",
	"Utilities/Terminal.app/Contents/Info.plist":                                                       `{"CFBundleIdentifier": "com.apple.Terminal", "CFBundleExecutable": "Terminal"}`,
	"Novel.app/Contents/Info.plist": `{"CFBundleExecutable": "n",
		"CFBundleDocumentTypes": [{"CFBundleTypeRole": "Shell", "LSItemContentTypes": ["public.unix-executable"]}]}`,
	"Python 3.13/Python Launcher.app/Contents/Info.plist": `{"CFBundleIdentifier": "org.python.PythonLauncher", "CFBundleExecutable": "Python Launcher"}`,
	"Broken.app/Contents/Info.plist":                      `<`,
	"open":                                                "#!/bin/sh\necho \"$@\"",
	"open-and-wait":                                       "#!/bin/sh\nexec /bin/sleep 60",
}

func install(t *testing.T) (*fakemac.Mac, *Launcher, string) {
	fake, dir := fakemac.New(t), t.TempDir()
	for name, content := range installation {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return fake, &Launcher{Mac: fake.Native, Folders: []string{dir, dir}, Opener: filepath.Join(dir, "open")}, dir
}

func TestAppsAreKnownInEveryLanguageAndTerminalsInNone(t *testing.T) {
	fake, l, dir := install(t)
	for language, name := range map[string]string{"en-US": "Calculator", "zh-Hans-CN": "计算器", "zh-Hant-TW": "計算機"} {
		fake.Language = language
		if got := fmt.Sprint(l.Apps()); got != "[{"+name+" com.apple.calculator Calculator []} {Chat test.chat Electron []}]" {
			t.Errorf("in %s, the apps are %s", language, got)
		}
	}
	for name, bundle := range map[string]string{"计算器": "Calculator.app", "calculator": "Calculator.app", "plausch": "Tools/Chat.app", "test.chat": "Tools/Chat.app"} {
		if args, err := l.FindApp(name, "a b"); err != nil || len(args) != 2 || args[0] != filepath.Join(dir, bundle) {
			t.Errorf("%s is %q, %v", name, args, err)
		}
	}
	for _, name := range []string{"Terminal", "com.apple.Terminal", "Novel", "Python Launcher", "Broken", ""} {
		if _, err := l.FindApp(name, ""); fault.CodeOf(err) != fault.NotFound {
			t.Errorf("%q: got %v, want it not to be found", name, err)
		}
	}
}

func TestWhatIsRunForACommand(t *testing.T) {
	fake, l, dir := install(t)
	check := func(line, want string) {
		t.Helper()
		output, err := os.Create(filepath.Join(dir, "output"))
		if err != nil {
			t.Fatal(err)
		}
		defer output.Close()
		p, err := l.Start(platform.Command{Args: strings.Fields(line), Dir: dir}, output)
		if err != nil {
			t.Fatal(err)
		}
		<-p.Done()
		printed, _ := os.ReadFile(output.Name())
		if got := strings.ReplaceAll(strings.TrimSpace(string(printed)), dir, "~"); got != want || p.Err() != nil {
			t.Errorf("%s ran %q, want %q; %v", line, got, want, p.Err())
		}
	}
	check("./Calculator.app sums.txt https://a.test/", "-a ~/Calculator.app -W ~/sums.txt https://a.test/")
	check("Tools/Chat.app", "-a ~/Tools/Chat.app -W --args --force-renderer-accessibility")
	fake.AddApp("/private/var/AppTranslocation/Calculator.app/Contents/MacOS/Calculator")
	check("./Calculator.app sums.txt", "-a ~/Calculator.app ~/sums.txt")
	check("./Calculator.app -mode basic", "-a ~/Calculator.app -n -W --args -mode basic")
	check("Calculator.app/Contents/MacOS/Calculator sums.txt", "-a ~/Calculator.app -n -W ~/sums.txt")
	check("Calculator.app/Contents/MacOS/helper sums.txt", "directly sums.txt")

	for _, missing := range []string{"Calculator", "./Missing.app", "./Tools"} {
		if _, err := l.Start(platform.Command{Args: []string{missing}, Dir: dir}, nil); fault.CodeOf(err) != fault.NotFound {
			t.Errorf("%s: got %v", missing, err)
		}
	}
}

func TestOnlyTheInstanceThatWasStartedIsOwnedAndKilled(t *testing.T) {
	fake, l, dir := install(t)
	l.Opener = filepath.Join(dir, "open-and-wait")
	program := filepath.Join(dir, "Calculator.app/Contents/MacOS/Calculator")
	earlier := fake.AddApp(program)
	p, err := l.Start(platform.Command{Args: []string{program}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer p.Kill()
	if p.Owns(earlier.PID) || p.Owns(0) {
		t.Error("it owns something before the app has started")
	}
	stranger, ours, child, later := fake.AddApp("/bin/ls"), fake.AddApp(program), fake.AddApp("/bin/ls"), fake.AddApp(program)
	child.Parent = ours.PID
	for app, want := range map[*fakemac.App]bool{earlier: false, stranger: false, ours: true, child: true, later: false} {
		if p.Owns(app.PID) != want {
			t.Errorf("Owns of process %d is not %v", app.PID, want)
		}
	}
	p.Kill()
	<-p.Done()
	if got, want := fmt.Sprint(fake.Apps[1:]), fmt.Sprint([]*fakemac.App{earlier, stranger, later}); got != want {
		t.Errorf("left running: %s, want %s", got, want)
	}
}
