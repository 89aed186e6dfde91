package main

import (
	"image"
	"os"

	"github.com/spf13/pflag"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/spelling"
)

// vncPasswordVariable has no flag, since arguments show to all.
const vncPasswordVariable = "RUN_TASK_VNC_PASSWORD"

func (o *options) addVNCFlag(flags *pflag.FlagSet) {
	flags.Var((*hostPort)(&o.desktop.VNC), "vnc", "use a VNC server's screen, with the password in "+vncPasswordVariable)
}

// loadVNC takes the password, and refuses the flags that are for a desktop of this machine.
func (o *options) loadVNC() error {
	if o.desktop.VNC == "" {
		return nil
	}
	o.desktop.VNCPassword = os.Getenv(vncPasswordVariable)
	for _, local := range []struct {
		isSet      bool
		flag, hint string
	}{
		{o.desktop.Private, "--headless", "choose the remote desktop or a private one"},
		{o.desktop.Size != image.Point{}, "--screen", "set the size on the remote machine"},
		{o.desktop.Monitor != "", "--monitor", "have the server share only that monitor"},
		{len(o.launch) > 0, "--launch", "open the app on the remote machine first"},
	} {
		if local.isSet {
			return fault.New(fault.Usage, "--vnc does not go with %s", local.flag).WithHint("%s", local.hint)
		}
	}
	return nil
}

// A hostPort is a flag such as localhost:5901. An empty one is refused, or an unset shell variable would choose the person's own screen.
type hostPort string

func (a *hostPort) Type() string   { return "HOST:PORT" }
func (a *hostPort) String() string { return string(*a) }

func (a *hostPort) Set(text string) error {
	*a = hostPort(text)
	return spelling.CheckHostPort(text)
}
