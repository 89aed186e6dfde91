package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/textfile"
)

// maxBytes bounds a file that is read, and what is kept of a command's output.
const maxBytes = 16 << 20

func (c *Checker) pathOf(check action.Check) string {
	if filepath.IsAbs(check.File) {
		return check.File
	}
	return filepath.Join(c.Dir, check.File)
}

// describePath says what a file holds, or where there is none, what its folder does.
func (c *Checker) describePath(path string) string {
	const mostQuoted, mostListed = 500, 12
	if text, err := textfile.Read(path, maxBytes); err == nil {
		return "it holds " + excerpt.Quote(c.Secrets.Redact(text), mostQuoted)
	}
	entries, err := os.ReadDir(filepath.Dir(path))
	if err != nil {
		return "its folder is not there, or cannot be read"
	}
	if len(entries) == 0 {
		return "its folder is empty"
	}
	var names []string
	for _, entry := range entries[:min(len(entries), mostListed)] {
		names = append(names, c.Secrets.Redact(entry.Name()))
	}
	if len(entries) > mostListed {
		names = append(names, "…")
	}
	return fmt.Sprintf("its folder holds %q", names)
}

// inspectFile never quotes the file, since a finding is shown to the model.
func inspectFile(path string, check action.Check) finding {
	_, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return finding{no, "there is no such file"}
	case err != nil:
		return finding{unknown, err.Error()}
	case check.Equals == nil && check.Contains == "" && check.Matches == "":
		return finding{yes, "the file exists"}
	}
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return finding{unknown, err.Error()}
	}
	text = tidy(text)
	// Editors differ on whether a file ends in a newline.
	holds := (check.Equals == nil || strings.TrimSuffix(text, "\n") == strings.TrimSuffix(tidy(*check.Equals), "\n")) &&
		strings.Contains(text, tidy(check.Contains)) && regexp.MustCompile("(?m)"+check.Matches).MatchString(text)
	if holds {
		return finding{yes, "the file has that text"}
	}
	return finding{no, fmt.Sprintf("the file exists, but its %d characters are not as expected", utf8.RuneCountInString(text))}
}

func tidy(text string) string { return norm.NFC.String(textfile.Newlines(text)) }

func (c *Checker) runCommand(ctx context.Context, check action.Check, timeout time.Duration) finding {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var output boundedBuffer
	args := c.Secrets.FillAll(check.Command)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Env, cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Env, c.Dir, &output, &output, pollEvery
	err := cmd.Run()
	printed := "it printed " + excerpt.Quote(c.Secrets.Redact(output.kept.String()), 120)
	switch {
	case ctx.Err() != nil:
		return finding{unknown, fmt.Sprintf("the command did not end within %s", timeout)}
	case cmd.ProcessState.ExitCode() > 0: // one that was killed has said nothing
		return finding{no, err.Error() + "; " + printed}
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return finding{unknown, err.Error()}
	}
	return finding{truthOf(strings.Contains(tidy(output.kept.String()), tidy(check.Contains))), printed}
}

type boundedBuffer struct{ kept bytes.Buffer }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	b.kept.Write(p[:min(len(p), maxBytes-b.kept.Len())])
	return len(p), nil
}
