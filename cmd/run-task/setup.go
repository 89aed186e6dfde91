package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/ollama"
	"github.com/runtask/runtask/internal/ram"
	"github.com/runtask/runtask/internal/settings"
	"github.com/runtask/runtask/providers"
)

type setupCommand struct {
	options
	out *console
	yes bool
	// typedKey is stored. A key from the environment stays there.
	typedKey string
}

func newSetupCommand(out *console) *cobra.Command {
	c := setupCommand{out: out}
	command := &cobra.Command{
		Use:   "setup",
		Short: "Find or download a model, test it, and remember it",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	c.addModelFlags(command.Flags())
	command.Flags().BoolVarP(&c.yes, "yes", "y", false, "agree to the download of a model")
	return command
}

func (c *setupCommand) run(ctx context.Context) error {
	if err := c.load(); err != nil {
		return err
	}
	if err := c.provide(ctx); err != nil {
		return err
	}
	model, err := c.connect(ctx, c.out.notice)
	if err != nil {
		return err
	}
	usable, better := (&checkup{out: c.out}).model(ctx, model)
	if !usable {
		return fault.New(fault.Provider, "the model did not pass the test, so nothing was saved")
	}
	if better != "" {
		c.Coordinates = string(better)
		c.out.say("Its points will be read as %s.", better)
	}
	return c.save(model.Traits())
}

// provide does what it takes for connect to find a model.
func (c *setupCommand) provide(ctx context.Context) error {
	config, err := providers.Resolve(ctx, c.ModelConfig(), os.Getenv)
	nothingAtHand := errors.Is(err, providers.ErrNoModel)
	if config.Provider != "ollama" && c.Provider != "ollama" && (!nothingAtHand || c.Provider != "") {
		if fault.CodeOf(err) == fault.Provider && c.out.interactive && c.APIKey == "" {
			return c.askForKey(ctx)
		}
		return err
	}
	address := cmp.Or(config.BaseURL, c.BaseURL, ollama.Address(os.Getenv))
	server, err := ollama.Connect(address)
	switch {
	case err != nil:
		return err
	case server.Running(ctx):
		c.Provider = "ollama"
		return c.install(ctx, server)
	case c.Provider == "" && c.out.interactive:
		fmt.Fprintf(c.out, "No Ollama is running, and no key is in the environment.\nFor a model on this machine, %s.\n", ollama.InstallHint(runtime.GOOS))
		if c.Provider, _ = c.out.ask(ctx, "For a hosted one, name its provider (openai, anthropic, qwen or kimi), or press Enter to stop: "); c.Provider != "" {
			return c.provide(ctx)
		}
	}
	return fault.New(fault.Provider, "no model: no Ollama is running at %s, and no key was given", address).
		WithHint("%s; or set OPENAI_API_KEY, ANTHROPIC_API_KEY, DASHSCOPE_API_KEY or MOONSHOT_API_KEY. Then run setup again", ollama.InstallHint(runtime.GOOS))
}

func (c *setupCommand) askForKey(ctx context.Context) (err error) {
	c.typedKey, err = c.out.askSecret(ctx, fmt.Sprintf("Paste the key (it is not shown, and is kept in %s): ", settings.Path(c.home)))
	c.APIKey = c.typedKey
	return err
}

// install makes sure that Ollama has the model that was named, or any that can see.
func (c *setupCommand) install(ctx context.Context, server *ollama.Server) error {
	if c.Model == "" {
		installed, err := server.VisionModels(ctx)
		if err != nil || len(installed) > 0 {
			return err
		}
	} else if server.Has(ctx, c.Model) {
		return nil
	}
	size := "its size is on its page in Ollama's library"
	if c.Model == "" {
		memory := ram.Bytes()
		offer, fits := ollama.BestFor(memory)
		if !fits {
			return fault.New(fault.Provider, "no vision model is known to fit in %s of memory", gigabytes(int64(memory))).
				WithHint("name one with --model, or use a hosted one with --provider")
		}
		c.Model, size = offer.Model, "about "+gigabytes(offer.Bytes)
	}
	if !c.agrees(ctx, fmt.Sprintf("Download %s (%s)? [y/N] ", c.Model, size)) {
		return fault.New(fault.Usage, "%s (%s) was not downloaded", c.Model, size).WithHint("agree to it with: run-task setup --yes")
	}
	return c.pull(ctx, server)
}

func (c *setupCommand) agrees(ctx context.Context, question string) bool {
	if c.yes || !c.out.interactive {
		return c.yes
	}
	answer, _ := c.out.ask(ctx, question)
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}

func (c *setupCommand) pull(ctx context.Context, server *ollama.Server) error {
	const width = 30
	var done, total atomic.Int64
	fmt.Fprintf(c.out, "downloading %s\n", c.Model)
	c.out.show(func(time.Duration) string {
		filled := int(min(width, width*done.Load()/max(1, total.Load())))
		return fmt.Sprintf("[%s%s] %s of %s", strings.Repeat("#", filled), strings.Repeat("-", width-filled), gigabytes(done.Load()), gigabytes(total.Load()))
	})
	defer c.out.idle()
	return server.Pull(ctx, c.Model, func(soFar, whole int64) {
		done.Store(soFar)
		total.Store(whole)
	})
}

func gigabytes(bytes int64) string { return fmt.Sprintf("%.1f GB", float64(bytes)/1e9) }

// save keeps the file's other settings.
func (c *setupCommand) save(model providers.Traits) error {
	path := settings.Path(c.home)
	file, err := settings.Load(path)
	if err != nil {
		return err
	}
	chosen := settings.Settings{
		Provider: c.Provider, Model: model.Model, BaseURL: c.BaseURL, APIKey: c.typedKey,
		Coordinates: c.Coordinates, ContextTokens: c.ContextTokens, RequestTimeout: c.RequestTimeout,
	}
	if chosen.BaseURL == "" { // naming it beside another server would send that server the provider's key
		chosen.Provider = model.Provider
	}
	if err := settings.Save(path, chosen.Over(file.Under(chosen))); err != nil {
		return err
	}
	c.out.say("Saved in %s. Now try:\n  run-task --launch APP \"what to do in it\"", path)
	return nil
}
