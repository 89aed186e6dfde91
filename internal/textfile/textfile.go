// Package textfile reads text as people's editors save it.
package textfile

import (
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file as UTF-8 with plain newlines. It may be UTF-8, UTF-16
// with a byte order mark, or Windows-1252, and at most maxBytes long.
func Read(path string, maxBytes int64) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxBytes {
		return "", fmt.Errorf("%s is not a plain file of up to %d KB", path, maxBytes>>10)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	unmarked := encoding.Nop.NewDecoder()
	if !utf8.Valid(data) {
		unmarked = charmap.Windows1252.NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked), data)
	return Newlines(string(text)), err
}

// Newlines turns the line ends of Windows and old Macs into plain ones.
func Newlines(text string) string {
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
}
