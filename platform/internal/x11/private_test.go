//go:build linux

package x11_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/platform/internal/x11"
)

// TestMain lets a test start this binary again as a process that it can kill.
func TestMain(m *testing.M) {
	ctx, config := context.Background(), x11.Config{Env: os.Environ(), KeyDelay: time.Second}
	switch os.Getenv("HELPER") {
	case "type":
		d, _ := x11.Open(ctx, config)
		windows, _ := d.Windows(ctx)
		_ = d.Type(ctx, windows[0], runesFrom('一', 200))
	case "hold":
		d, _ := x11.Open(ctx, config)
		_, _, err := d.Hold(ctx, "the helper")
		fmt.Println(err)
		<-time.After(time.Minute)
	case "own":
		d, _ := x11.OpenPrivate(ctx, config, image.Pt(800, 600))
		_, _ = d.Start(platform.Command{Args: []string{"galculator"}}, nil)
		_, _ = d.Start(platform.Command{Args: []string{"setsid", "sh", "-c", "trap '' TERM; echo $DISPLAY $XDG_RUNTIME_DIR; sleep 600"}}, os.Stdout)
		<-time.After(time.Minute)
	default:
		m.Run()
	}
}

func startHelper(t *testing.T, env platform.Env, job string) *exec.Cmd {
	t.Helper()
	helper := exec.CommandContext(t.Context(), os.Args[0])
	helper.Env = env.With("HELPER=" + job)
	output, err := os.Create(filepath.Join(t.TempDir(), "output"))
	must(t, err)
	defer output.Close()
	helper.Stdout, helper.SysProcAttr = output, &syscall.SysProcAttr{Setpgid: true}
	must(t, helper.Start())
	return helper
}

// processesWith returns the command lines of the processes that inherited a variable.
func processesWith(variable string) (commands []string) {
	paths, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range paths {
		if environ, _ := os.ReadFile(path); strings.Contains(string(environ), variable+"\x00") {
			command, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "cmdline"))
			commands = append(commands, string(command))
		}
	}
	return commands
}

func TestNothingOutlivesAKilledOwner(t *testing.T) {
	t.Parallel()
	ours := "OURS=" + t.TempDir()
	owner := startHelper(t, platform.Env(os.Environ()).With(ours), "own")
	var display, runtimeDir string
	desktest.Eventually(t, "the desktop is up", func() bool {
		said, _ := os.ReadFile(owner.Stdout.(*os.File).Name())
		n, _ := fmt.Sscan(string(said), &display, &runtimeDir)
		return n == 2
	})
	if running := strings.Join(processesWith(ours), " "); !strings.Contains(running, "Xvfb") || !strings.Contains(running, "at-spi2-registryd") {
		t.Fatalf("running: %q", running)
	}
	must(t, syscall.Kill(-owner.Process.Pid, syscall.SIGKILL))
	_ = owner.Wait()
	desktest.Eventually(t, "its processes and its folder are gone", func() bool {
		_, err := os.Stat(filepath.Dir(runtimeDir))
		return os.IsNotExist(err) && len(processesWith(ours)) == 0
	})
}

func TestAnAppsTemporaryFilesGoWithTheDesktop(t *testing.T) {
	t.Parallel()
	var sockets []string
	t.Run("browser and office", func(t *testing.T) {
		d := desktest.Desktop(t)
		ws := desktest.Launch(t, d, desktest.Browser("about:version"), "soffice --calc")
		table, _ := os.ReadFile("/proc/net/unix")
		for _, w := range append(desktest.Look(t, ws).Others, desktest.Look(t, ws).Window) {
			open := desktest.Run(t, d, "sh", "-c", fmt.Sprintf("readlink /proc/%d/fd/*; true", w.PID))
			for line := range strings.Lines(string(table)) {
				if row := strings.Fields(line); len(row) == 8 && row[7][0] == '/' && strings.Contains(open, "socket:["+row[6]+"]") {
					sockets = append(sockets, row[7])
				}
			}
		}
	})
	if all := fmt.Sprint(sockets); !strings.Contains(all, "OSL_PIPE") || !strings.Contains(all, "SingletonSocket") {
		t.Fatalf("the apps listened at %s", all)
	}
	for _, path := range sockets {
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is left", path)
		}
	}
}

func TestAFrozenDisplayIsGivenUp(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	xvfb, err := syscall.Getpgid(desktest.Look(t, desktest.Launch(t, d, "galculator")).Window.PID) // it leads the group
	must(t, err)
	must(t, syscall.Kill(xvfb, syscall.SIGSTOP))
	desktest.Eventually(t, "the display counts as gone", func() bool {
		_, err := d.Windows(t.Context())
		return fault.CodeOf(err) == fault.Desktop
	})
}

func TestDesktopsSideBySideAreApart(t *testing.T) {
	t.Parallel()
	a, b := desktest.Desktop(t), desktest.Desktop(t)
	must(t, a.Move(t.Context(), image.Pt(10, 20)))
	must(t, b.Move(t.Context(), image.Pt(30, 40)))
	if got := desktest.Run(t, a, "xdotool", "getmouselocation") + desktest.Run(t, b, "xdotool", "getmouselocation"); !strings.HasPrefix(got, "x:10 y:20") || !strings.Contains(got, "x:30 y:40") {
		t.Errorf("the pointers are at %s", got)
	}
	if a.Env().Get("HOME") == b.Env().Get("HOME") || a.Env().Get("HOME") == os.Getenv("HOME") {
		t.Error("HOME is shared")
	}
	_, err := x11.Open(t.Context(), x11.Config{Env: a.Env().With("XAUTHORITY=" + b.Env().Get("XAUTHORITY"))})
	if fault.CodeOf(err) != fault.Desktop {
		t.Errorf("with the other's cookie: %v", err)
	}
}

func TestTheWindowManagerHasNoMenu(t *testing.T) {
	t.Parallel()
	d := desktest.Desktop(t)
	frame := desktest.Look(t, desktest.Launch(t, d, "galculator"))
	for at, w := range map[image.Point]platform.Window{{900, 600}: {}, frame.Window.Outer.Min.Add(image.Pt(100, 8)): frame.Window} {
		for _, button := range []platform.Button{platform.Left, platform.Right} {
			must(t, d.Click(t.Context(), w, at, button, 1))
		}
	}
	must(t, d.Activate(t.Context(), frame.Window))
	ws := desktest.Launch(t, d, "mousepad") // an open menu would keep the window manager from showing it
	windows, err := ws.Stack(t.Context())
	must(t, err)
	for _, w := range windows {
		if w.Kind == platform.Popup {
			t.Errorf("a popup is open: %+v", w)
		}
	}
}

func TestTheMiddleOfThreeMonitors(t *testing.T) {
	t.Parallel()
	whole, err := x11.OpenPrivate(t.Context(), x11.Config{Env: os.Environ()}, image.Pt(2400, 600))
	must(t, err)
	defer whole.Close()
	for i, name := range []string{"left", "middle", "right"} {
		desktest.Run(t, whole, "xrandr", "--setmonitor", name, fmt.Sprintf("800/200x600/150+%d+0", 800*i), "none")
	}
	if _, err := x11.Open(t.Context(), x11.Config{Env: whole.Env(), Monitor: "top"}); !strings.Contains(fmt.Sprint(fault.From(err).Evidence), "middle, 800x600 at 800,0") {
		t.Errorf("an unknown monitor gives %v", err)
	}
	d, err := x11.Open(t.Context(), x11.Config{Env: whole.Env(), Monitor: "middle"})
	must(t, err)
	defer d.Close()

	desktest.Launch(t, whole, "xlogo -bg red -geometry 400x200+600+300") // astride the left edge
	frame := desktest.Look(t, desktest.Launch(t, d))
	if area := frame.Pixels.Rect; area.Min.X != 800 || area.Max.X != frame.Window.Outer.Max.X {
		t.Errorf("the picture covers %v of window %v", area, frame.Window.Outer)
	}
	if got := frame.Pixels.RGBAAt(frame.Window.Bounds.Max.X-3, frame.Window.Bounds.Min.Y+3); got != (color.RGBA{255, 0, 0, 255}) {
		t.Errorf("the window's background is %v", got)
	}
	if err := d.Click(t.Context(), frame.Window, image.Pt(700, 350), platform.Left, 1); err == nil {
		t.Error("a click on another monitor was sent")
	}
}

func TestALeasedDesktopStandsUntilItsLeaseRunsOut(t *testing.T) {
	t.Parallel()
	ours, memo := "OURS="+t.TempDir(), desktest.NewMemo(t, "Memo")
	options := desktop.Options{Private: true, Env: platform.Env(os.Environ()).With(ours)}
	first, err := desktop.Open(t.Context(), options)
	must(t, err)
	desktest.Launch(t, first, memo.Command)
	options.Address = first.Address()
	must(t, desktop.Lease(options.Address, time.Minute))
	must(t, first.Close())

	second, err := desktop.Open(t.Context(), options)
	must(t, err)
	desktest.Launch(t, second, "galculator")
	memo.Do("show still here")
	must(t, second.Close())
	must(t, desktop.Lease(options.Address, time.Second))
	desktest.Eventually(t, "its processes and its folder are gone", func() bool {
		_, err := os.Stat(options.Address)
		return os.IsNotExist(err) && len(processesWith(ours)) == 0
	})
	if _, err := desktop.Open(t.Context(), options); fault.CodeOf(err) != fault.Desktop || desktop.Lease(options.Address, time.Minute) == nil {
		t.Errorf("a desktop that is gone can be had: %v", err)
	}
}
