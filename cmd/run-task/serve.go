package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/mcp"
	"github.com/runtask/runtask/internal/web"
)

type serveCommand struct {
	deskOptions
	listen string
	access web.Access
}

func newServeCommand(out *console) *cobra.Command {
	var c serveCommand
	command := &cobra.Command{
		Use:     "serve",
		Short:   "Serve the tools and the jobs page over HTTP, with a worker inside",
		Example: `  run-task serve --headless --desktops 2`,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context(), out) },
	}
	flags := command.Flags()
	flags.StringVar(&c.listen, "listen", "127.0.0.1:17342", "the `address`; port 0 is any free one")
	flags.BoolVar(&c.access.IsRemote, "allow-remote", false, "the address may be one that other machines reach")
	flags.StringArrayVar(&c.access.Hosts, "allow-host", nil, "a `name` that the server goes by, as behind a proxy (repeatable)")
	c.addDesktopsFlag(flags)
	c.addFlags(command)
	return command
}

func (c *serveCommand) run(ctx context.Context, out *console) (err error) {
	listener, err := c.openPort(ctx)
	if err != nil {
		return err
	}
	defer listener.Close()
	desk, err := c.newOffice(ctx, out, "the tools of run-task serve", sharedWorker)
	if err != nil {
		return err
	}
	defer out.close(desk)
	if c.access.Token, err = web.Token(os.Getenv("RUN_TASK_TOKEN"), c.home); err != nil {
		return err
	}
	board, err := desk.openBoard(ctx)
	if err != nil {
		return err
	}
	defer c.pruneHourly(ctx, out)()
	tools := mcp.Handler(mcp.NewServer(desk.Desk, version(), out.failure))
	server := &http.Server{
		Handler:           web.New(web.Config{Access: c.access, Tools: tools, Board: board, HasOwnDesktop: c.hasOwnDesktop()}),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
	}
	defer server.Close()
	broken := make(chan error, 1)
	go func() { broken <- server.Serve(listener) }()
	c.announce(out, listener.Addr())
	select {
	case <-ctx.Done():
		return nil
	case err := <-broken:
		return fault.New(fault.Desktop, "the server has stopped: %w", err)
	}
}

func (c *serveCommand) openPort(ctx context.Context) (net.Listener, error) {
	host, _, err := net.SplitHostPort(c.listen)
	switch {
	case err != nil:
		return nil, fault.New(fault.Usage, "--listen wants a host and a port, such as 127.0.0.1:17342: %w", err)
	case !web.IsLoopback(host) && !c.access.IsRemote:
		return nil, fault.New(fault.Usage, "other machines may reach %s, and whoever has the token can drive this one", c.listen).
			WithHint("listen on 127.0.0.1, or add --allow-remote")
	}
	if machine, err := os.Hostname(); err == nil && c.access.IsRemote {
		c.access.Hosts = append(c.access.Hosts, machine, host)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.listen)
	if err != nil {
		return nil, fault.New(fault.Usage, "cannot serve: %w", err).WithHint("if another server has that address, stop it, or choose one with --listen")
	}
	return listener, nil
}

// announce shows the token to a person, and never to a log.
func (c *serveCommand) announce(out *console, address net.Addr) {
	page := url.URL{Scheme: "http", Host: address.String(), Path: "/"}
	if at, ok := address.(*net.TCPAddr); ok && at.IP.IsUnspecified() {
		page.Host = fmt.Sprint("127.0.0.1:", at.Port)
	}
	out.say("%smcp", &page)
	if isTerminal(out.stderr) {
		page.Fragment = "token=" + c.access.Token
	}
	fmt.Fprintln(out, "jobs page:", &page)
	if os.Getenv("RUN_TASK_TOKEN") == "" {
		fmt.Fprintln(out, "token:", web.TokenFile(c.home))
	}
}
