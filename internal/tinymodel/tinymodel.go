// Package tinymodel gives a test a real Ollama with a real, very small model.
//
// Build both once with scripts/tiny-model.sh, then call [Serve]. The model can
// read a screen but cannot plan, so it proves the wire and nothing about skill.
package tinymodel

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// The models that the server has.
const (
	Vision   = "smolvlm"
	TextOnly = "smolvlm-text" // the same, without its vision half
)

const (
	startTimeout = time.Minute
	stopTimeout  = 10 * time.Second
)

var listening = regexp.MustCompile(`Listening on (127\.0\.0\.1:\d+)`)

// Serve starts Ollama on a free loopback port, for as long as the test lasts,
// and returns its URL. The end of the server's log is shown if the test fails.
func Serve(t testing.TB) (baseURL string) {
	t.Helper()
	cmd := command(t)
	output, input := io.Pipe()
	cmd.Stdout, cmd.Stderr = input, input
	if err := cmd.Start(); err != nil {
		t.Fatalf("start Ollama: %v", err)
	}
	go func() {
		_ = cmd.Wait() // an early end shows as no address, or as a failed request
		input.Close()
	}()

	address, log := make(chan string, 1), make(chan string, 1)
	go func() { log <- follow(output, address) }()
	t.Cleanup(func() {
		if tail := <-log; t.Failed() {
			t.Logf("Ollama's log ends:\n%s", tail)
		}
	})
	select {
	case hostPort, ok := <-address:
		if ok {
			return "http://" + hostPort
		}
		t.Fatal("Ollama ended before it listened")
	case <-time.After(startTimeout):
		t.Fatalf("Ollama did not listen within %s", startTimeout)
	}
	return ""
}

func command(t testing.TB) *exec.Cmd {
	t.Helper()
	tools := filepath.Join(moduleRoot(t), ".tools")
	program, models := filepath.Join(tools, "ollama", "bin", "ollama"), filepath.Join(tools, "tiny-model", "models")
	for _, path := range []string{program, models} {
		if _, err := os.Stat(path); err != nil {
			t.Fatalf("%v: run scripts/tiny-model.sh", err)
		}
	}
	// The test's context ends just before its clean-ups run.
	cmd := exec.CommandContext(t.Context(), program, "serve")
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) } // so that it stops its runner too
	cmd.WaitDelay = stopTimeout
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + t.TempDir(),
		"OLLAMA_HOST=127.0.0.1:0",
		"OLLAMA_MODELS=" + models,
		"OLLAMA_NO_CLOUD=1",
		"OLLAMA_NOPRUNE=1", // other tests' servers share the store
	}
	return cmd
}

// follow reads the server's log to its end and returns the last lines. It sends
// the address that the server announces, and closes that channel at the end.
func follow(log io.Reader, address chan<- string) string {
	const keep = 30
	defer close(address)
	var tail []string
	announced := false
	for lines := bufio.NewScanner(log); lines.Scan(); {
		tail = append(tail[max(len(tail)-keep+1, 0):], lines.Text())
		if match := listening.FindStringSubmatch(lines.Text()); match != nil && !announced {
			address <- match[1]
			announced = true
		}
	}
	_, _ = io.Copy(io.Discard, log) // an overlong line must not block the server
	return strings.Join(tail, "\n")
}

func moduleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test is not running inside the module")
	return ""
}
