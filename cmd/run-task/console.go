package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/log"
	"github.com/muesli/termenv"
	"golang.org/x/term"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
)

// A console sends results to standard output and all else to standard error,
// where a terminal also gets a line that shows what is being waited for.
type console struct {
	stdin, stdout, stderr *os.File
	lines                 *bufio.Reader
	log                   *log.Logger
	colours               termenv.Profile
	// live is set if standard error is a terminal, and interactive if a person can also answer.
	live, interactive bool
	// inActions is set in GitHub Actions, which obeys some lines of a log.
	inActions bool
	steps     int
	// reading is the read that a question has left behind, when it was withdrawn.
	reading chan typed

	mu      sync.Mutex
	waiting context.CancelFunc
	dirty   bool // the live line is on the screen
}

func newConsole(stdin, stdout, stderr *os.File) *console {
	c := &console{stdin: stdin, stdout: stdout, stderr: stderr, lines: bufio.NewReader(stdin), colours: termenv.Ascii}
	c.live = isTerminal(stderr) && os.Getenv("TERM") != "dumb"
	c.inActions = os.Getenv("GITHUB_ACTIONS") == "true"
	c.interactive = isTerminal(stderr) && isTerminal(stdin)
	if c.live && os.Getenv("NO_COLOR") == "" {
		c.colours = termenv.ANSI
	}
	// Given the terminal itself, the logger would ask it for its colours and wait up to 10 s.
	c.log = log.New(c)
	c.log.SetColorProfile(c.colours)
	return c
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// Write writes to standard error, in place of the live line.
func (c *console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.wipe()
	_, err := c.stderr.WriteString(c.defuse(string(p)))
	return len(p), err
}

func (c *console) wipe() {
	if c.dirty {
		fmt.Fprint(c.stderr, "\r\x1b[K")
		c.dirty = false
	}
}

// busy shows a sign of life until the next call to busy or idle. In a log, that is a line now and then.
func (c *console) busy(what string) {
	c.show(func(waited time.Duration) string {
		return fmt.Sprintf("%s %s", excerpt.Line(what), waited.Truncate(time.Second))
	})
}

func (c *console) show(status func(waited time.Duration) string) {
	c.idle()
	ctx, cancel := context.WithCancel(context.Background())
	c.waiting = cancel
	every := 15 * time.Second
	if c.live {
		every = 100 * time.Millisecond
	}
	go func() {
		began, ticks := time.Now(), time.Tick(every)
		for turn := 0; ; turn++ {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
				c.drawStatus(ctx, turn, status(time.Since(began)))
			}
		}
	}()
}

func (c *console) drawStatus(ctx context.Context, turn int, status string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case ctx.Err() != nil:
	case c.live:
		spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
		if width, _, _ := term.GetSize(int(c.stderr.Fd())); width > 10 {
			status = excerpt.Cut(status, width-8) // a line that wraps cannot be wiped
		}
		fmt.Fprintf(c.stderr, "\r\x1b[K  %c  %s", spinner[turn%len(spinner)], c.faint(status))
		c.dirty = true
	default:
		fmt.Fprintf(c.stderr, "     %s\n", status)
	}
}

func (c *console) idle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.waiting != nil {
		c.waiting()
	}
	c.wipe()
}

func (c *console) faint(text string) string { return c.colours.String(text).Faint().String() }

func (c *console) verdict(text string, good bool) string {
	colour := termenv.ANSIRed
	if good {
		colour = termenv.ANSIGreen
	}
	if !isTerminal(c.stdout) {
		return text
	}
	return c.colours.String(text).Foreground(c.colours.Convert(colour)).String()
}

func (c *console) notice(message string) { c.log.Warn(excerpt.Line(message)) }

// say prints a line of the result.
func (c *console) say(format string, args ...any) {
	c.idle()
	fmt.Fprintln(c.stdout, c.defuse(fmt.Sprintf(format, args...)))
}

func (c *console) json(value any) {
	c.idle()
	encoder := json.NewEncoder(c.stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // nobody is left to tell of a closed pipe
}

func (c *console) failure(failure *fault.Error) {
	c.idle()
	fmt.Fprintf(c, "run-task: %s\n", explain(failure, ""))
}

// explain writes out an error, with its later lines indented.
func explain(failure *fault.Error, indent string) string {
	lines := []string{excerpt.Line(failure.Message)}
	for _, evidence := range failure.Evidence {
		lines = append(lines, "  "+excerpt.Line(evidence))
	}
	if failure.Hint != "" {
		lines = append(lines, "hint: "+failure.Hint)
	}
	return strings.Join(lines, "\n"+indent)
}

func (c *console) close(closer io.Closer) {
	if err := closer.Close(); err != nil {
		c.notice(err.Error())
	}
}

// ask waits for a line from the person, or for ctx to end.
func (c *console) ask(ctx context.Context, prompt string) (string, error) {
	return c.await(ctx, prompt, func() (string, error) { return c.lines.ReadString('\n') })
}

// askSecret is ask without the echo.
func (c *console) askSecret(ctx context.Context, prompt string) (string, error) {
	terminal := int(c.stdin.Fd())
	if state, err := term.GetState(terminal); err == nil {
		defer func() { _ = term.Restore(terminal, state) }() // Ctrl+C leaves the read unfinished
	}
	defer fmt.Fprintln(c)
	return c.await(ctx, prompt, func() (string, error) {
		secret, err := term.ReadPassword(terminal)
		return string(secret), err
	})
}

type typed struct {
	line string
	err  error
}

func (c *console) await(ctx context.Context, prompt string, read func() (string, error)) (string, error) {
	c.idle()
	fmt.Fprint(c, prompt)
	if c.reading == nil || len(c.reading) > 0 { // a line that came before the question is no answer to it
		reading := make(chan typed, 1)
		c.reading = reading
		go func() {
			line, err := read()
			reading <- typed{line, err}
		}()
	}
	select {
	case answer := <-c.reading:
		c.reading = nil
		return strings.TrimSpace(answer.line), answer.err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
