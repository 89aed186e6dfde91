package bench

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/runtask/runtask/internal/desktest"
)

// BenchmarkTools times whole calls from the official client, over the server's standard streams.
func BenchmarkTools(b *testing.B) {
	screen := desktest.Desktop(b)
	server := exec.Command(os.Getenv("RUN_TASK"), "mcp", "--launch", "mousepad", "--launch", "featherpad", "--launch", "galculator")
	server.Env = screen.Env().With("RUN_TASK_HOME=" + b.TempDir())
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.Context(), &mcp.CommandTransport{Command: server}, nil)
	must(b, err)
	defer session.Close()
	call := func(tool, arguments string) time.Duration {
		began := time.Now()
		result, err := session.CallTool(b.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		took := time.Since(began)
		if must(b, err); result.IsError {
			b.Fatalf("%s: %v", tool, result.StructuredContent)
		}
		return took
	}
	measure := func(name string, count int, tool string, arguments ...string) {
		var times []time.Duration
		for i := range count {
			times = append(times, call(tool, arguments[i%len(arguments)]))
		}
		report(b, name, times)
	}
	call("list_windows", "{}")
	measure("dispatch", 2000, "journal_recent", `{"limit": 5}`) // an empty journal leaves only what every call costs
	measure("list", 100, "list_ui_elements", "{}")
	measure("screenshot", 100, "screenshot", "{}")
	measure("click", 100, "click_element", `{"description": "7"}`, `{"description": "AC"}`)
	call("activate_window", `{"window": "Mousepad"}`)
	call("hotkey", `{"keys": "ctrl+o"}`)
	measure("modals", 2000, "detect_modals", "{}")
	b.ReportMetric(peakMegabytes(server.Process.Pid), "MB")
}
