package providers

import (
	"net/netip"
	"net/url"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/ollama"
)

func parseBaseURL(raw string) (*url.URL, error) {
	u, err := url.Parse(raw)
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		bad := fault.New(fault.Usage, "the base URL is not an http or https URL").
			WithHint("write --base-url, or the variable that set it, in full, such as http://localhost:8000/v1")
		if !strings.ContainsAny(raw, "@?") { // else it may hold credentials
			bad.Evidence = []string{"given " + raw}
		}
		return nil, bad
	}
	u.Host = ollama.Dialable(u.Host)
	u.Path = strings.TrimRight(u.Path, "/")
	return u, nil
}

// apiRoot returns the URL to which a provider's client adds its chat route,
// whether u is a bare host, that root, or the route itself.
func (s *service) apiRoot(u url.URL, model string) *url.URL {
	if s == ollamaService {
		return ollama.Root(u)
	}
	route := "/chat/completions"
	if s == anthropicService {
		route = "/messages"
	}
	var exact bool
	u.Path, exact = strings.CutSuffix(u.Path, route)
	switch {
	case s == azureService:
		return azureRoot(u, model)
	case exact, strings.HasSuffix(u.Path, "/v1"):
	case s == anthropicService: // its base URLs customarily stop short of the version
		u.Path += "/v1"
	case u.Path == "" && qwenService.owns(&u):
		u.Path = "/compatible-mode/v1"
	case u.Path == "":
		u.Path = "/v1"
	}
	return &u
}

// isLocal reports whether u names this machine or its network, going by its
// form alone.
func isLocal(u *url.URL) bool {
	host := strings.ToLower(u.Hostname())
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsPrivate()
	}
	switch host[strings.LastIndex(host, ".")+1:] {
	case host, "localhost", "local", "internal", "lan":
		return true
	}
	return false
}

// sameServer reports whether raw is a URL of the server that u names.
func sameServer(u *url.URL, raw string) bool {
	other, err := parseBaseURL(raw)
	return err == nil && other.Scheme == u.Scheme && strings.EqualFold(other.Host, u.Host)
}
