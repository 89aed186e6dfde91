// Command importer saves a note through package loop. packaging/check.sh builds it in a module of its own.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform/desktop"
)

func main() {
	if err := saveNote(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func saveNote(ctx context.Context) error {
	private, err := desktop.Open(ctx, desktop.Options{Private: true})
	if err != nil {
		return err
	}
	defer private.Close()

	const note = "Buy oat milk"
	agent := loop.Agent{Desktop: private}
	task := loop.Task{Goal: "Save a note", Launch: []string{"mousepad note.txt"}, Expect: []action.Check{{File: "note.txt", Contains: note}}}
	result, err := agent.Lead(ctx, task, func(ctx context.Context, s *loop.Session) error {
		for _, step := range []action.Action{{Verb: action.Type, Text: note}, {Verb: action.Press, Keys: "ctrl+s"}} {
			if _, err := s.Act(ctx, loop.Exact{Action: step}); err != nil {
				return err
			}
		}
		return nil
	})
	fmt.Println(result.Status)
	return err
}
