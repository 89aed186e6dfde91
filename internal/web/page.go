package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
)

//go:embed page
var sources embed.FS

// page serves one document with no data in it. A browser cannot send the token for it, so it comes with the 401 too.
func (a Access) page() http.Handler {
	style := join("base.css", "layout.css", "job.css")
	script := join("dom.js", "server.js", "words.js", "list.js", "evidence.js", "job.js", "steer.js", "submit.js", "main.js")
	document := strings.NewReplacer("<!-- style -->", "<style>"+style+"</style>", "<!-- script -->", `<script type="module">`+script+"</script>").
		Replace(join("index.html"))
	// With trusted types, the browser refuses innerHTML and its like, so no text can become markup.
	policy := fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; img-src blob: data:; connect-src 'self'; "+
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'", hash(style), hash(script))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy)
		if !a.hasToken(r) {
			w.Header().Set("WWW-Authenticate", challenge)
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = io.WriteString(w, document) // the caller has gone
	})
}

// join returns sources with the line ends that a browser will hash, however they were checked out.
func join(names ...string) string {
	var all []byte
	for _, name := range names {
		text, _ := sources.ReadFile("page/" + name) // it is compiled in
		all = append(all, text...)
	}
	return strings.ReplaceAll(string(all), "\r\n", "\n")
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
