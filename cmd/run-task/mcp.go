package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/mcp"
)

func newMCPCommand(out *console) *cobra.Command {
	var o deskOptions
	command := &cobra.Command{
		Use:     "mcp",
		Short:   "Give an MCP host the desktop, over standard input and output",
		Example: `  claude mcp add run-task -- run-task mcp --headless`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return serveMCP(cmd.Context(), &o, out) },
	}
	o.addFlags(command)
	o.addDesktopsFlag(command.Flags())
	return command
}

func serveMCP(ctx context.Context, o *deskOptions, out *console) error {
	protocol := out.stdout
	out.stdout, os.Stdout = out.stderr, out.stderr // whatever else is printed, by any library, must not reach the host
	desk, err := o.newOffice(ctx, out, "the tools of an MCP host", ownWorker)
	if err != nil {
		return err
	}
	defer o.pruneHourly(ctx, out)()
	defer out.close(desk)
	defer context.AfterFunc(ctx, func() { out.close(desk) })()
	if isTerminal(out.stdin) {
		out.notice("waiting for an MCP host on standard input; to call a tool by hand, use run-task tool")
	}
	if err := mcp.Serve(ctx, mcp.NewServer(desk.Desk, version(), out.failure), out.stdin, protocol); err != nil {
		return fault.New(fault.Usage, "the connection to the host broke: %w", err)
	}
	return nil
}
