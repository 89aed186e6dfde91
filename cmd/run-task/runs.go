package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/report"
	"github.com/runtask/runtask/internal/runs"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/loop"
)

func newRunsCommand(out *console) *cobra.Command {
	command := newRunsListCommand(out)
	command.Use, command.Short = "runs", "List, show, report, save and prune past runs"
	command.Long = command.Short + `.

An ID is a run's id, a start or an end that no other id has, "last", or the path of a run's folder.`
	command.AddCommand(
		newRunsListCommand(out),
		newRunsShowCommand(out),
		newRunsReportCommand(out),
		newRunsSaveCommand(out),
		newRunsPruneCommand(out),
	)
	return command
}

// oneRun is the Args of a command that takes an ID.
func oneRun(command *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fault.New(fault.Usage, "name one run").WithHint("try %s last", command.CommandPath())
	}
	return nil
}

// readRun reads the run that an ID names.
func readRun(id string) (*trace.Run, error) {
	dir, err := home.Dir(os.Getenv)
	if err == nil {
		dir, err = runs.Find(dir, id)
	}
	if err != nil {
		return nil, err
	}
	return trace.Read(dir)
}

func newRunsListCommand(out *console) *cobra.Command {
	var most uint
	var asJSON bool
	command := &cobra.Command{
		Use:   "list",
		Short: "List past runs, newest first",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			dir, err := home.Dir(os.Getenv)
			if err != nil {
				return err
			}
			switch list, err := runs.List(dir, int(most)); {
			case err != nil:
				return err
			case asJSON:
				out.json(list)
			case len(list) == 0:
				fmt.Fprintln(out, "no run is stored")
			default:
				out.runs(list)
			}
			return nil
		},
	}
	command.Flags().UintVarP(&most, "number", "n", 20, "list the newest `N`, or with 0, all")
	command.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	return command
}

func (c *console) runs(list []runs.Summary) {
	var rows [][]string
	for _, run := range list {
		status := run.Status
		if run.Reason != "" && status != runs.Unreadable {
			status += " (" + run.Reason + ")"
		}
		rows = append(rows, []string{
			run.ID, humanize.Time(run.Began), excerpt.Line(status), fmt.Sprint(run.Steps), seconds(run.Time), excerpt.Cut(excerpt.Line(run.Task), 60),
		})
	}
	c.say("%s", table("ID\tAGE\tSTATUS\tSTEPS\tTIME\tTASK", rows))
}

func newRunsShowCommand(out *console) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "show ID",
		Short: "Print a run's steps and its result",
		Args:  oneRun,
		RunE: func(_ *cobra.Command, args []string) error {
			run, err := readRun(args[0])
			if err != nil {
				return err
			}
			if asJSON {
				out.json(run.Result.JSON())
				return nil
			}
			return newConsole(out.stdin, out.stdout, out.stdout).retell(run) // here the steps are the result
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return command
}

// retell prints a run as it was printed at the time. A trace may come from anywhere, so
// what a run's own printing takes to be safe for a terminal is first made so.
func (c *console) retell(run *trace.Run) error {
	var r loop.Result
	if err := json.Unmarshal(run.Result.JSON(), &r); err != nil {
		return fault.New(fault.Usage, "cannot read the result in %s: %w", run.Dir, err)
	}
	c.say("%s", excerpt.Line(run.Start.Task))
	c.say("%s", c.faint(excerpt.Line(filepath.Base(run.Dir))+", begun "+run.Start.Time.Local().Format(time.DateTime)))
	for _, step := range r.Steps {
		step.Description, step.Note, step.Diagnosis = excerpt.Line(step.Description), excerpt.Line(step.Note), excerpt.Line(step.Diagnosis)
		c.step(step)
	}
	for _, v := range r.Checks {
		verdict := "does not hold"
		if v.Holds {
			verdict = "holds"
		}
		c.say("check %s %s: %s", excerpt.Line(v.Check), verdict, excerpt.Line(v.Got))
	}
	if r.Error != nil {
		r.Error.Hint = excerpt.Line(r.Error.Hint)
		c.say("error: %s", explain(r.Error, ""))
	}
	if r.Answer != "" {
		c.say("answer: %s", excerpt.Line(r.Answer))
	}
	if r.Status == trace.Running {
		r.Reason = "so far"
	}
	c.say("%s", excerpt.Line(lastLine(r, string(r.Status))))
	return nil
}

func newRunsReportCommand(out *console) *cobra.Command {
	var path string
	command := &cobra.Command{
		Use:   "report ID",
		Short: "Write a run's report afresh, and print its path",
		Args:  oneRun,
		RunE: func(_ *cobra.Command, args []string) error {
			run, err := readRun(args[0])
			switch {
			case err != nil:
			case path == "":
				path, err = report.Store(run)
			default:
				err = exportReport(run, path)
			}
			if err == nil {
				out.say("%s", path)
			}
			return err
		},
	}
	command.Flags().StringVarP(&path, "output", "o", "", "write to this `file`, and not into the run's folder")
	return command
}

func exportReport(run *trace.Run, path string) error {
	var page bytes.Buffer
	err := report.Render(&page, run)
	if err == nil {
		err = os.WriteFile(path, page.Bytes(), 0o600)
	}
	if err != nil {
		return fault.New(fault.Usage, "cannot write the report: %w", err)
	}
	return nil
}

// whereToLook names a run's report, or its trace if no report could be written.
func whereToLook(runDir string) string {
	path := filepath.Join(runDir, report.FileName)
	if _, err := os.Stat(path); err != nil {
		return "trace: " + runDir
	}
	return "report: " + path
}
