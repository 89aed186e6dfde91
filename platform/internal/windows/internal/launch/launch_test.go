//go:build windows && full

package launch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
	"github.com/runtask/runtask/platform/internal/windows/internal/comtest"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

// TestMain lets this program play a part. Each but the last starts the next, and writes the id of the last to a file.
func TestMain(m *testing.M) {
	self, file := os.Args[0], os.Args[len(os.Args)-1]
	switch part := os.Args[min(1, len(os.Args)-1)]; part {
	case "run", "run-that-saw":
		l := New(os.Environ())
		stub, _ := l.Start(platform.Command{Args: []string{self, "stub", file + ".stub"}}, nil)
		<-stub.Done()
		id, _ := os.ReadFile(file + ".stub")
		if pid, _ := strconv.Atoi(string(id)); part == "run-that-saw" {
			l.Saw([]platform.Window{{PID: pid}})
		}
		_ = os.Rename(file+".stub", file)
		<-time.After(time.Minute)
		l.Close()
	case "stub":
		app := exec.Command(self, "app")
		_ = app.Start()
		_ = os.WriteFile(file, []byte(strconv.Itoa(app.Process.Pid)), 0o600)
	case "app":
		<-time.After(time.Minute)
	default:
		m.Run()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// awaitApp returns the app whose id is written to a file, and a test of whether it ends within a time.
func awaitApp(t *testing.T, file string) (pid int, ends func(time.Duration) bool) {
	for deadline := time.Now().Add(30 * time.Second); pid == 0 && time.Now().Before(deadline); <-time.After(10 * time.Millisecond) {
		id, _ := os.ReadFile(file)
		pid, _ = strconv.Atoi(string(id))
	}
	app := must(windows.OpenProcess(windows.SYNCHRONIZE|windows.PROCESS_TERMINATE, false, uint32(pid)))
	t.Cleanup(func() { _ = windows.TerminateProcess(app, 0) })
	return pid, func(limit time.Duration) bool {
		return must(windows.WaitForSingleObject(app, uint32(limit.Milliseconds()))) == windows.WAIT_OBJECT_0
	}
}

func TestKillEndsAFamilyWhoseParentHasGone(t *testing.T) {
	l, file := New(os.Environ()), filepath.Join(t.TempDir(), "pid")
	defer l.Close()
	stub := must(l.Start(platform.Command{Args: []string{os.Args[0], "stub", file}}, nil))
	<-stub.Done()
	pid, ends := awaitApp(t, file)
	if !stub.Owns(pid) || stub.Owns(os.Getpid()) || stub.Err() != nil {
		t.Errorf("it owns its child: %v, and us: %v; it ended with %v", stub.Owns(pid), stub.Owns(os.Getpid()), stub.Err())
	}
	if stub.Kill(); !ends(20 * time.Second) {
		t.Error("its child lives on")
	}
}

func TestAKilledRunLeavesOnlyWhatHasShownAWindow(t *testing.T) {
	for part, limit := range map[string]time.Duration{"run": 20 * time.Second, "run-that-saw": time.Second} {
		file := filepath.Join(t.TempDir(), "pid")
		run := exec.Command(os.Args[0], part, file)
		must(0, run.Start())
		_, ends := awaitApp(t, file)
		must(0, run.Process.Kill())
		_ = run.Wait()
		if ended := ends(limit); ended != (part == "run") {
			t.Errorf("after a %s, the app has ended: %v", part, ended)
		}
	}
}

func TestProgramsAreFoundAsWindowsWritesThem(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"app.v2.exe", "script.cmd", `120.0.1\chrome_100_percent.pak`} {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(0, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	for program, want := range map[string]fault.Code{"app.v2": "", "APP.V2.EXE": "", `.\app.v2`: "", "script": fault.NotFound, "script.cmd": fault.Usage} {
		if path, err := lookPath(program, platform.Env{"Path=" + dir}, dir); fault.CodeOf(err) != want || err == nil && !isChromium(path) {
			t.Errorf("%s is %q, %v", program, path, err)
		}
	}
}

func TestTheStartMenuHasAppsAndNoTerminals(t *testing.T) {
	data, system := t.TempDir(), must(windows.GetSystemDirectory())
	folder := filepath.Join(data, `Microsoft\Windows\Start Menu\Programs\Tools`)
	must(0, os.MkdirAll(folder, 0o700))
	l := New(platform.Env{"APPDATA=" + data})
	defer l.Close()
	for name, program := range map[string]string{"Schreibblöcke": "notepad.exe", "Prompt": "cmd.exe", "Scripts": "wscript.exe", "Gone": "gone.exe"} {
		must(com.Do(t.Context(), l.shell, 0, time.Minute, func(shell) (any, error) {
			link := must(com.Create(abi.ShellLinkClass, abi.ShellLink))
			must(0, link.SetText(abi.LinkSetPath, filepath.Join(system, program)))
			must(0, link.SetText(abi.LinkSetArguments, `/a "b c"`))
			return nil, link.As(abi.PersistFile).Call(abi.FileSave, uintptr(unsafe.Pointer(win32.UTF16(filepath.Join(folder, name+".lnk")))), 1)
		}))
	}
	if got := fmt.Sprint(l.Apps()); got != "[{Schreibblöcke Schreibblöcke notepad []}]" {
		t.Errorf("the apps are %s", got)
	}
	if args, err := l.FindApp("notepad", "x & y.txt"); err != nil || !slices.Equal(args[1:], []string{"/a", "b c", "x & y.txt"}) {
		t.Errorf("the command is %q, %v", args, err)
	}
	for _, option := range []string{"/p", " /p", " --gpu-launcher=x", "\u00a0-x", "−x", `a" /p "b`, "a＂ /p ＂b", "a\n/p"} {
		if _, err := l.FindApp("notepad", option); fault.CodeOf(err) != fault.HardDenied {
			t.Errorf("%q for a document: %v", option, err)
		}
	}
	for _, document := range []string{`C:\a - b\“c”.txt`, `\\server\share\-a.txt`, "https://shop.test/?q=%22a%22"} {
		if args, err := l.FindApp("notepad", document); err != nil || args[len(args)-1] != document {
			t.Errorf("the command for %q is %q, %v", document, args, err)
		}
	}
}

func fakeItem(name, id string) *comtest.Object {
	allocate := windows.NewLazySystemDLL("ole32.dll").NewProc("CoTaskMemAlloc")
	return comtest.New(comtest.Methods{abi.ItemName: func(a comtest.Args) {
		memory, _, _ := allocate.Call(512)
		copy(comtest.At[[256]uint16](memory)[:], windows.StringToUTF16(map[uint32]string{abi.NameShown: name, abi.NameInFolder: id}[uint32(a[0])]))
		*comtest.At[uintptr](a[1]) = memory
	}})
}

func TestPackagedAppsAreListedAndActivated(t *testing.T) {
	const id = "Microsoft.WindowsCalculator_8wekyb3d8bbwe!App"
	left := []*comtest.Object{
		fakeItem("Terminal", "Microsoft.WindowsTerminal_8wekyb3d8bbwe!App"), fakeItem("Rechner", id),
		fakeItem("Ubuntu", "CanonicalGroupLimited.Ubuntu_79rhkp1fndgsc!ubuntu"), fakeItem("Word", "Microsoft.Office.WINWORD.EXE.15"),
		fakeItem("Alpine", "36828agowa338.AlpineWSL_my43bytk1c4nr!AlpineWSL"), nil,
	}
	items := comtest.New(comtest.Methods{abi.ItemsNext: func(a comtest.Args) { left[0].Give(a[1]); left = left[1:] }})
	folder := comtest.New(comtest.Methods{abi.ItemBind: func(a comtest.Args) { items.Give(a[3]) }})
	var asked string
	app := exec.Command(os.Args[0], "app")
	activator := comtest.New(comtest.Methods{abi.ActivateApp: func(a comtest.Args) {
		if asked = comtest.Text(a[0]) + " " + comtest.Text(a[1]); app.Process == nil {
			<-time.After(50 * time.Millisecond) // a process's time of birth is coarse
			must(0, app.Start())
		}
		*comtest.At[uint32](a[3]) = uint32(app.Process.Pid)
	}})
	l := &Launcher{shell: com.NewApartment(func() (shell, error) {
		return shell{func(string) *com.Object { return folder.Take() }, func() (*com.Object, error) { return activator.Take(), nil }}, nil
	})}
	defer l.Close()
	installed := l.installed()
	if len(installed) != 1 || installed[0].Name != "Rechner" || installed[0].Program != "WindowsCalculator" {
		t.Fatalf("the apps are %+v", installed)
	}
	command := platform.Command{Args: installed[0].Command("a b")}
	first := must(l.Start(command, nil))
	defer first.Kill()
	again := must(l.Start(command, nil))
	if !strings.HasSuffix(asked, id+` "a b"`) || !first.Owns(app.Process.Pid) || again.Owns(app.Process.Pid) {
		t.Errorf("asked for %s; the first start owns it: %v, and the second: %v", asked, first.Owns(app.Process.Pid), again.Owns(app.Process.Pid))
	}
}
