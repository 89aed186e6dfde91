package main

import (
	"bytes"
	"context"
	"image/png"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/typeface"
)

func storedPages(ctx context.Context, out *console, app string) (pages []album.Page, err error) {
	err = withMemory(ctx, out, experience.OpenToRead, func(store *experience.Store) (err error) {
		pages, err = store.Pages(ctx, app)
		return err
	})
	return pages, err
}

func newMemorySheetCommand(out *console) *cobra.Command {
	var app string
	var force bool
	command := &cobra.Command{
		Use:   "sheet [FILE]",
		Short: "Draw a contact sheet of the pictures, as a PNG file (default memory.png)",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := append(args, "memory.png")[0]
			if !strings.EqualFold(filepath.Ext(path), ".png") {
				return fault.New(fault.Usage, "a sheet is a PNG, and %s does not end in .png", excerpt.Quote(path, 80))
			}
			pages, err := storedPages(cmd.Context(), out, app)
			if err != nil {
				return err
			}
			if len(pages) == 0 {
				return fault.New(fault.Usage, "there are no pictures to draw").WithHint("run-task memory lists the apps, and run-task learn APP adds one")
			}
			face := typeface.New(album.SheetTextSize)
			sheet, err := album.Sheet(pages, face)
			if err != nil {
				return err
			}
			if face.HasLacked() {
				out.notice("no font of this machine has all the letters of the names, so some show as boxes")
			}
			var data bytes.Buffer
			_ = png.Encode(&data, sheet) // a buffer cannot fail
			if err := writeExport(path, data.String(), force); err != nil {
				return unwritten("sheet", err)
			}
			out.say("drew %s in %s", count(len(pages), "page"), excerpt.Line(path))
			return nil
		},
	}
	command.Flags().StringVar(&app, "app", "", "draw only this `app`")
	command.Flags().BoolVar(&force, "force", false, "overwrite the file")
	return command
}
