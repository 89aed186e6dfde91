package loop

import (
	"cmp"
	"context"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/platform"
)

// Exec runs a command on the desktop, without a shell, and fails unless it exits 0.
// If ctx ends first, the command is killed with all that it started.
func (s *Session) Exec(ctx context.Context, command platform.Command) error {
	r, args := s.run, command.Args
	defer r.endLap()
	if len(args) == 0 {
		return fault.New(fault.Usage, "there is no command to run")
	}
	output, err := r.trace.Running(args)
	if err != nil {
		return err
	}
	defer output.Close()
	line := excerpt.Cut(excerpt.Line(r.secrets.Redact(strings.Join(args, " "))), 80)
	r.tell(Event{Busy: "running " + line})
	var exit trace.Exit
	process, err := r.Desktop.Start(r.withSecrets(command), output)
	if err == nil {
		err = awaitExit(ctx, process)
	}
	if err != nil {
		exit.Error = err.Error()
		if fault.CodeOf(err) == "" && ctx.Err() == nil {
			err = end(StepFailed, "%s: %w", line, err).WithEvidence(excerpt.LastLines(output.Name())...)
		}
	}
	return cmp.Or(r.trace.Write("exit", exit), err)
}

func awaitExit(ctx context.Context, process platform.Process) error {
	select {
	case <-process.Done():
		return process.Err()
	case <-ctx.Done():
		process.Kill()
		return context.Cause(ctx)
	}
}
