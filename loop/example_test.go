package loop_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/providers"
)

// Run a task on a private desktop, with whichever model the environment offers.
func Example() {
	ctx := context.Background()
	config, err := providers.Resolve(ctx, providers.Config{}, os.Getenv)
	if err != nil {
		log.Fatal(err)
	}
	model, err := providers.New(ctx, config)
	if err != nil {
		log.Fatal(err)
	}
	private, err := desktop.Open(ctx, desktop.Options{Private: true})
	if err != nil {
		log.Fatal(err)
	}
	defer private.Close()

	agent := loop.Agent{Desktop: private, Model: model}
	result, err := agent.Run(ctx, loop.Task{
		Goal:   "Work out 23 times 19",
		Launch: []string{"galculator"},
		Expect: []action.Check{{Text: "437"}},
	})
	fmt.Println(result.Status, result.Answer, err)
}

// A fixedReply stands in for a model, and always says the same.
type fixedReply string

func (r fixedReply) Ask(context.Context, providers.Request) (providers.Reply, error) {
	return providers.Reply{Text: string(r), Stop: providers.Finished}, nil
}

// Anything with an Ask method is a model. This one is a script, but the calculator is real.
func ExampleAgent_Run() {
	ctx := context.Background()
	private, err := desktop.Open(ctx, desktop.Options{Private: true})
	if err != nil {
		log.Fatal(err)
	}
	defer private.Close()
	home, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(home)

	agent := loop.Agent{
		Desktop: private,
		Model:   fixedReply(`{"actions": [{"action": "type", "text": "6*7="}, {"action": "done"}]}`),
		Home:    home,
		Progress: func(e loop.Event) {
			if e.Step != nil {
				fmt.Println(e.Step.Description, "->", e.Step.Effect)
			}
		},
	}
	result, _ := agent.Run(ctx, loop.Task{Goal: "Work out 6 times 7", Launch: []string{"galculator"}, Expect: []action.Check{{Text: "42"}}})
	fmt.Println(result.Status, "and verified by", result.Verified)
	// Output:
	// type "6*7=" -> changed
	// completed and verified by checks
}

// Exact steps need no model. Sentences, with [loop.Session.Do], do.
func ExampleAgent_Lead() {
	ctx := context.Background()
	private, err := desktop.Open(ctx, desktop.Options{Private: true})
	if err != nil {
		log.Fatal(err)
	}
	defer private.Close()
	home, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(home)

	agent := loop.Agent{Desktop: private, Home: home}
	task := loop.Task{Goal: "Double three times", Launch: []string{"galculator"}, Expect: []action.Check{{Text: "40"}}}
	result, _ := agent.Lead(ctx, task, func(ctx context.Context, s *loop.Session) error {
		for _, text := range []string{"5", "*2=", "*2=", "*2="} {
			if _, err := s.Act(ctx, loop.Exact{Action: action.Action{Verb: action.Type, Text: text}}); err != nil {
				return err
			}
		}
		return nil
	})
	fmt.Println(result.Status, "in", len(result.Steps), "steps and", result.ModelCalls, "calls")
	// Output: completed in 4 steps and 0 calls
}
