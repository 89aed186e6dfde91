package providers

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/runtask/runtask/providers/internal/wire"
)

const (
	maxRetries   = 4
	firstBackoff = 500 * time.Millisecond
	longestWait  = 2 * time.Minute
)

// persist sends req until it is answered, or another try would be no use.
func (c *Client) persist(ctx context.Context, req Request) (Reply, error) {
	wanted := c.protocol.features() &^ features(c.rejected.Load())
	if len(req.Schema) == 0 {
		wanted &^= structuredOutput
	}
	use, retries := wanted, 0
	for {
		reply, err := c.sendOnce(ctx, req, use)
		if err == nil {
			// Only an answer proves that the right features were blamed.
			c.rejected.Or(uint32(wanted &^ use))
			return reply, nil
		}
		if ctx.Err() != nil {
			return Reply{}, ctx.Err()
		}
		if feature, name := use.blamedFor(err); feature != 0 {
			use &^= feature
			c.cfg.notify(fmt.Sprintf("%s does not take %s; asking again without", c.cfg.Model, name))
			continue
		}
		wait, ok := waitBeforeRetry(err, retries)
		if !ok {
			return Reply{}, c.explain(err, c.cfg.Timeout, retries)
		}
		retries++
		c.cfg.notify(fmt.Sprintf("%s; retry %d of %d in %s", c.explain(err, c.cfg.Timeout, 0), retries, maxRetries, wait))
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		}
	}
}

func (c *Client) sendOnce(ctx context.Context, req Request, use features) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.cfg.Timeout)
	defer cancel()
	return c.protocol.send(ctx, req, use)
}

func waitBeforeRetry(err error, retries int) (time.Duration, bool) {
	failure, ok := errors.AsType[*wire.Error](err)
	if !ok || retries == maxRetries || !mayPass(failure) || failure.RetryAfter > longestWait {
		return 0, false
	}
	if failure.RetryAfter > 0 {
		return failure.RetryAfter, true
	}
	backoff := firstBackoff << retries
	jitter := rand.N(backoff / 4) // parallel runs that failed together should not return together
	return (backoff - jitter).Round(10 * time.Millisecond), true
}

func mayPass(failure *wire.Error) bool {
	switch causeOf(failure) {
	case dropped, rateLimited:
		return true
	case unexplained:
		return failure.Status >= http.StatusInternalServerError ||
			failure.Status == http.StatusRequestTimeout || failure.Status == http.StatusConflict
	}
	return false
}
