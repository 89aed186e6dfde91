package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/goal"
)

func newRunsSaveCommand(out *console) *cobra.Command {
	var asSentence bool
	command := &cobra.Command{
		Use:   "save ID FILE",
		Short: "Turn a past run into a goal file",
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fault.New(fault.Usage, "name a run and a file").WithHint("try run-task runs save last goal.yaml")
			}
			run, err := readRun(args[0])
			if err != nil {
				return err
			}
			dir, _ := filepath.Abs(filepath.Dir(args[1]))
			text, cautions := goal.FromRun(run, dir, asSentence)
			if err := goal.Create(args[1], text); err != nil {
				return err
			}
			for _, caution := range cautions {
				out.notice(caution)
			}
			out.say("wrote %s", args[1])
			return nil
		},
	}
	command.Flags().BoolVar(&asSentence, "sentence", false, "write the task's sentence, and not the steps that the model took")
	return command
}
