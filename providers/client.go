package providers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers/internal/wire"
)

const defaultMaxTokens = 2048

// A Client asks one model on one server. It is safe for concurrent use.
type Client struct {
	cfg      Config
	service  *service
	root     *url.URL
	protocol protocol

	rejected    atomic.Uint32 // the features that the server turned out not to take
	contextFull atomic.Bool   // the warning is given once
}

// A protocol puts a request in one API's terms, and sends it once.
type protocol interface {
	// features returns the optional parts that it would like to send.
	features() features
	send(ctx context.Context, req Request, use features) (Reply, error)
}

// New returns a client for a Config that [Resolve] has completed. On Ollama it
// checks that the model is there and can see; other servers are not asked.
func New(ctx context.Context, cfg Config) (*Client, error) {
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	if cfg.Provider == "" || cfg.Model == "" {
		return nil, fault.New(fault.Usage, "a provider and a model are needed").WithHint("pass the Config through Resolve first")
	}
	base, err := parseBaseURL(cfg.BaseURL)
	if err != nil {
		return nil, err
	}
	c := &Client{cfg: cfg, service: serviceFor(cfg.Provider, base)}
	c.root = c.service.apiRoot(*base, cfg.Model)
	if c.service == ollamaService || isLocal(base) {
		c.cfg.Timeout = cmp.Or(cfg.Timeout, localTimeout)
	} else {
		c.cfg.Timeout = cmp.Or(cfg.Timeout, hostedTimeout)
	}
	if c.protocol, err = c.connect(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Client) connect(ctx context.Context) (protocol, error) {
	web := wire.NewClient(c.headers(), c.cfg.APIKey)
	switch c.service {
	case anthropicService:
		return &anthropicMessages{web: web, root: c.root, model: c.cfg.Model}, nil
	case ollamaService:
		return c.connectOllama(ctx, web)
	}
	if err := c.checkOllamaBehindV1(ctx, web); err != nil {
		return nil, err
	}
	return newChatCompletions(c.cfg, c.service, c.root, web), nil
}

func (c *Client) headers() http.Header {
	header := http.Header{"User-Agent": {"run-task"}}
	if c.service == anthropicService {
		header.Set("Anthropic-Version", anthropicVersion)
	}
	switch key := c.cfg.APIKey; {
	case key == "":
	case c.service == anthropicService:
		header.Set("X-Api-Key", key)
	case c.service == azureService:
		header.Set("Api-Key", key)
	default:
		header.Set("Authorization", "Bearer "+key)
	}
	return header
}

// Traits describes the model.
func (c *Client) Traits() Traits {
	coordinates, assumed := conventionOf(c.cfg)
	return Traits{
		Provider:      c.cfg.Provider,
		Model:         c.cfg.Model,
		URL:           wire.Display(c.root),
		Coordinates:   coordinates,
		Assumed:       assumed,
		ContextTokens: c.cfg.ContextTokens,
	}
}

// Ask sends req, and sends it again while the server's trouble looks passing.
// A reply that was cut off or refused is not an error; see [Reply.Stop]. Once
// ctx is done, the error is ctx.Err().
func (c *Client) Ask(ctx context.Context, req Request) (Reply, error) {
	req.MaxTokens = cmp.Or(req.MaxTokens, defaultMaxTokens)
	if err := req.validate(); err != nil {
		return Reply{}, err
	}
	c.warnIfContextIsFull(req.estimateTokens())
	reply, err := c.persist(ctx, req)
	if err != nil {
		return Reply{}, err
	}
	reply.Usage = completeUsage(req, reply)
	c.warnIfContextIsFull(reply.Usage.Input)
	return reply, nil
}

func (c *Client) warnIfContextIsFull(tokens int) {
	size := c.cfg.ContextTokens
	if size > 0 && tokens >= size*4/5 && c.contextFull.CompareAndSwap(false, true) {
		c.cfg.notify(fmt.Sprintf("a request of about %d tokens leaves little or no room in the context of %d; see --context-tokens", tokens, size))
	}
}

func (r Request) validate() error {
	switch {
	case r.Prompt == "":
		return fault.New(fault.Usage, "the request has no prompt")
	case r.MaxTokens < 0:
		return fault.New(fault.Usage, "the request's token limit is negative")
	case len(r.Schema) > 0 && !json.Valid(r.Schema):
		return fault.New(fault.Usage, "the request's schema is not JSON")
	case len(r.Image) > 0 && r.mediaType() != "image/png" && r.mediaType() != "image/jpeg":
		return fault.New(fault.Usage, "the request's picture is neither PNG nor JPEG")
	}
	return nil
}

func (r Request) mediaType() string { return http.DetectContentType(r.Image) }
