package ollama_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/ollama"
)

func TestAddress(t *testing.T) {
	for host, want := range map[string]string{
		"":                    "http://127.0.0.1:11434",
		"box":                 "http://box:11434",
		`"box:9"`:             "http://box:9",
		":9":                  "http://127.0.0.1:9",
		"box:99999":           "http://box:11434",
		"http://box":          "http://box:80",
		"https://box/ollama/": "https://box:443/ollama",
		"http://box:9/v1":     "http://box:9",
		"0.0.0.0":             "http://127.0.0.1:11434",
		"http://0.0.0.0:9":    "http://127.0.0.1:9",
		"[::]:9":              "http://[::1]:9",
		"fd00::1":             "http://[fd00::1]:11434",
	} {
		if got := ollama.Address(func(string) string { return host }); got != want {
			t.Errorf("OLLAMA_HOST=%s: got %s, want %s", host, got, want)
		}
	}
}

// serve answers each path with its body. /api/show sees unless "text" is in the model's name.
func serve(t *testing.T, bodies map[string]string) *ollama.Server {
	t.Helper()
	fake := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		body, ok := bodies[r.URL.Path]
		switch {
		case r.URL.Path == "/api/show" && strings.Contains(string(request), "text"):
			body = `{"capabilities":["completion"]}`
		case r.URL.Path == "/api/show" && !strings.Contains(string(request), "damaged"):
			body = `{"capabilities":["completion","vision"]}`
		case !ok:
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, body)
	}))
	t.Cleanup(fake.Close)
	server, err := ollama.Connect(fake.URL + "/v1")
	if err != nil {
		t.Fatal(err)
	}
	return server
}

func TestConnectRefusesABadURL(t *testing.T) {
	if _, err := ollama.Connect("box:9"); fault.CodeOf(err) != fault.Usage {
		t.Errorf("got %v", err)
	}
}

func TestOnlyOllamaCountsAsRunning(t *testing.T) {
	for body, want := range map[string]bool{`{"version":"0.24.0"}`: true, `{}`: false, `<html>`: false} {
		if got := serve(t, map[string]string{"/api/version": body}).Running(t.Context()); got != want {
			t.Errorf("%s: got %v", body, got)
		}
	}
}

func TestVisionModelsAreLocalAndBestFirst(t *testing.T) {
	got, err := serve(t, map[string]string{"/api/tags": `{"models":[
		{"name":"llava:34b","size":20}, {"name":"text:70b","size":40}, {"name":"damaged"},
		{"name":"qwen3-vl:8b","size":6}, {"name":"qwen3-vl:2b-instruct","size":2},
		{"name":"qwen3.5:2b","size":3}, {"name":"qwen3.5:9b","size":7},
		{"name":"qwen3.5:cloud","remote_host":"https://cloud.example"},
		{"name":"embedder","capabilities":["embedding"]}]}`}).VisionModels(t.Context())
	want := []string{"qwen3.5:9b", "qwen3.5:2b", "qwen3-vl:2b-instruct", "qwen3-vl:8b", "llava:34b"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

const pulling = `{"status":"pulling manifest"}
{"digest":"a","total":100}
{"digest":"a","total":100,"completed":100}
{"digest":"b","total":10,"completed":10}
`

func TestPullSumsTheLayers(t *testing.T) {
	var got [][2]int64
	err := serve(t, map[string]string{"/api/pull": pulling + `{"status":"success"}`}).
		Pull(t.Context(), "m", func(done, total int64) { got = append(got, [2]int64{done, total}) })
	if want := [][2]int64{{0, 100}, {100, 100}, {110, 110}}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestAnUnfinishedPullFails(t *testing.T) {
	for ending, want := range map[string]string{"": "ended early", `{"error":"no space left"}`: "no space left"} {
		err := serve(t, map[string]string{"/api/pull": pulling + ending}).Pull(t.Context(), "m", nil)
		if fault.CodeOf(err) != fault.Provider || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBestForLeavesRoomToWork(t *testing.T) {
	for gib, want := range map[float64]string{3.8: "", 5.8: "qwen3.5:2b", 7.6: "qwen3.5:4b", 15.3: "qwen3.5:9b", 128: "qwen3.5:9b"} {
		memory := uint64(gib * (1 << 30))
		if offer, ok := ollama.BestFor(memory); offer.Model != want || ok != (want != "") || uint64(offer.Bytes) > memory/2 {
			t.Errorf("%v GiB: got %+v, %v; want %q", gib, offer, ok, want)
		}
	}
}

func TestInstallHintFitsTheSystem(t *testing.T) {
	for goos, want := range map[string]string{"linux": "install.sh", "darwin": "brew", "windows": "winget", "freebsd": "download"} {
		if got := ollama.InstallHint(goos); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", goos, got)
		}
	}
}
