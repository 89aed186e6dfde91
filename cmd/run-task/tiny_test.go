//go:build full

package main

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/desktest"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/tinymodel"
	"github.com/runtask/runtask/loop"
	"github.com/runtask/runtask/providers"
)

// The tiny model can read a screen but cannot plan: it proves the wire, and that a bad model does no harm.
func TestTinyModel(t *testing.T) {
	server := tinymodel.Serve(t)
	d := desktest.Desktop(t)
	picture, err := desktest.Look(t, desktest.Launch(t, d, "galculator")).Picture(som.View{Bare: true})
	if err != nil {
		t.Fatal(err)
	}
	for provider, url := range map[string]string{"ollama": server, "openai": server + "/v1"} {
		t.Run(provider+" sees a real window", func(t *testing.T) {
			model, err := providers.New(t.Context(), providers.Config{Provider: provider, Model: tinymodel.Vision, BaseURL: url, Temperature: new(0.0)})
			if err != nil {
				t.Fatal(err)
			}
			reply, err := model.Ask(t.Context(), providers.Request{Prompt: "What kind of app is this?", Image: picture.Data, MaxTokens: 30})
			if t.Log(reply.Text); err != nil || !strings.Contains(strings.ToLower(reply.Text), "calculator") {
				t.Errorf("got %q, %v", reply.Text, err)
			}
		})
		t.Run(provider+" fails truly", func(t *testing.T) {
			command := exec.CommandContext(t.Context(), "run-task", "--headless", "--launch", "galculator", "--expect", `{text: "437"}`, "--json",
				"--provider", provider, "--model", tinymodel.Vision, "--base-url", url, "Work out 23 times 19")
			command.Env, command.Stderr = d.Env().With("RUN_TASK_HOME="+t.TempDir()), t.Output()
			command.Dir = "/" // it is in the prompt, and at temperature 0 the same prompt gets the same reply
			output, _ := command.Output()
			var result loop.Result
			if err := json.Unmarshal(output, &result); err != nil {
				t.Fatal(err)
			}
			if command.ProcessState.ExitCode() != exitNotAchieved || result.ModelCalls > 10 || !strings.Contains(result.Error.Hint, "too weak") {
				t.Errorf("got %s", output)
			}
		})
	}
}
