package planner

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/planner/internal/reply"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/providers"
)

func TestEachConventionLandsOnTheSamePixel(t *testing.T) {
	fullHD := som.Picture{Data: []byte{0}, Size: image.Pt(1280, 720), Area: image.Rect(0, 0, 1920, 1080)}
	small := som.Picture{Data: []byte{0}, Size: image.Pt(800, 600), Area: image.Rect(0, 0, 800, 600)}
	second := som.Picture{Data: []byte{0}, Size: image.Pt(1280, 720), Area: image.Rect(1920, 0, 3840, 1080)}
	refused := image.Pt(-1, -1)
	for _, c := range []struct {
		coordinates providers.Coordinates
		picture     som.Picture
		said        string
		want        image.Point
	}{
		{providers.Pixels, fullHD, `{"action": "click", "x": 960, "y": 180}`, image.Pt(1440, 270)},
		{providers.Thousandths, fullHD, `It is at (960,180). {"action": "left_click", "coordinate": [750, 250]}`, image.Pt(1440, 270)},
		{providers.Thousandths, small, `Action: click(start_box='(750,250)')`, image.Pt(600, 150)},
		{providers.Resized, fullHD, `{"action": "click", "x": 966, "y": 182}`, image.Pt(1440, 270)},
		{providers.Fractions, fullHD, `{"action": "click", "x": 0.75, "y": 0.25}`, image.Pt(1440, 270)},
		{providers.Fractions, fullHD, `{"action": "click", "x": 960, "y": 180}`, image.Pt(1440, 270)},
		{providers.Pixels, second, `{"action": "click", "x": 960, "y": 180}`, image.Pt(3360, 270)},
		{providers.Thousandths, fullHD, `{"action": "click", "x": 7750, "y": 250}`, refused},
		{providers.Pixels, fullHD, `{"action": "click", "x": -1, "y": -1}`, refused},
		{providers.Pixels, som.Picture{}, `{"action": "click", "x": 0, "y": 0}`, refused},
	} {
		said, err := reply.ReadPlan(providers.Reply{Text: c.said})
		if err != nil {
			t.Fatal(err)
		}
		got := refused
		if plan, err := (sight{Picture: c.picture, Coordinates: c.coordinates}).plan(said); err == nil {
			got = image.Pt(plan.Actions[0].Target.Point.X, plan.Actions[0].Target.Point.Y)
		}
		if got != c.want {
			t.Errorf("%s in %s: got %v, want %v", c.said, c.coordinates, got, c.want)
		}
	}
}

// A canned model gives its replies in turn.
type canned struct {
	traits   providers.Traits
	replies  []providers.Reply
	requests []providers.Request
}

func (c *canned) Traits() providers.Traits { return c.traits }

func (c *canned) Ask(_ context.Context, request providers.Request) (providers.Reply, error) {
	c.requests = append(c.requests, request)
	return c.replies[min(len(c.requests), len(c.replies))-1], nil
}

func planWith(t *testing.T, model *canned, s Situation) (Plan, error) {
	s.Frame = &som.Frame{Window: platform.Window{ID: 1}, Pixels: image.NewRGBA(image.Rect(0, 0, 333, 363))}
	return (&Planner{Model: model}).Plan(t.Context(), s)
}

var finished = providers.Reply{Text: `{"action": "done"}`, Stop: providers.Finished}

func TestThinkingThatRunsOutGetsMoreRoomAndIsThenNamed(t *testing.T) {
	model := &canned{replies: []providers.Reply{{Thinking: "Perhaps mark 2, or", Stop: providers.CutOff}}}
	_, err := planWith(t, model, Situation{})
	if fault.CodeOf(err) != fault.Provider || !strings.Contains(err.Error(), "thinking") || len(model.requests) != 3 || model.requests[2].MaxTokens != 8192 {
		t.Errorf("got %v after %d requests", err, len(model.requests))
	}
}

func TestARefusalIsReportedAndNotAskedAgain(t *testing.T) {
	model := &canned{replies: []providers.Reply{{Text: "Sorry, I can't help with that.", Stop: providers.Finished}}}
	if _, err := planWith(t, model, Situation{}); err == nil || !strings.Contains(err.Error(), "refused") || len(model.requests) != 1 {
		t.Errorf("got %v after %d requests", err, len(model.requests))
	}
}

func TestAnAnswerInTheThinkingIsUsedAndNoted(t *testing.T) {
	plan, err := planWith(t, &canned{replies: []providers.Reply{{Thinking: finished.Text, Stop: providers.Finished}}}, Situation{})
	if err != nil || plan.Via != "thinking field" {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestFieldsThatAVerbDoesNotTakeAreDropped(t *testing.T) {
	said := `{"actions": [{"action": "press", "keys": "enter", "mark": 0, "text": "", "amount": 0, "app": "x"}]}`
	plan, err := planWith(t, &canned{replies: []providers.Reply{{Text: said}}}, Situation{})
	if want := (action.Action{Verb: action.Press, Keys: "enter", Origin: action.Model}); err != nil || plan.Actions[0] != want {
		t.Errorf("got %+v, %v", plan, err)
	}
}

func TestWaysToAskForASave(t *testing.T) {
	save := action.Action{Verb: action.SaveAs, Path: "/a b.txt", Origin: action.Model}
	over := save
	over.Overwrite = true
	for said, want := range map[string]action.Action{
		`{"action": "save_as", "path": "/a b.txt", "text": null, "overwrite": false}`: save,
		`{"action": "save_as", "path": "", "text": "/a b.txt", "overwrite": true}`:    over,
		`{"action": "saveAs", "filename": "/a b.txt", "overwrite": "yes"}`:            over,
		`Action: save_as("/a b.txt")`:                                                 save,
		`{"action": "wait", "path": "/a b.txt", "overwrite": true}`:                   {Verb: action.Wait, Origin: action.Model},
		`{"action": "save_as", "path": "/a b.txt", "overwrite": "if need be"}`:        {},
		`{"action": "save_as", "path": ""}`:                                           {},
	} {
		var got action.Action
		if plan, err := planWith(t, &canned{replies: []providers.Reply{{Text: said}}}, Situation{}); err == nil {
			got = plan.Actions[0]
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", said, got, want)
		}
	}
}

func TestAPictureForAResizingServerNeedsNoResize(t *testing.T) {
	model := &canned{traits: providers.Traits{Coordinates: providers.Resized}, replies: []providers.Reply{finished}}
	_, _ = planWith(t, model, Situation{})
	size, _, err := image.DecodeConfig(bytes.NewReader(model.requests[0].Image))
	if patches := size.Width * size.Height / (28 * 28); err != nil || size.Width%28+size.Height%28 != 0 || patches < 1024 || patches > 1280 {
		t.Errorf("the picture is %dx%d: %v", size.Width, size.Height, err)
	}
}

func TestAPromptKeepsToASmallContext(t *testing.T) {
	model := &canned{traits: providers.Traits{ContextTokens: 4096}, replies: []providers.Reply{finished}}
	history := append(strings.Split(strings.Repeat("an old step, long ago\n", 2000), "\n"), "the latest step")
	_, _ = planWith(t, model, Situation{Task: "the task", History: history, Kept: []Kept{{"page", strings.Repeat("kept ", 900)}}})
	if prompt := model.requests[0].Prompt; len(prompt) > 2000 || !strings.Contains(prompt, "the task") || !strings.Contains(prompt, "the latest step") {
		t.Errorf("in %d bytes:\n%s", len(prompt), prompt)
	}
}

func TestEveryKeptNameHasItsShare(t *testing.T) {
	kept := []Kept{{"total", "41.50"}}
	for i := range 30 {
		kept = append(kept, Kept{fmt.Sprint("page", i), fmt.Sprint("start of ", i, strings.Repeat(" 很长", 2000))})
	}
	model := &canned{replies: []providers.Reply{finished}}
	_, _ = planWith(t, model, Situation{Kept: kept})
	prompt := model.requests[0].Prompt
	for _, k := range kept {
		if want := fmt.Sprintf(`%q = "%.20s`, k.Name, k.Text); !strings.Contains(prompt, want) {
			t.Errorf("the prompt lacks %s", want)
		}
	}
	if len(prompt) > 7000 {
		t.Errorf("the prompt has %d bytes", len(prompt))
	}
}

func TestTheSchemaAndThePromptHaveEveryVerb(t *testing.T) {
	model := &canned{replies: []providers.Reply{finished}}
	_, _ = planWith(t, model, Situation{})
	request := model.requests[0]
	if nullables := bytes.Count(request.Schema, []byte(`"null"`)); !json.Valid(request.Schema) || nullables > 16 {
		t.Errorf("%d nullable fields, where some servers take 16: %s", nullables, request.Schema)
	}
	for _, spec := range action.Verbs() {
		if !bytes.Contains(request.Schema, []byte(`"`+spec.Verb+`"`)) || !strings.Contains(request.System, "- "+string(spec.Verb)+"(") {
			t.Errorf("%s is missing", spec.Verb)
		}
	}
}

func TestWhichAnswersContradict(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"437", "23 times 19 is 437."}: false, {"1,437.50", "1437.5 euros"}: false, {"1.437,00", "1437"}: false, {"", "7"}: false,
		{"3.33", "3.3333333"}: false, {"Paris", "It is in PARIS."}: false, {"巴黎", "答案是巴黎"}: false, {"10.0.0.1", "at 10.0.0.1"}: false,
		{"Paris", "London"}: true, {"The capital is Paris", "The capital is London"}: true, {"0.5", "5"}: true,
		{"437", "It is 4370"}: true, {"4.37", "437"}: true, {"-5", "5"}: true, {"2026-01-05", "5 January 2026"}: false,
	} {
		if contradict(pair[0], pair[1]) != want {
			t.Errorf("%q and %q: want %t", pair[0], pair[1], want)
		}
	}
}
