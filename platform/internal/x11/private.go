//go:build linux

package x11

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/x11/internal/xconn"
)

const (
	startTimeout = 20 * time.Second
	installHint  = "install them: sudo apt-get install xvfb jwm dbus-daemon at-spi2-core fonts-dejavu-core"
)

//go:embed all:skeleton
var skeleton embed.FS

// OpenPrivate starts a desktop of the given size that nobody else sees, with its
// own cookie, buses and HOME. Unless it has a [Lease], it is removed by Close, or when this process dies.
func OpenPrivate(ctx context.Context, config Config, size image.Point) (*Desktop, error) {
	for _, program := range []string{"Xvfb", "jwm", "dbus-daemon"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fault.New(fault.Desktop, "a private desktop needs Xvfb, jwm, D-Bus and AT-SPI, and %s is missing", program).
				WithHint(installHint)
		}
	}
	s, err := newSession()
	if err != nil {
		return nil, fault.New(fault.Desktop, "cannot start a private desktop: %w", err)
	}
	starting, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	d, err := s.boot(starting, config, size)
	if err != nil {
		output := s.lastOutput()
		_ = s.leave()
		if fault.CodeOf(err) == fault.Usage {
			return nil, err
		}
		return nil, cmp.Or[error](ctx.Err(), fault.New(fault.Desktop, "cannot start a private desktop: %w", err).
			WithEvidence(output...).WithHint("if packages are missing, %s", installHint))
	}
	return d, nil
}

func (s *session) boot(ctx context.Context, config Config, size image.Point) (*Desktop, error) {
	cookie := make([]byte, 16)
	rand.Read(cookie)
	if err := s.furnish(cookie); err != nil {
		return nil, err
	}
	s.env = privateEnv(config.Env, s.dir)
	display, err := s.startAndRead(ctx, "Xvfb", "-displayfd", "3", "-screen", "0", fmt.Sprintf("%dx%dx24", size.X, size.Y),
		"-dpi", "96", "-auth", s.env.Get("XAUTHORITY"), "-nolisten", "tcp", "-noreset")
	if err != nil {
		return nil, err
	}
	number, _ := strconv.Atoi(display)
	s.env = s.env.With("DISPLAY=:" + display)
	s.entrust(xconn.SocketPath(number))
	if err := os.WriteFile(s.env.Get("XAUTHORITY"), xconn.AuthorityFile(cookie, display), 0o600); err != nil {
		return nil, err
	}

	bus, err := s.startAndRead(ctx, "dbus-daemon", "--session", "--nofork", "--nosyslog", "--print-address=3",
		"--address=unix:path="+filepath.Join(s.dir, "run", "bus"))
	if err != nil {
		return nil, err
	}
	s.env = s.env.With("DBUS_SESSION_BUS_ADDRESS=" + bus)

	config.Env = s.env
	d, err := Open(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(s.startShell(ctx, d), s.publishEntrance()); err != nil {
		_ = d.Close()
		return nil, err
	}
	d.private, d.Launcher = s, &apps.Launcher{Env: s.env, Private: true, Group: s.group}
	return d, nil
}

// startShell brings up the window manager and the accessibility registry, which
// must both be there before the first app is.
func (s *session) startShell(ctx context.Context, d *Desktop) error {
	if err := s.start(nil, "jwm", "-f", filepath.Join(s.dir, "jwmrc")); err != nil {
		return err
	}
	if err := d.bus.Enable(ctx); err != nil {
		return err
	}
	for !d.hasWindowManager() {
		if hands.Pause(ctx, 2*time.Millisecond) != nil {
			return errors.New("jwm did not start")
		}
	}
	return d.Move(ctx, d.bounds.Max.Sub(image.Pt(1, 1))) // out of the way, where it raises no tooltip
}

func (s *session) furnish(cookie []byte) error {
	files, _ := fs.Sub(skeleton, "skeleton")
	return errors.Join(
		os.Mkdir(filepath.Join(s.dir, "run"), 0o700),
		os.Mkdir(filepath.Join(s.dir, "tmp"), 0o700),
		os.CopyFS(s.dir, files),
		os.WriteFile(filepath.Join(s.dir, "cookie"), xconn.AuthorityFile(cookie), 0o600),
	)
}

func privateEnv(base platform.Env, dir string) platform.Env {
	env := base.With(
		"HOME="+filepath.Join(dir, "home"), "XDG_RUNTIME_DIR="+filepath.Join(dir, "run"), "XAUTHORITY="+filepath.Join(dir, "cookie"),
		"TMPDIR="+filepath.Join(dir, "tmp"), "XDG_SESSION_TYPE=x11", "GDK_BACKEND=x11", "QT_QPA_PLATFORM=xcb", "SAL_USE_VCLPLUGIN=gtk3",
		"GSK_RENDERER=cairo", "ACCESSIBILITY_ENABLED=1", "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1",
		// What would lead an app back to the person's own desktop:
		"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_CURRENT_DESKTOP",
		"WAYLAND_DISPLAY", "WAYLAND_SOCKET", "SWAYSOCK", "I3SOCK", "HYPRLAND_INSTANCE_SIGNATURE", "NIRI_SOCKET", "WAYFIRE_SOCKET",
		"MOZ_ENABLE_WAYLAND", "ELECTRON_OZONE_PLATFORM_HINT", "OZONE_PLATFORM", "NIXOS_OZONE_WL", "SDL_VIDEODRIVER", "SDL_VIDEO_DRIVER",
		"CLUTTER_BACKEND", "EGL_PLATFORM", "ELM_ENGINE", "ECORE_EVAS_ENGINE", "WINIT_UNIX_BACKEND",
		"WINDOWID", "SESSION_MANAGER", "AT_SPI_BUS_ADDRESS", "DBUS_SESSION_BUS_ADDRESS",
		"NO_AT_BRIDGE", "GTK_A11Y", "GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS",
	)
	locale := cmp.Or(env.Get("LC_ALL"), env.Get("LC_CTYPE"), env.Get("LANG"))
	if !strings.Contains(strings.ToLower(locale), "utf") {
		env = env.With("LANG=C.UTF-8", "LC_ALL", "LC_CTYPE")
	}
	return env
}

// startAndRead starts a daemon and returns the line that it writes to descriptor 3 once it is ready.
func (s *session) startAndRead(ctx context.Context, args ...string) (string, error) {
	ready, theirs, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer ready.Close()
	err = s.start(theirs, args...)
	theirs.Close()
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, func() { ready.Close() })()
	line, err := bufio.NewReader(ready).ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("%s did not start", args[0])
	}
	return strings.TrimSpace(line), nil
}
