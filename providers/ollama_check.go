package providers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/ollama"
	"github.com/runtask/runtask/providers/internal/wire"
)

const (
	ollamaContext        = 16384 // what we ask for
	ollamaDefaultContext = 4096  // what most machines give unasked
	showTimeout          = 30 * time.Second
)

func (c *Client) connectOllama(ctx context.Context, web *http.Client) (protocol, error) {
	client := api.NewClient(c.root, web)
	shown, err := c.showModel(ctx, client)
	if err != nil {
		return nil, c.explainShow(ctx, err)
	}
	if err := c.adoptOllamaModel(shown, ollamaContext); err != nil {
		return nil, err
	}
	return &ollamaChat{api: client, model: c.cfg.Model, contextTokens: c.cfg.ContextTokens, temperature: *c.cfg.Temperature}, nil
}

// checkOllamaBehindV1 makes the same checks when a compatible server turns out
// to be Ollama. Until it has said so it gets no POST, which some servers would
// take for a model call.
func (c *Client) checkOllamaBehindV1(ctx context.Context, web *http.Client) error {
	if c.service != openAIService || !isLocal(c.root) || !strings.HasSuffix(c.root.Path, "/v1") {
		return nil
	}
	server, err := ollama.Connect(c.root.String())
	if err != nil {
		return err
	}
	if !server.Running(ctx) {
		return ctx.Err()
	}
	shown, err := c.showModel(ctx, api.NewClient(ollama.Root(*c.root), web))
	if failure, ok := errors.AsType[*wire.Error](err); ok && causeOf(failure) == missingModel {
		return c.explain(err, showTimeout, 0).WithHint("%s", ollamaPullHint(c.cfg.Model))
	}
	if err != nil {
		return ctx.Err() // it only resembles Ollama; the first request will tell
	}
	sizeUnknown := c.cfg.ContextTokens == 0
	if err := c.adoptOllamaModel(shown, ollamaDefaultContext); err != nil {
		return err
	}
	if sizeUnknown {
		c.cfg.notify(fmt.Sprintf("Ollama's /v1 cannot set the context, so %d tokens are assumed; --provider ollama can", c.cfg.ContextTokens))
	}
	return nil
}

func (c *Client) showModel(ctx context.Context, client *api.Client) (*api.ShowResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, min(c.cfg.Timeout, showTimeout))
	defer cancel()
	return client.Show(ctx, &api.ShowRequest{Model: c.cfg.Model})
}

func (c *Client) explainShow(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return c.explain(err, min(c.cfg.Timeout, showTimeout), 0)
}

// adoptOllamaModel refuses a model without vision, for which Ollama would drop
// the picture and let the model invent a screen. It fits the settings to any other.
func (c *Client) adoptOllamaModel(shown *api.ShowResponse, contextTokens int) error {
	if len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, model.CapabilityVision) {
		return fault.New(fault.Provider, "%s", textOnlyProblem(c.cfg.Model)).
			WithEvidence(fmt.Sprintf("Ollama at %s lists its capabilities as %v", wire.Display(c.root), shown.Capabilities)).
			WithHint(textOnlyHint)
	}
	if shown.RemoteHost != "" {
		c.cfg.notify(fmt.Sprintf("Ollama passes requests for %s, with the screen, on to %s", c.cfg.Model, wire.OneLine(shown.RemoteHost, "")))
	}
	c.cfg.ContextTokens = cmp.Or(c.cfg.ContextTokens, contextTokens)
	if most, ok := shown.ModelInfo[fmt.Sprint(shown.ModelInfo["general.architecture"], ".context_length")].(float64); ok && most > 0 {
		c.cfg.ContextTokens = min(c.cfg.ContextTokens, int(most))
	}
	c.cfg.Temperature = cmp.Or(c.cfg.Temperature, new(0.0)) // Ollama's default suits chat, not aiming
	return nil
}

func ollamaPullHint(name string) string {
	return fmt.Sprintf("download it with `ollama pull %s`, name another with --model, or run `run-task setup`", name)
}
