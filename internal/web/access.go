package web

import (
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/home"
)

const (
	maxBodyBytes   = 4 << 20
	minTokenLength = 16
	challenge      = `Bearer realm="run-task"`
)

// Access says who may ask.
type Access struct {
	Token string
	// Hosts are the names that the server goes by, beside those of loopback.
	Hosts []string
	// IsRemote lets it go by any IP address too. Only a name can be bent to point here from another site's page.
	IsRemote bool
}

// TokenFile returns where the token is kept unless one is given.
func TokenFile(dir string) string { return filepath.Join(dir, "token") }

// Token returns the given one, or with none, that of a home folder, which it makes at the first call.
func Token(given, dir string) (token string, err error) {
	token, source := given, "RUN_TASK_TOKEN"
	if given == "" {
		source = TokenFile(dir)
		if token, err = home.Once(source, rand.Text()); err != nil {
			return "", home.Cannot("keep the token", err)
		}
	}
	token = strings.TrimSpace(strings.TrimPrefix(token, "\ufeff"))
	if len(token) < minTokenLength || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fault.New(fault.Usage, "the token in %s must be at least %d characters of ASCII, with no space", source, minTokenLength)
	}
	return token, nil
}

// guard turns away what another site's page may have sent, and bounds the body.
func (a Access) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Referrer-Policy", "same-origin")
		switch origin := r.Header.Get("Origin"); {
		case !a.goesBy(r.Host):
			refuse(w, http.StatusForbidden, fmt.Sprintf("the server does not go by the Host %s; --allow-host adds a name", excerpt.Quote(r.Host, 100)))
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host) && !strings.EqualFold(origin, "https://"+r.Host):
			refuse(w, http.StatusForbidden, fmt.Sprintf("the Origin %s is not the server's own", excerpt.Quote(origin, 100)))
		case r.ContentLength > maxBodyBytes:
			refuseTooLarge(w)
		default:
			r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
			next.ServeHTTP(w, r)
		}
	})
}

func refuseTooLarge(w http.ResponseWriter) {
	refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("a body is limited to %d MB", maxBodyBytes>>20))
}

func (a Access) goesBy(host string) bool {
	name := hostname(host)
	if _, err := netip.ParseAddr(name); err == nil && a.IsRemote {
		return true
	}
	return IsLoopback(name) || slices.ContainsFunc(a.Hosts, func(allowed string) bool { return name != "" && hostname(allowed) == name })
}

func hostname(host string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}

// IsLoopback reports whether a name or an IP address can only mean this machine.
func IsLoopback(name string) bool {
	address, _ := netip.ParseAddr(name)
	return name == "localhost" || address.IsLoopback()
}

func (a Access) hasToken(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return a.Token != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(token)), []byte(a.Token)) == 1
}

func (a Access) needsToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !a.hasToken(r) {
			w.Header().Set("WWW-Authenticate", challenge)
			refuse(w, http.StatusUnauthorized, "the server's token is missing or wrong; send it as Authorization: Bearer TOKEN")
			return
		}
		next.ServeHTTP(w, r)
	})
}
