package web

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const linkLife = 10 * time.Minute

// link opens one file of a job without the token, since a new tab cannot send a header.
// It is relative to the page, and stays the same for a minute, so that the page need not change at each poll.
func (a Access) link(id, name string, now time.Time) string {
	until := now.Truncate(time.Minute).Add(linkLife).Unix()
	return fmt.Sprintf("api/jobs/%s/files/%s?until=%d&signature=%s", id, name, until, a.sign(id, name, until))
}

func (a Access) sign(id, name string, until int64) string {
	mac := hmac.New(sha256.New, []byte(a.Token))
	fmt.Fprintf(mac, "file %q %q %d", id, name, until)
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

// signedOr serves the file of a good link. A request that is no link goes to unsigned.
func (a Access) signedOr(file http.HandlerFunc, unsigned http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		until, _ := strconv.ParseInt(query.Get("until"), 10, 64) // 0 is never signed
		isSigned := hmac.Equal([]byte(query.Get("signature")), []byte(a.sign(r.PathValue("id"), r.PathValue("name"), until)))
		switch {
		case !query.Has("signature"):
			unsigned.ServeHTTP(w, r)
		case isSigned && time.Now().Unix() < until:
			file(w, r)
		default:
			w.Header().Set("WWW-Authenticate", challenge)
			http.Error(w, "This link has expired, or is not whole. Open the report from the jobs page again.", http.StatusUnauthorized)
		}
	})
}
