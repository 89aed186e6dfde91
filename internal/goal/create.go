package goal

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
)

//go:embed starter.yaml
var starter string

// Starter returns a goal to start from.
func Starter() string { return starter }

// Create writes a goal to a new file, as JSON if its name says so. It never replaces one.
func Create(path, text string) error {
	if strings.EqualFold(filepath.Ext(path), ".json") {
		root, mistake := notation.Parse(text)
		if mistake != nil {
			return mistake.Error
		}
		text = string(indented(root))
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o777) // opening the file tells of it
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fault.New(fault.Usage, "%s is there already", path).WithHint("name another file")
	}
	if err == nil {
		_, err = file.WriteString(text)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fault.New(fault.Usage, "cannot write the goal: %w", err)
	}
	return nil
}

func indented(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // these are plain values
	return text.Bytes()
}
