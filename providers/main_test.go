package providers_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/providers"
)

const testKey = "sk-test-0123456789"

// planSchema has the shape of a planner's. Its properties are not in alphabetical order.
const planSchema = `{"type":"object","additionalProperties":false,"required":["note","actions"],"properties":{
	"note":{"type":"string"},
	"actions":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["action","mark","direction"],"properties":{
		"action":{"type":"string","enum":["click","done"]},
		"mark":{"type":["integer","null"]},
		"direction":{"type":["string","null"],"enum":["up","down",null]}}}}}}`

// TestMain sets a proxy that refuses everything. Loopback bypasses it, so it
// both keeps the tests off the network and lets one of them meet a proxy.
func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "proxy login needed", http.StatusProxyAuthRequired)
	}))
	defer proxy.Close()
	address := strings.Replace(proxy.URL, "//", "//user:proxy-password@", 1)
	for name, value := range map[string]string{"HTTP_PROXY": address, "HTTPS_PROXY": address, "NO_PROXY": "", "no_proxy": ""} {
		os.Setenv(name, value)
	}
	m.Run()
}

func picture(width, height int) []byte {
	return encodePNG(image.NewGray(image.Rect(0, 0, width, height)))
}

func encodePNG(img image.Image) []byte {
	var data bytes.Buffer
	if err := png.Encode(&data, img); err != nil {
		panic(err)
	}
	return data.Bytes()
}

func planRequest() providers.Request {
	return providers.Request{System: "You drive a desktop.", Prompt: "Press Apply.", Image: picture(280, 140), Schema: json.RawMessage(planSchema)}
}

// closedURL names a loopback port that the test opened and closed again.
func closedURL(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return "http://" + listener.Addr().String()
}

func connect(t *testing.T, cfg providers.Config) *providers.Client {
	t.Helper()
	client, err := providers.New(t.Context(), cfg)
	if err != nil {
		t.Fatalf("New: %+v", *fault.From(err))
	}
	return client
}

func ask(t *testing.T, client *providers.Client, req providers.Request) providers.Reply {
	t.Helper()
	reply, err := client.Ask(t.Context(), req)
	if err != nil {
		t.Fatalf("Ask: %+v", *fault.From(err))
	}
	return reply
}

// failureOf returns the first error of connecting and asking.
func failureOf(t *testing.T, cfg providers.Config) error {
	t.Helper()
	client, err := providers.New(t.Context(), cfg)
	if err == nil {
		_, err = client.Ask(t.Context(), planRequest())
	}
	return err
}

// wantFault checks the code, that the fault has a hint and no secret, and that
// each phrase is in its message, evidence or hint.
func wantFault(t *testing.T, err error, code fault.Code, phrases ...string) {
	t.Helper()
	if fault.CodeOf(err) != code {
		t.Fatalf("got %v, want a %s fault", err, code)
	}
	f := fault.From(err)
	shown := f.Message + "\n" + strings.Join(f.Evidence, "\n") + "\nhint: " + f.Hint
	if f.Hint == "" || strings.Contains(f.Message, "\n") || strings.Contains(shown, testKey) || strings.Contains(shown, "password") {
		t.Errorf("want one line, a hint and no secret in:\n%s", shown)
	}
	for _, phrase := range phrases {
		if !strings.Contains(shown, phrase) {
			t.Errorf("want %q in:\n%s", phrase, shown)
		}
	}
}

// notices collects what Config.Notify hears.
type notices []string

func (n *notices) add(message string) { *n = append(*n, message) }

func (n notices) want(t *testing.T, phrases ...string) {
	t.Helper()
	if len(n) != len(phrases) {
		t.Fatalf("got notices %q, want %d", n, len(phrases))
	}
	for i, phrase := range phrases {
		if !strings.Contains(n[i], phrase) {
			t.Errorf("got notice %q, want %q in it", n[i], phrase)
		}
	}
}
