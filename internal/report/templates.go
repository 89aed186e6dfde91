package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/runtask/runtask/internal/excerpt"
)

//go:embed page
var files embed.FS

var (
	runTemplate   = sync.OnceValue(func() *template.Template { return parse("page/run.html", "page/item.html") })
	indexTemplate = sync.OnceValue(func() *template.Template { return parse("page/index.html") })
)

func parse(names ...string) *template.Template {
	style, script := asset("page/base.css")+asset("page/run.css"), asset("page/run.js")
	return template.Must(template.New("").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(script) },
		// Should text ever get past the escaping, it can still run nothing and fetch nothing.
		"policy": func() string {
			return fmt.Sprintf("default-src 'none'; img-src data:; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hash(style), hash(script))
		},
		"took":   took,
		"count":  count,
		"number": func(n int) string { return humanize.Comma(int64(n)) },
		"words":  words,
		"reason": reason,
		"cut":    func(limit int, text string) string { return excerpt.Cut(text, limit) },
	}).ParseFS(files, append(names, "page/shared.html")...))
}

// asset returns a file with the line ends that a browser will hash, however it was checked out.
func asset(name string) string {
	text, _ := files.ReadFile(name) // it is compiled in
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func took(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
	return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
}

func count(n int, thing string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, thing, "")
}

// reason spells out why a run did not complete.
func reason(code string) string {
	if code == "drift" { // alone, the word does not say from what
		return "drift from the recipe"
	}
	return words(code)
}

// words spells out a code such as check_failed.
func words(code any) string { return strings.ReplaceAll(fmt.Sprint(code), "_", " ") }
