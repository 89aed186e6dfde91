package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
)

var workflowCommand = regexp.MustCompile(`(?m)^(\s*:)(:)|(##)(\[)`)

// defuse keeps text from a screen or an app from being taken for a command of GitHub Actions.
func (c *console) defuse(text string) string {
	if !c.inActions {
		return text
	}
	return workflowCommand.ReplaceAllString(text, "$1$3 $2$4")
}

// An annotation is an error or a warning that GitHub Actions shows beside a line of a file.
type annotation struct {
	level, title, file string
	notation.Place
	*fault.Error
}

// annotate writes to standard output, unless JSON is to go there.
func (c *console) annotate(a annotation, besideJSON bool) {
	if !c.inActions {
		return
	}
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	whole, _ := filepath.Abs(a.file)
	if inCheckout, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), whole); err == nil && filepath.IsLocal(inCheckout) {
		a.file = inCheckout
	}
	properties := "file=" + property.Replace(filepath.ToSlash(a.file))
	if a.Line > 0 {
		properties += fmt.Sprint(",line=", a.Line)
	}
	if a.Column > 0 {
		properties += fmt.Sprint(",col=", a.Column)
	}
	to := c.stdout
	if besideJSON {
		to = c.stderr
	}
	fmt.Fprintf(to, "::%s %s,title=%s::%s\n", a.level, properties, property.Replace(a.title), data.Replace(explain(a.Error, "")))
}
