package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/tools"
	"github.com/runtask/runtask/loop"
)

type toolCommand struct {
	deskOptions
	image string
}

func newToolCommand(out *console) *cobra.Command {
	var c toolCommand
	command := &cobra.Command{
		Use:   "tool [NAME [JSON]]",
		Short: "Call one tool as an MCP host would, or list them",
		Long:  "Call one tool as an MCP host would, and print its answer as JSON. With - for JSON, the arguments come from standard input.",
		Example: `  run-task tool
  run-task tool open_app '{"name": "Mousepad"}'
  run-task tool screenshot '{"annotate": true}' --image screen.jpg`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				listTools(out)
				return nil
			}
			return c.run(cmd.Context(), out, args[0], strings.Join(args[1:], ""))
		},
	}
	command.Flags().StringVar(&c.image, "image", "", "save the answer's picture in this `file` (default: screenshot.jpg in the folder for stored data)")
	command.Flags().BoolVar(&c.json, "json", false, "print JSON, as it does anyway")
	c.addFlags(command)
	return command
}

func listTools(out *console) {
	for _, tool := range tools.All() {
		gist, _, _ := strings.Cut(strings.TrimSuffix(tool.Help, "."), ". ")
		out.say("%s\n    %s.", tool.Signature(), gist)
	}
}

func (c *toolCommand) run(ctx context.Context, out *console, name, arguments string) error {
	const maxArguments = 4 << 20
	if arguments == "-" {
		read, err := io.ReadAll(io.LimitReader(out.stdin, maxArguments+1))
		if arguments = strings.TrimPrefix(string(read), "\ufeff"); err != nil || len(read) > maxArguments {
			return fault.New(fault.Usage, "cannot read the arguments, which are limited to %d MB", maxArguments>>20)
		}
	}
	desk, err := c.newOffice(ctx, out, "run-task tool "+name, hiring)
	if err != nil {
		return err
	}
	defer c.pruneMeanwhile(out)()
	caller := tools.Caller{Progress: out.progress}
	if out.interactive {
		caller.Approve = out.approve
	}
	answer := desk.Call(ctx, name, json.RawMessage(strings.TrimSpace(arguments)), caller)
	out.close(desk) // first, so that a caller who acts on the answer finds the desktop free
	if answer.Picture != nil {
		c.keepPicture(&answer)
	}
	if isTerminal(out.stdout) {
		out.json(answer.JSON)
	} else { // an agent pays for each space
		out.idle()
		fmt.Fprintf(out.stdout, "%s\n", answer.JSON)
	}
	switch {
	case ctx.Err() != nil && answer.Err != nil:
		return exitStatus(exitStopped)
	case answer.Err != nil:
		out.failure(answer.Err)
		return exitStatus(toolExitCode(answer.Err))
	case answer.Unmet:
		return exitStatus(exitNotAchieved)
	}
	return nil
}

// keepPicture adds the file's path to the answer. Where it fails, the answer still says what was done.
func (c *toolCommand) keepPicture(answer *tools.Answer) {
	path, _ := filepath.Abs(cmp.Or(c.image, filepath.Join(c.home, "screenshot.jpg")))
	if err := writePicture(path, answer.Picture); err != nil {
		answer.Err = cmp.Or(answer.Err, fault.From(err))
		return
	}
	quoted, _ := json.Marshal(path)
	answer.JSON = fmt.Appendf(answer.JSON[:len(answer.JSON)-1], `,"image":%s}`, quoted)
}

func toolExitCode(err *fault.Error) int {
	switch result := loop.Unstarted(err); {
	case err.Code == fault.Usage, err.Code == fault.Desktop, err.Code == fault.Busy, err.Code == fault.Provider,
		result.Reason == loop.Denied, result.Reason == loop.Cancelled:
		return exitCode(result)
	}
	return exitNotAchieved
}
