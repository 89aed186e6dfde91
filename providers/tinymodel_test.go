//go:build full

package providers_test

import (
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/tinymodel"
	"github.com/runtask/runtask/providers"
)

func square(fill color.Color) []byte {
	img := image.NewRGBA(image.Rect(0, 0, 256, 256))
	draw.Draw(img, img.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(img, img.Bounds().Inset(32), image.NewUniform(fill), image.Point{}, draw.Src)
	return encodePNG(img)
}

func TestARealOllama(t *testing.T) {
	url := tinymodel.Serve(t)

	t.Run("is found", func(t *testing.T) {
		cfg, err := resolve(t, config{}, vars{"OLLAMA_HOST": url})
		if err != nil || cfg.Provider != "ollama" || cfg.Model != tinymodel.Vision+":latest" {
			t.Errorf("got %+v, %v", cfg, err)
		}
	})

	for _, route := range []struct {
		provider, url, colour string
		fill                  color.Color
	}{
		{"ollama", url, "red", color.RGBA{R: 255, A: 255}},
		{"openai", url + "/v1", "blue", color.RGBA{B: 255, A: 255}},
	} {
		with := func(model string) config {
			return config{Provider: route.provider, BaseURL: route.url, Model: model, ContextTokens: 4096}
		}
		t.Run(route.provider+" refuses an unfit model", func(t *testing.T) {
			_, err := providers.New(t.Context(), with(tinymodel.TextOnly))
			wantFault(t, err, fault.Provider, "text-only")
			_, err = providers.New(t.Context(), with("nope:1b"))
			wantFault(t, err, fault.Provider, "ollama pull nope:1b")
		})
		t.Run(route.provider+" carries the picture", func(t *testing.T) {
			reply := ask(t, connect(t, with(tinymodel.Vision)), providers.Request{Prompt: "What color is the square?", Image: square(route.fill), MaxTokens: 20})
			if !strings.Contains(strings.ToLower(reply.Text), route.colour) || reply.Usage.Estimated {
				t.Errorf("got %+v, want %s and the server's counts", reply, route.colour)
			}
		})
		t.Run(route.provider+" enforces the schema", func(t *testing.T) {
			reply := ask(t, connect(t, with(tinymodel.Vision)), providers.Request{Prompt: "Say hello.", MaxTokens: 100, Schema: []byte(
				`{"type":"object","additionalProperties":false,"required":["verb","way"],"properties":{
					"verb":{"type":"string","enum":["zq"]},"way":{"type":["string","null"],"enum":["up",null]}}}`)})
			var answer struct{ Verb string }
			if err := json.Unmarshal([]byte(reply.Text), &answer); err != nil || answer.Verb != "zq" {
				t.Errorf("got %+v, %v", reply, err)
			}
		})
		t.Run(route.provider+" reports a cut-off", func(t *testing.T) {
			reply := ask(t, connect(t, with(tinymodel.Vision)), providers.Request{Prompt: "Tell a long story.", MaxTokens: 2})
			if reply.Stop != providers.CutOff {
				t.Errorf("got %+v", reply)
			}
		})
	}

	t.Run("drops nothing from a request that overflows", func(t *testing.T) {
		client := connect(t, config{Provider: "ollama", BaseURL: url, Model: tinymodel.Vision, ContextTokens: 4096})
		_, err := client.Ask(t.Context(), providers.Request{Prompt: strings.Repeat("word ", 9000), MaxTokens: 2})
		wantFault(t, err, fault.Provider, "does not fit the context", "--context-tokens")
	})
}
