package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/exam"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/ocr"
	"github.com/runtask/runtask/internal/workspace"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/providers"
)

func newDoctorCommand(out *console) *cobra.Command {
	var o options
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the desktop and the model, and say how to mend each fault",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := o.load(); err != nil {
				return err
			}
			ctx, c := cmd.Context(), &checkup{out: out}
			c.desktop(ctx, o)
			c.ocr(ctx, o.OCRLanguages)
			if model, err := o.connect(ctx, out.notice); err != nil {
				c.report("model", "", err)
			} else {
				c.model(ctx, model)
			}
			if c.faults > 0 && ctx.Err() == nil {
				return exitStatus(exitFault)
			}
			return ctx.Err()
		},
	}
	o.addDesktopFlags(command.Flags())
	o.addModelFlags(command.Flags())
	return command
}

// A checkup prints a line for each thing that it looks at.
type checkup struct {
	out    *console
	faults int
}

func (c *checkup) report(subject, whenWell string, err error) (well bool) {
	if err == nil {
		c.out.say("%s    %-8s %s", c.out.verdict("ok", true), subject, whenWell)
		return true
	}
	c.faults++
	c.out.say("%s  %-8s %s", c.out.verdict("FAIL", false), subject, explain(fault.From(err), strings.Repeat(" ", 15)))
	return false
}

func (c *checkup) desktop(ctx context.Context, o options) {
	d, err := desktop.Open(ctx, o.desktop)
	if err != nil {
		c.report("desktop", "", err)
		return
	}
	defer c.out.close(d)
	_, err = d.Capture(ctx, d.Bounds())
	if address := o.desktop.VNC; address != "" {
		c.report("desktop", fmt.Sprintf("VNC server %s, %dx%d, can be captured; it has pixels and no tree", address, d.Bounds().Dx(), d.Bounds().Dy()), err)
		c.report("input", "the server reads our input, but would not say if it only let us watch", d.CheckInput(ctx))
		return
	}
	c.report("desktop", fmt.Sprintf("display %s, %dx%d, can be captured", d.Env().Get("DISPLAY"), d.Bounds().Dx(), d.Bounds().Dy()), err)
	ws, _, end := o.watch(d, c.out)
	defer end()
	c.report("tree", "the accessibility bus answers"+frontWindowNote(ctx, ws), d.CheckAccessibility(ctx))
	c.report("input", "the pointer and the keys obey", d.CheckInput(ctx))
}

// ocr only warns if tesseract is missing, since apps with a tree do not need it.
func (c *checkup) ocr(ctx context.Context, wanted []string) {
	reader := ocr.New(wanted)
	defer reader.Close()
	err := reader.Check(ctx)
	if errors.Is(err, exec.ErrNotFound) || err != nil && len(wanted) == 0 {
		err = fmt.Errorf("no text is read in apps with no tree: %w", err)
		c.out.say("warn  %-8s %s", "ocr", explain(fault.From(err), strings.Repeat(" ", 15)))
		return
	}
	languages, _ := reader.Languages(ctx) // its error is Check's
	c.report("ocr", "tesseract reads "+strings.Join(languages, ", "), err)
}

func frontWindowNote(ctx context.Context, ws *workspace.Workspace) string {
	if ws.Open(ctx, nil, nil) != nil {
		return ""
	}
	frame, err := ws.Look(ctx)
	if err != nil || frame.Window.ID == 0 {
		return ""
	}
	note := fmt.Sprintf("; %s has %s", excerpt.Quote(frame.Window.Title, 60), count(len(frame.Marks), "mark"))
	if frame.Gap != "" {
		note += " (" + string(frame.Gap) + ")"
	}
	return note
}

// model reports whether the model can work by marks, and a convention in which its clicks would hit if its own misses.
func (c *checkup) model(ctx context.Context, model providers.Model) (usable bool, better providers.Coordinates) {
	traits := providers.TraitsOf(model)
	c.out.busy("showing " + describeModel(traits) + " a test picture")
	if !c.report("model", describeModel(traits)+" sees a test picture, and picks the right mark", exam.Marks(ctx, model)) {
		return false, ""
	}
	c.out.busy("asking it to point at buttons")
	better, err := exam.Clicks(ctx, model)
	c.report("clicks", fmt.Sprintf("its points hit their buttons, read as %s", traits.Coordinates), err)
	return true, better
}
