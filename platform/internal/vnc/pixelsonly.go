package vnc

import (
	"context"
	"image"
	"os"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/apps"
)

// pixelsOnly is the [platform.Accessibility] and the [platform.Launcher] of a protocol that carries neither.
type pixelsOnly struct{}

func errNoTree() error { return fault.New(fault.Unsupported, "VNC carries no accessibility tree") }

// CheckAccessibility always fails, with fault.Unsupported.
func (pixelsOnly) CheckAccessibility(context.Context) error { return errNoTree() }

func (pixelsOnly) Tree(context.Context, []platform.Window) (platform.Tree, error) {
	return platform.Tree{Gap: platform.NoTree}, nil
}

func (pixelsOnly) Read(context.Context, platform.Element, string) (string, error) {
	return "", errNoTree()
}

func (pixelsOnly) SetValue(context.Context, platform.Element, string) error { return errNoTree() }

func (pixelsOnly) Cover(context.Context, platform.Element, image.Point) (platform.Element, bool) {
	return platform.Element{}, false
}

func (pixelsOnly) Options(context.Context, platform.Element) ([]platform.Element, error) {
	return nil, errNoTree()
}

func (pixelsOnly) Choose(context.Context, platform.Element) error { return errNoTree() }

func (pixelsOnly) Shortcuts(context.Context, platform.Element) []platform.Chord { return nil }

func (pixelsOnly) Submitter(context.Context, platform.Element) (platform.Element, bool) {
	return platform.Element{}, false
}

func (pixelsOnly) Apps() []platform.App { return nil }

// FindApp says what to do in its message, since a model gets no hint.
func (pixelsOnly) FindApp(name, _ string) ([]string, error) {
	return nil, fault.New(fault.Unsupported, "cannot launch %q over VNC: open it on the remote machine, from its own menus or icons", name)
}

func (pixelsOnly) Start(c platform.Command, _ *os.File) (platform.Process, error) {
	if len(c.Args) == 0 {
		return nil, apps.Check(c)
	}
	return nil, fault.New(fault.Usage, "cannot start %q over VNC", c.Args[0]).
		WithHint("open the app, or run the command, on the remote machine first")
}
