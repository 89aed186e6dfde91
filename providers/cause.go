package providers

import (
	"context"
	"errors"
	"net/http"

	"github.com/runtask/runtask/providers/internal/wire"
)

// A cause is why a request failed, in terms that decide what to do next.
type cause int

const (
	unexplained cause = iota
	unreachable
	timedOut
	dropped
	wrongURL
	wrongKey
	codingPlanKey
	missingModel
	textOnly
	outOfQuota
	rateLimited
	contextTooSmall
	outOfMemory
)

// causeOf goes by a server's words before its status, which varies: a text-only
// model is a 400, a 404 or a 500, and an empty account a 400, a 402 or a 429.
func causeOf(e *wire.Error) cause {
	switch {
	case e.Status == 0:
		return causeOfSilence(e)
	case e.Status == http.StatusProxyAuthRequired:
		return unreachable
	case e.Mentions("access_terminated_error"):
		return codingPlanKey
	case isOutOfQuota(e):
		return outOfQuota
	case e.Status == http.StatusTooManyRequests:
		return rateLimited
	case isMissingModel(e) && !isTextOnly(e):
		return missingModel
	case e.Status == http.StatusUnauthorized, e.Status == http.StatusForbidden, e.Mentions("api key", "api_key"):
		return wrongKey
	case isTextOnly(e):
		return textOnly
	case e.Mentions("context length", "context_length", "context size", "context window", "prompt is too long"):
		return contextTooSmall
	case e.Mentions("more system memory", "out of memory"):
		return outOfMemory
	case e.Status == http.StatusNotFound, e.Status == http.StatusMethodNotAllowed,
		e.Status == http.StatusNotImplemented, e.Status < http.StatusBadRequest:
		return wrongURL
	}
	return unexplained
}

func causeOfSilence(e *wire.Error) cause {
	switch {
	case !e.Connected:
		return unreachable
	case errors.Is(e, context.DeadlineExceeded):
		return timedOut
	case errors.Is(e, wire.ErrTooLarge), e.Mentions("malformed http"):
		return wrongURL
	}
	return dropped
}

func isOutOfQuota(e *wire.Error) bool {
	// A server that names a time to come back means a quota that refills.
	return e.Status == http.StatusPaymentRequired || e.RetryAfter == 0 &&
		e.Mentions("insufficient_quota", "exceeded_current_quota", "credit balance", "insufficient balance", "arrearage")
}

func isMissingModel(e *wire.Error) bool {
	return e.Mentions("model_not_found", "deploymentnotfound") ||
		e.Mentions("model") && (e.Status == http.StatusNotFound || e.Mentions("not found", "not exist", "not a valid model"))
}

func isTextOnly(e *wire.Error) bool {
	return e.Mentions("image input", "not support image", "not support vision", "not a multimodal", "mmproj",
		"image_url is only supported", "variant `image_url`", "at most 0 image")
}
