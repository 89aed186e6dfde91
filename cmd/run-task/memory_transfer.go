package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/recipe"
	"github.com/runtask/runtask/internal/textfile"
)

func newMemoryExportCommand(out *console) *cobra.Command {
	var app string
	var force bool
	command := &cobra.Command{
		Use:   "export [FILE]",
		Short: "Write recipes, words and pictures as YAML, to a file or to standard output",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			list, err := listMemory(cmd.Context(), out, app)
			if err != nil {
				return err
			}
			var recipes []*recipe.Recipe
			for _, r := range list.Recipes {
				if !r.Corrupt {
					recipes = append(recipes, r.parsed)
				}
			}
			text := experience.FormatExport(recipes, list.Words, list.pages)
			if len(text) > experience.MaxExportBytes {
				out.notice(fmt.Sprintf("import reads up to %d MB, and this is more: export one app at a time with --app", experience.MaxExportBytes>>20))
			}
			if len(args) == 0 {
				_, err = out.stdout.WriteString(text)
			} else if err = writeExport(args[0], text, force); err == nil {
				out.say("wrote %s and %s%s to %s", count(len(recipes), "recipe"), count(len(list.Words), "word"),
					andPictures(countPictures(list.pages)), excerpt.Line(args[0]))
			}
			return unwritten("export", err)
		},
	}
	command.Flags().StringVar(&app, "app", "", "export only this `app`")
	command.Flags().BoolVar(&force, "force", false, "overwrite the file")
	return command
}

// unwritten explains an error of [writeExport], which may be nil.
func unwritten(what string, err error) error {
	if failure, isOfPath := errors.AsType[*fs.PathError](err); isOfPath && errors.Is(err, fs.ErrExist) {
		return fault.New(fault.Usage, "%s is there already", failure.Path).WithHint("name another file, or add --force")
	} else if err != nil {
		return fault.New(fault.Usage, "cannot write the %s: %w", what, err)
	}
	return nil
}

func writeExport(path, text string, force bool) error {
	ifThere := os.O_EXCL
	if force {
		ifThere = os.O_TRUNC
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|ifThere, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return cmp.Or(err, file.Close())
}

func newMemoryImportCommand(out *console) *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE",
		Short: "Add the recipes, words and pictures of an export, or of a goal's recipe file",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fault.New(fault.Usage, "name one file").WithHint("run-task memory export FILE writes one")
			}
			var file *experience.Export
			text, err := textfile.Read(args[0], experience.MaxExportBytes)
			if err == nil {
				file, err = experience.ReadExport(text)
			}
			if err != nil {
				return fault.New(fault.Usage, "cannot import %s: %w", args[0], err).WithHint("%s", fault.From(err).Hint)
			}
			for _, warning := range file.Skipped {
				out.notice(args[0] + ": " + warning)
			}
			return withMemory(cmd.Context(), out, experience.Open, func(store *experience.Store) error {
				err := store.Import(cmd.Context(), file.Recipes, file.Words, file.Pages...)
				if err == nil {
					out.say("imported %s and %s%s, and skipped %d", count(len(file.Recipes), "recipe"), count(len(file.Words), "word"),
						andPictures(countPictures(file.Pages)), len(file.Skipped))
				}
				return err
			})
		},
	}
}
