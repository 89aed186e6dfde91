package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/eye"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/som/locate"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

type observeCommand struct {
	options
	image string
}

type observation struct {
	Window       string            `json:"window"`
	App          string            `json:"app"`
	Gap          platform.Gap      `json:"gap,omitempty"`
	Elements     []observedElement `json:"elements"`
	Text         []string          `json:"text"`
	OtherWindows []string          `json:"other_windows"`
}

type observedElement struct {
	Mark   int           `json:"mark"`
	Role   platform.Role `json:"role"`
	Name   string        `json:"name"`
	Value  string        `json:"value,omitempty"`
	ID     string        `json:"id,omitempty"`
	States []string      `json:"states,omitempty"`
	BBox   [4]int        `json:"bbox"`
	// Drawn is set for what was found in the picture.
	Drawn bool `json:"drawn,omitempty"`
	// Target is empty where no description fits this element alone.
	Target string `json:"target,omitempty"`
}

func newObserveCommand(out *console) *cobra.Command {
	var c observeCommand
	command := &cobra.Command{
		Use:   "observe",
		Short: "Show what the model would get of the front window",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context(), out) },
	}
	flags := command.Flags()
	flags.StringVar(&c.image, "image", "", "save the marked picture in this `file`")
	flags.BoolVar(&c.json, "json", false, "print JSON")
	c.addWindowFlags(flags)
	c.addDesktopFlags(flags)
	return command
}

func (c *observeCommand) run(ctx context.Context, out *console) error {
	frame, err := c.look(ctx, out)
	if err != nil {
		return err
	}
	if c.image != "" {
		if err := c.savePicture(frame); err != nil {
			return err
		}
	}
	if c.json {
		out.json(describeFrame(frame))
	} else {
		printFrame(out, frame)
	}
	return nil
}

func (c *observeCommand) look(ctx context.Context, out *console) (*som.Frame, error) {
	if err := c.load(); err != nil {
		return nil, err
	}
	d, err := desktop.Open(ctx, c.desktop)
	if err != nil {
		return nil, err
	}
	defer out.close(d)
	ws, _, end := c.watch(d, out)
	defer end()
	return c.firstLook(ctx, ws)
}

// watch returns a workspace that reads pictures, knows the names of remembered controls, and covers where others have typed secrets.
func (o *options) watch(d platform.Desktop, out *console) (_ *workspace.Workspace, _ *album.Album, end func()) {
	veil := secret.NewVeil(d, secret.Set{})
	veil.ShareCovers() // it adds none
	ws, seeing := workspace.New(veil, o.Exclude), eye.New(veil, o.OCRLanguages, experience.PagesIn(o.home, out.notice), out.notice)
	ws.Sight = seeing.See
	return ws, seeing.Album, seeing.Close
}

func (o *options) firstLook(ctx context.Context, ws *workspace.Workspace) (*som.Frame, error) {
	if err := ws.Open(ctx, o.launch, o.windows); err != nil {
		return nil, err
	}
	frame, err := ws.Look(ctx)
	if err == nil && frame.Window.ID == 0 {
		err = fault.New(fault.WindowGone, "there is no window to observe, other than terminals").WithHint("open one, or add --launch APP")
	}
	return frame, err
}

func (c *observeCommand) savePicture(frame *som.Frame) error {
	picture, err := frame.Picture(som.View{MaxBytes: c.PictureBytes})
	if err != nil {
		return err
	}
	return writePicture(c.image, picture.Data)
}

func writePicture(path string, data []byte) error {
	data, err := convertFor(path, data)
	if err == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	if err != nil {
		return fault.New(fault.Usage, "cannot save the picture: %w", err)
	}
	return nil
}

// convertFor makes a picture what its file's name says that it is.
func convertFor(path string, data []byte) ([]byte, error) {
	decoded, format, err := image.Decode(bytes.NewReader(data))
	var converted bytes.Buffer
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case err != nil:
	case extension == ".png" && format != "png":
		err = png.Encode(&converted, decoded)
	case (extension == ".jpg" || extension == ".jpeg") && format != "jpeg":
		err = jpeg.Encode(&converted, decoded, nil)
	default:
		return data, nil
	}
	return converted.Bytes(), err
}

func describeFrame(f *som.Frame) observation {
	o := observation{
		Window: f.Window.Title, App: f.Window.App, Gap: f.Gap,
		Elements: []observedElement{}, Text: []string{}, OtherWindows: []string{},
	}
	for mark := range f.Marks {
		e := f.Marked(mark + 1)
		o.Elements = append(o.Elements, observedElement{
			Mark: e.Mark, Role: e.Role, Name: e.Name, Value: e.Value, ID: e.ID, States: e.States(), Drawn: e.IsDrawn(),
			BBox: trace.BoxOf(e.Bounds), Target: targetText(f, e),
		})
	}
	o.Text = append(o.Text, f.TextLines()...)
	for _, w := range f.Others {
		o.OtherWindows = append(o.OtherWindows, w.Title)
	}
	return o
}

func targetText(f *som.Frame, e *som.Element) string {
	if target, unique := locate.TargetFor(f, e); unique {
		return target.String()
	}
	return ""
}

func printFrame(out *console, f *som.Frame) {
	o := describeFrame(f)
	out.say("Window: %s of app %s", excerpt.Quote(o.Window, 200), excerpt.Quote(o.App, 100))
	if caveat := f.Caveat(); caveat != "" {
		out.say("Note: %s.", caveat)
	}
	var rows [][]string
	for _, e := range o.Elements {
		element := f.Marked(e.Mark)
		target := cmp.Or(e.Target, "(no target fits only this "+element.String()+")")
		rows = append(rows, []string{fmt.Sprint(e.Mark), string(e.Role), target + element.Status()})
	}
	out.say("\n%s", table("MARK\tROLE\tTARGET", rows))
	if len(o.Text) > 0 {
		out.say("\nOther text:\n%s", strings.Join(o.Text, "\n"))
	}
	for i, title := range o.OtherWindows {
		if i == 0 {
			out.say("\nOther windows:")
		}
		out.say("%s", excerpt.Quote(title, 200))
	}
}
