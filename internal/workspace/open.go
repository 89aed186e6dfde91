package workspace

import (
	"context"
	"os"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/runtask/runtask/fault"
)

// SplitCommand splits a command line into words as a shell would, but expands and runs nothing.
func SplitCommand(line string) ([]string, error) {
	var parser shellwords.Parser
	words, err := parser.Parse(line)
	if err != nil || len(words) == 0 || parser.Position >= 0 {
		return nil, fault.New(fault.Usage, "cannot split %q into a program and its arguments", line).
			WithHint("no shell is used: close every quote, and quote words that have any of ; & | < > ( )")
	}
	return words, nil
}

// Open starts what the user named and joins the windows that they named, or
// with neither, the front window. Each app's output goes to a file from newOutput.
func (ws *Workspace) Open(ctx context.Context, launch, windows []string, newOutput func() (*os.File, error)) error {
	if len(launch)+len(windows) == 0 {
		return ws.adoptFront(ctx)
	}
	for _, line := range launch {
		output, err := newOutput()
		if err != nil {
			return err
		}
		err = ws.launchLine(ctx, line, output)
		output.Close()
		if err != nil {
			return err
		}
	}
	for _, title := range windows {
		w, err := ws.Find(ctx, title)
		if err == nil {
			err = ws.enter(ctx, w, given)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// launchLine takes a line as a command, and failing that as an installed app's name with its arguments.
func (ws *Workspace) launchLine(ctx context.Context, line string, output *os.File) error {
	words, err := SplitCommand(line)
	if err != nil {
		return err
	}
	if app, err := ws.Desktop.FindApp(strings.Join(words, " "), ""); err == nil && len(words) > 1 {
		return ws.launch(ctx, app, output, given) // "LibreOffice Calc" is no command line
	}
	err = ws.launch(ctx, words, output, given)
	if fault.CodeOf(err) != fault.NotFound || strings.Contains(words[0], "/") {
		return err
	}
	app, err := ws.Desktop.FindApp(words[0], "")
	if err != nil {
		return err
	}
	return ws.launch(ctx, append(app, words[1:]...), output, given)
}
