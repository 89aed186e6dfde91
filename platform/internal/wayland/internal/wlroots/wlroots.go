//go:build linux

// Package wlroots is the desktop of sway: pixels and input by the protocols of wlroots, windows by
// sway's own socket, and trees and menus by AT-SPI. Call [Open].
package wlroots

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
	"github.com/runtask/runtask/platform/internal/atspi"
	"github.com/runtask/runtask/platform/internal/hands"
	"github.com/runtask/runtask/platform/internal/repaint"
	"github.com/runtask/runtask/platform/internal/seat"
	"github.com/runtask/runtask/platform/internal/wayland/internal/keymap"
	"github.com/runtask/runtask/platform/internal/wayland/internal/sway"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wire"
	"github.com/runtask/runtask/platform/internal/wayland/internal/wlr"
)

// pace is the least time between two looks for a change. Each also waits for the monitor's next frame.
const pace = 8 * time.Millisecond

// Config is that of package wayland.
type Config struct {
	Env      platform.Env
	Monitor  string
	KeyDelay time.Duration
}

// A Desktop is a [platform.Desktop] on sway.
type Desktop struct {
	platform.Accessibility
	platform.Launcher
	platform.Input
	platform.Seat

	config   Config
	conn     *wire.Conn
	client   *wlr.Client
	sway     *sway.Conn
	bus      *atspi.Client
	monitor  string // an output's name, or "" for all
	hosts    map[int]bool
	owners   owners
	popups   popups
	poller   *repaint.Poller
	presence *presence
	seat     *seat.Seat
	hands    *hands.Hands
}

// Open takes over a connection to the compositor at a socket, which has what [wlr.Offered] asks for.
func Open(ctx context.Context, conn *wire.Conn, socket string, config Config) (_ *Desktop, err error) {
	d := &Desktop{config: config, conn: conn, hosts: apps.Ancestors(), Launcher: &apps.Launcher{Env: config.Env}}
	if d.sway, err = dialSway(ctx, conn, socket, config.Env); err == nil {
		if err = d.prepare(ctx, socket); err != nil {
			d.sway.Close()
		}
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return d, nil
}

// dialSway also tries sway's usual path, since SWAYSOCK is unset in a service, and out of date in an old tmux.
func dialSway(ctx context.Context, conn *wire.Conn, socket string, env platform.Env) (*sway.Conn, error) {
	peer := conn.Peer()
	usual := filepath.Join(filepath.Dir(socket), fmt.Sprintf("sway-ipc.%d.%d.sock", peer.Uid, peer.Pid))
	for _, path := range []string{usual, env.Get("SWAYSOCK")} {
		if ipc, err := sway.Dial(ctx, path, peer.Pid); err == nil {
			return ipc, nil
		}
	}
	return nil, fault.New(fault.Desktop, "no desktop: %s does not say where its windows are, so no click could be checked",
		cmp.Or(apps.Program(int(peer.Pid)), "this compositor")).
		WithHint("of the wlroots compositors only sway does, through SWAYSOCK; add --headless to use a private desktop")
}

func (d *Desktop) prepare(ctx context.Context, socket string) (err error) {
	keys := keymap.New()
	if d.client, err = wlr.NewClient(ctx, d.conn, keys); err != nil {
		return err
	}
	if d.monitor, err = findMonitor(d.client.KnownOutputs(), d.config.Monitor); err != nil {
		return err
	}
	d.presence = &presence{Desktop: d, clipboard: d.client.Clipboard()}
	// With the compositor's process in its name, the folder of a session that has ended is never taken up again.
	if d.seat, err = seat.Open(fmt.Sprintf("%s.run-task.%d", socket, d.conn.Peer().Pid), d.presence); err != nil {
		return err
	}
	d.bus = atspi.NewRelativeClient(d.config.Env)
	d.poller = repaint.NewPoller(glance{d}, pace)
	d.hands = hands.New(ctx, newDevice(d, keys), d.seat, hands.Config{KeyDelay: d.config.KeyDelay})
	d.Accessibility, d.Input, d.Seat = d.bus, d.hands, d.seat
	return nil
}

// Start implements [platform.Launcher]. Once the keyboard that it last used has gone, as another run's does,
// a seat gives new apps no keymap, which crashes Chromium. So we use ours.
func (d *Desktop) Start(c platform.Command, output *os.File) (platform.Process, error) {
	if err := d.client.Keys(context.Background(), keymap.Twitch()); err != nil {
		return nil, err
	}
	return d.Launcher.Start(c, output)
}

// System implements [platform.Desktop].
func (*Desktop) System() platform.System { return platform.Linux }

// Name says which desktop this is.
func (d *Desktop) Name() string {
	return "sway on " + cmp.Or(d.config.Env.Get("WAYLAND_DISPLAY"), "wayland-0")
}

// Env returns the environment in which a program shows on this desktop.
func (d *Desktop) Env() platform.Env { return d.config.Env }

// Address is empty, since the desktop is not a private one.
func (*Desktop) Address() string { return "" }

// Close implements [platform.Desktop].
func (d *Desktop) Close() error {
	d.hands.Wait()
	d.seat.Close()
	d.presence.bequeath()
	d.poller.Close()
	d.bus.Close()
	d.client.Close()
	d.sway.Close()
	return nil
}

// CheckAccessibility reports whether apps have a bus to offer their trees on.
func (d *Desktop) CheckAccessibility(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	if err := d.bus.Reach(ctx); err != nil {
		return fault.New(fault.Desktop, "no accessibility bus, so controls get no marks and menus are unknown: %w", err).
			WithHint("install at-spi2-core, and start sway with a session bus, or add --headless")
	}
	return nil
}

// CheckInput reports whether sway has taken our keyboard and pointer, and would pass on what they send.
func (d *Desktop) CheckInput(ctx context.Context) error {
	if err := d.presence.CheckUnlocked(ctx); err != nil || d.client.HasDevices() {
		return err
	}
	return fault.New(fault.Desktop, "sway has not added our keyboard and pointer to its seat").
		WithHint("check the seat and input sections of its config, or add --headless")
}
