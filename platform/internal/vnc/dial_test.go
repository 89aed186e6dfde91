//go:build linux

package vnc_test

import (
	"image"
	"io"
	"net"
	"testing"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/platform/internal/vnc"
)

func TestPassword(t *testing.T) {
	t.Parallel()
	server := desktest.StartVNC(t)
	_, err := vnc.Open(t.Context(), configFor(t, server.Address, "wrong"))
	desktest.WantFault(t, err, fault.Desktop, "does not accept the password", "RUN_TASK_VNC_PASSWORD")
	_, err = vnc.Open(t.Context(), configFor(t, server.Address, ""))
	desktest.WantFault(t, err, fault.Desktop, "wants a password", "RUN_TASK_VNC_PASSWORD")

	config := configFor(t, server.Address, server.Password+" and more than 8 bytes")
	config.Env = config.Env.With("RUN_TASK_VNC_PASSWORD="+server.Password, "DISPLAY=local")
	d := open(t, config)
	if env := d.Env(); len(env) != 1 {
		t.Errorf("commands would get %q", env)
	}
	desktest.Must(t, d.Close())
	_, err = d.Capture(t.Context(), d.Bounds())
	desktest.WantFault(t, err, fault.Desktop, "has been closed")
}

func TestServersThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	for says, want := range map[string]string{
		"SSH-2.0-OpenSSH_9.2\r\n":                           `is not a VNC server: it greets with "SSH-2.0-Open"`,
		"RFB 003.008\n\x02\x13\x1e":                         "VeNCrypt (19), Apple Remote Desktop (30)",
		"RFB 003.003\n\x00\x00\x00\x00\x00\x00\x00\x04full": `turns us away, saying "full"`,
		"": "does not answer",
	} {
		address, _ := serve(t, func(conn net.Conn) {
			_, _ = io.WriteString(conn, says)
			_, _ = io.Copy(io.Discard, conn)
		})
		config := configFor(t, address, "")
		if says == "" {
			config = vnc.Impatient(config, 200*time.Millisecond, time.Minute, time.Minute)
		}
		_, err := vnc.Open(t.Context(), config)
		desktest.WantFault(t, err, fault.Desktop, want)
	}

	address, stop := serve(t, func(net.Conn) {})
	_, err := vnc.Open(t.Context(), configFor(t, address, ""))
	desktest.WantFault(t, err, fault.Desktop, "hung up")
	stop()
	_, err = vnc.Open(t.Context(), configFor(t, address, ""))
	desktest.WantFault(t, err, fault.Desktop, "connection refused", "start the server")
	_, err = desktop.Open(t.Context(), desktop.Options{VNC: address, Size: image.Pt(800, 600)})
	desktest.WantFault(t, err, fault.Usage, "have a size")
	_, err = vnc.Open(t.Context(), configFor(t, "no port", ""))
	desktest.WantFault(t, err, fault.Usage, "bad VNC address")
}
