// Package prompts holds the words that are sent to a model, as templates.
package prompts

import (
	"embed"
	"strings"
	"sync"
	"text/template"
)

//go:embed *.txt
var files embed.FS

var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"join": strings.Join}
	return template.Must(template.New("").Option("missingkey=error").Funcs(functions).ParseFS(files, "*.txt"))
})

// Render fills in the template name.txt. A variable that data lacks is an error.
func Render(name string, data any) (string, error) {
	var text strings.Builder
	err := templates().ExecuteTemplate(&text, name+".txt", data)
	return strings.TrimSpace(text.String()), err
}
