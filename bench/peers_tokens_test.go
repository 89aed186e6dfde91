package bench

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"image"
	_ "image/jpeg" // the pictures in requests
	_ "image/png"
	"maps"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// BenchmarkPeersTokens counts the input of each call that chooses an action. Nothing is timed, so all run at once.
// A peer's count does not depend on the app, of which it sends only pictures.
func BenchmarkPeersTokens(b *testing.B) {
	type entry struct {
		agent agent
		app   string
		chore chore
		stage *stage
		performance
		err error
	}
	entries := []*entry{ // cua-agent sends every picture again, Midscene stops at 20 steps, and Agent S at 15
		{agent: cua, app: "galculator", chore: products(b, 50)},
		{agent: midscene, app: "galculator", chore: products(b, 10)},
		{agent: agentS, app: "galculator", chore: products(b, 10)},
	}
	for _, c := range chores {
		entries = append(entries, &entry{agent: runTask, app: c.app, chore: c.of(b, 100)})
	}
	for _, e := range entries {
		e.stage = newStage(b, e.chore)
		defer e.stage.desktop.Close()
	}
	var running sync.WaitGroup
	for _, e := range entries {
		running.Go(func() { e.performance, e.err = e.stage.perform(b, e.agent) })
	}
	running.Wait()
	for _, e := range entries {
		b.Run(e.agent.name+"/"+e.app, func(b *testing.B) {
			if e.err != nil {
				b.Fatal(e.err)
			}
			e.stage.judge(b, e.agent.name, e.output)
			reportTokens(b, e.performance)
		})
	}
}

func reportTokens(b *testing.B, p performance) {
	var texts []string
	var pictures []int
	for _, body := range p.requests[:len(p.steps)] {
		var request struct {
			Messages, Input any
			Tools           json.RawMessage
			Format          struct {
				Schema struct{ Schema json.RawMessage } `json:"json_schema"`
			} `json:"response_format"`
		}
		if err := json.Unmarshal(body, &request); err != nil {
			b.Fatal(err)
		}
		var said input
		said.add(b, []any{request.Messages, request.Input})
		texts, pictures = append(texts, said.text+string(request.Tools), string(request.Format.Schema.Schema)), append(pictures, said.pictureTokens)
	}
	counts := tokensOf(b, texts)
	var totals []int
	for call, picture := range pictures {
		totals = append(totals, counts[2*call]+counts[2*call+1]+picture)
	}
	for _, call := range []int{1, 10, 50, 100} {
		if call <= len(totals) {
			b.ReportMetric(float64(totals[call-1]), "call-"+strconv.Itoa(call))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(slices.Max(totals)), "most")
	b.ReportMetric(float64(counts[len(counts)-1]), "last-schema")
	b.ReportMetric(float64(pictures[len(pictures)-1]), "last-pictures")
	b.ReportMetric(math.Round(1+float64(p.otherCalls)/float64(len(p.steps))), "calls-an-action")
}

// An input is what a model reads in a request's messages.
type input struct {
	text          string
	pictureTokens int
}

func (in *input) add(b *testing.B, part any) {
	switch part := part.(type) {
	case []any:
		for _, inner := range part {
			in.add(b, inner)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(part)) {
			if slices.Contains([]string{"content", "text", "output", "image_url", "url"}, key) { // the rest is framing
				in.add(b, part[key])
			}
		}
	case string:
		if !strings.HasPrefix(part, "data:image/") {
			in.text += part + "\n"
			return
		}
		_, data, _ := strings.Cut(part, ",")
		picture, _, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(data)))
		if err != nil {
			b.Fatal(err)
		}
		in.pictureTokens += pictureTokens(float64(picture.Width), float64(picture.Height))
	}
}

// pictureTokens is OpenAI's formula for GPT-4o at high detail: within 2048 pixels, the short side at most 768, and then by tiles of 512.
func pictureTokens(width, height float64) int {
	scale := min(1, 2048/max(width, height), 768/min(width, height))
	return 85 + 170*int(math.Ceil(width*scale/512)*math.Ceil(height*scale/512))
}

// tokensOf counts with that model's tokenizer.
func tokensOf(b *testing.B, texts []string) (counts []int) {
	list, _ := json.Marshal(texts)
	command := exec.Command("node", driver("tokens.cjs"))
	command.Env, command.Stdin, command.Stderr = append(os.Environ(), "NODE_PATH="+installed("node/node_modules")), bytes.NewReader(list), os.Stderr
	if output, err := command.Output(); err != nil || json.Unmarshal(output, &counts) != nil {
		b.Fatalf("the tokenizer, which scripts/peers.sh installs: %v: %s", err, output)
	}
	return counts
}
