package ollama

import (
	"cmp"
	"net"
	"net/url"
	"strconv"
	"strings"
)

// Port is where Ollama listens unless told otherwise.
const Port = "11434"

// Address returns the base URL that OLLAMA_HOST names, by Ollama's own rules:
// "box" means port 11434, but "http://box" means port 80.
func Address(getenv func(string) string) string {
	scheme, port := "http", Port
	rest := strings.Trim(strings.TrimSpace(getenv("OLLAMA_HOST")), `"'`)
	if given, after, ok := strings.Cut(rest, "://"); ok {
		scheme, rest = given, after
		switch scheme {
		case "http":
			port = "80"
		case "https":
			port = "443"
		}
	}
	host, path, _ := strings.Cut(rest, "/")
	if name, given, err := net.SplitHostPort(host); err == nil {
		host = name
		if _, err := strconv.ParseUint(given, 10, 16); err == nil {
			port = given
		}
	}
	host = cmp.Or(strings.Trim(host, "[]"), "127.0.0.1")
	return Root(url.URL{Scheme: scheme, Host: net.JoinHostPort(host, port), Path: path}).String()
}

// Root returns the URL that Ollama's /api and /v1 routes hang from, given that
// URL or one of those routes.
func Root(u url.URL) *url.URL {
	u.Path = strings.TrimRight("/"+strings.TrimLeft(u.Path, "/"), "/")
	for _, route := range []string{"/v1/chat/completions", "/v1", "/api/chat", "/api"} {
		if root, ok := strings.CutSuffix(u.Path, route); ok {
			u.Path = root
			break
		}
	}
	u.Host = Dialable(u.Host)
	return &u
}

// Dialable turns "listen everywhere" into loopback. People set OLLAMA_HOST to
// 0.0.0.0 for the server's sake; Windows cannot dial that, and elsewhere it
// would be sent through the HTTP proxy.
func Dialable(hostPort string) string {
	host := (&url.URL{Host: hostPort}).Hostname()
	switch ip := net.ParseIP(host); {
	case !ip.IsUnspecified():
		return hostPort
	case strings.Contains(host, ":"):
		return strings.Replace(hostPort, host, "::1", 1)
	default:
		return strings.Replace(hostPort, host, "127.0.0.1", 1)
	}
}
