package providers

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/ollama"
	"github.com/runtask/runtask/providers/internal/wire"
)

// explain turns the failure of a request into a fault for a person to act on.
// It keeps no cause: the libraries' errors quote the URL with its credentials,
// and a time-out of ours must not pass for the caller's own deadline.
func (c *Client) explain(err error, timeout time.Duration, retries int) *fault.Error {
	failure, ok := errors.AsType[*wire.Error](err)
	if !ok {
		return fault.New(fault.Provider, "the server's answer cannot be read: %s", wire.OneLine(err.Error(), c.cfg.APIKey)).
			WithEvidence("tried "+wire.Display(c.root)).
			WithHint("check that --base-url leads to an API that --provider %s speaks", c.cfg.Provider)
	}
	problem, hint := c.diagnose(failure, timeout)
	explained := fault.New(fault.Provider, "%s", problem).WithHint("%s", hint).WithEvidence("tried " + failure.URL)
	if failure.Proxy != "" {
		explained.Evidence = append(explained.Evidence, "through the proxy "+failure.Proxy+"; NO_PROXY lists the hosts to reach directly")
	}
	if failure.RetryAfter > longestWait {
		explained.Evidence = append(explained.Evidence, "asked to come back in "+failure.RetryAfter.Round(time.Second).String())
	}
	if retries > 0 {
		explained.Evidence = append(explained.Evidence, fmt.Sprintf("gave up after %d tries", retries+1))
	}
	return explained
}

func (c *Client) diagnose(e *wire.Error, timeout time.Duration) (problem, hint string) {
	host, model, said := c.root.Host, c.cfg.Model, e.Message
	if e.Status != 0 {
		said = fmt.Sprintf("%s (HTTP %d)", e.Message, e.Status)
	}
	switch causeOf(e) {
	case unreachable:
		return fmt.Sprintf("cannot reach %s: %s", host, said), c.unreachableHint()
	case timedOut:
		return fmt.Sprintf("the request to %s timed out: no answer from %s within %s", model, host, timeout),
			"allow longer with --request-timeout, or choose a faster model with --model"
	case dropped:
		return fmt.Sprintf("%s dropped the connection: %s", host, said), "check --base-url, and the server's log"
	case wrongURL:
		return fmt.Sprintf("no model answers at %s: %s", e.URL, said),
			"check --base-url and --provider; the URL of the chat endpoint itself is used as written"
	case wrongKey:
		return c.keyProblem(said)
	case codingPlanKey:
		return fmt.Sprintf("%s serves this key to approved coding agents only: %s", host, said),
			"put a key of the Moonshot platform in MOONSHOT_API_KEY, and leave out --base-url"
	case missingModel:
		return fmt.Sprintf("%s has no model %q: %s", host, model, said), c.missingModelHint()
	case textOnly:
		return fmt.Sprintf("%s: %s", textOnlyProblem(model), said), textOnlyHint
	case outOfQuota:
		return fmt.Sprintf("the account at %s is out of quota or credit: %s", host, said),
			"top it up, or choose another --provider"
	case rateLimited:
		return fmt.Sprintf("%s is limiting the rate of requests: %s", host, said), "try later, or choose another --model"
	case contextTooSmall:
		return fmt.Sprintf("the request does not fit the context of %s: %s", model, said),
			"on Ollama, raise --context-tokens; on another server, set it to the size that the server has"
	case outOfMemory:
		return fmt.Sprintf("%s does not fit in memory: %s", model, said), "choose a smaller --model, or lower --context-tokens"
	}
	if mayPass(e) {
		return fmt.Sprintf("%s failed: %s", host, said), "try later; if the server is yours, see its log"
	}
	return fmt.Sprintf("%s rejected the request: %s", host, said), "check --provider, --model and --base-url"
}

const textOnlyHint = "name a vision model with --model, or run `run-task setup` to get one"

func textOnlyProblem(model string) string {
	return fmt.Sprintf("model %q is text-only: without vision it cannot see the screen", model)
}

func (c *Client) unreachableHint() string {
	if c.service == ollamaService {
		return "check OLLAMA_HOST or --base-url; or " + ollama.InstallHint(runtime.GOOS)
	}
	return "check --base-url, and that the server is running"
}

func (c *Client) missingModelHint() string {
	if c.service == ollamaService {
		return ollamaPullHint(c.cfg.Model)
	}
	return "name one that the server has with --model"
}

func (c *Client) keyProblem(said string) (problem, hint string) {
	if c.cfg.APIKey == "" {
		// The provider's own variable may be set, and withheld from this host.
		return fmt.Sprintf("%s wants an API key, and none was sent: %s", c.root.Host, said), "put it in RUN_TASK_API_KEY"
	}
	hint = "check the key in " + c.service.keyPlaces()
	if c.service == qwenService || c.service == kimiService {
		hint += "; a key works in one region only, which --base-url chooses"
	}
	return fmt.Sprintf("%s rejected the API key: %s", c.root.Host, said), hint
}
