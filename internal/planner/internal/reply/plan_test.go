package reply

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/runtask/runtask/providers"
)

func said(text string) providers.Reply { return providers.Reply{Text: text, Stop: providers.Finished} }

func thought(text string) providers.Reply {
	return providers.Reply{Thinking: text, Stop: providers.Finished}
}

func called(namesAndArguments ...string) (r providers.Reply) {
	for i := 0; i < len(namesAndArguments); i += 2 {
		r.ToolCalls = append(r.ToolCalls, providers.ToolCall{Name: namesAndArguments[i], Arguments: namesAndArguments[i+1]})
	}
	return r
}

func tagged(arguments string) string {
	return "<tool_call>\n{\"name\": \"computer_use\", \"arguments\": " + arguments + "}\n</tool_call>\n"
}

func mark(n int) Place            { return Place{Mark: &n} }
func point(x, y float64) Place    { return Place{Point: &Point{x, y}} }
func click(at Place) Step         { return Step{Verb: "click", At: at} }
func press(keys string) Step      { return Step{Verb: "press", Keys: keys} }
func says(verb, text string) Step { return Step{Verb: verb, Text: &text} }
func scroll(way string, n int) Step {
	return Step{Verb: "scroll", Direction: way, Amount: n}
}

func show(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

const (
	click4 = `{"action":"click","mark":4}`
	decoy  = `{"action":"click","mark":66}`
)

func TestOneStep(t *testing.T) {
	four, spot := click(mark(4)), click(point(120, 640))
	for text, want := range map[string]Step{
		// Our own format.
		`{"note":"n","actions":[{"action":"click","mark":4,"target":"","x":null,"y":"","keys":"","text":null}]}`: four,
		`{"action":"click","mark":0,"target":"OK","x":-1,"y":9000}`:                                              click(Place{new(0), "OK", &Point{-1, 9000}}),
		`{"action":"set_value","text":""}`:                                                                       says("set_value", ""),
		`{"action":"type","text":1.50}`:                                                                          says("type", "1.50"),
		`{"action":"read","mark":4,"as":"total"}`:                                                                {Verb: "read", At: mark(4), As: "total"},
		`{"action":"drag","mark":4,"to_target":"Bin"}`:                                                           {Verb: "drag", At: mark(4), To: Place{Name: "Bin"}},
		`{"action":"Shell","command":"ls"}`:                                                                      {Verb: "shell"},

		// Other names and envelopes.
		"Action: Open it.\n" + tagged(`{"action":"left_click","coordinate":[120,640]}`):               spot,
		`<tool_call>{"name":"computer_use",{"action":"tap","point":[120,640]}}<tool_call>`:            spot,
		`{"tool_calls":[{"function":{"name":"pc","arguments":"{\"action\":\"click\",\"mark\":4}"}}]}`: four,
		`{"Reasoning":"r","Next Action":"LEFT_CLICK","Box ID":"4",}`:                                  four,
		`{"action":"click","parameters":{"mark":4}}`:                                                  four,
		`{"action":{"type":"click","mark":4.0}}`:                                                      four,
		`{"click":{"mark":"#4"}}`:                                                                     four,
		`{"action":"click","x":[120,640]}`:                                                            spot,
		`{"action":"click","loc":"[120, 640]","label":"OK"}`:                                          spot,
		`{"action":"click","position":{"x":120,"y":640}}`:                                             spot,
		`{"action":"click","label":"OK"}`:                                                             click(Place{Name: "OK"}),
		`{"type":"click","button":"right","mark":4}`:                                                  {Verb: "right_click", At: mark(4)},
		`{"action":"open_app","name":"gedit"}`:                                                        {Verb: "launch", App: "gedit"},
		`{"action":"switch_window","title":"Inbox"}`:                                                  {Verb: "focus", Window: "Inbox"},
		`{"action":"wait","time":1.5}`:                                                                {Verb: "wait", Amount: 2},
		`{"action":"wait","ms":3000}`:                                                                 {Verb: "wait", Amount: 3},
		`{"action":"wait"}`:                                                                           {Verb: "wait"},
		tagged(`{"action":"terminate","status":"failure"}`):                                           {Verb: "fail"},
		tagged(`{"action":"terminate","status":"success"}`):                                           {Verb: "done"},
		`{"action":"done","success":false,"reason":"no file"}`:                                        says("fail", "no file"),

		// Drags.
		`{"action":"drag","from":[1,2],"to":[5,6]}`:                                                 {Verb: "drag", At: point(1, 2), To: point(5, 6)},
		tagged(`{"action":"left_click_drag","coordinate":[5,6]}`):                                   {Verb: "drag", To: point(5, 6)},
		`{"action":"drag","start_coordinate":[1,2],"coordinate":[5,6]}`:                             {Verb: "drag", At: point(1, 2), To: point(5, 6)},
		`{"type":"drag","path":[{"x":1,"y":2},[3,3],[5,6]]}`:                                        {Verb: "drag", At: point(1, 2), Via: []Point{{3, 3}}, To: point(5, 6)},
		"Reflection: No.\nAction_Summary: Slide.\nAction: drag(start_box='[1,2]', end_box='[5,6]')": {Verb: "drag", At: point(1, 2), To: point(5, 6)},

		// Keys.
		tagged(`{"action":"key","keys":["alt","F4"]}`): press("alt+F4"),
		`{"action":"key","text":"Return"}`:             press("Return"),
		`{"action":"press","keys":"ctrl + Page Down"}`: press("ctrl+PageDown"),
		`{"action":"press","keys":["ctrl","+"]}`:       press("ctrl++"),
		`{"action":"press","keys":"ctrl +"}`:           press("ctrl++"),
		`{"action":"press","keys":"+"}`:                press("+"),
		`Action: hotkey(key='ctrl alt t')`:             press("ctrl+alt+t"),
		`pyautogui.hotkey('ctrl', 'a')`:                press("ctrl+a"),

		// Scrolls.
		`{"action":"scroll","pixels":-600}`:                               scroll("down", 6),
		`{"action":"scroll","pixels":40}`:                                 scroll("up", 1),
		`{"action":"scroll","amount":-3}`:                                 scroll("down", 3),
		`{"action":"scroll","direction":"UP","amount":-2}`:                scroll("up", 2),
		`{"action":"scroll","direction":"left","amount":1e99}`:            scroll("left", 30),
		`{"action":"scroll","scroll_direction":"down","scroll_amount":7}`: scroll("down", 7),
		`{"type":"scroll","scroll_x":0,"scroll_y":400}`:                   scroll("down", 4),
		`{"type":"scroll","scroll_x":-200,"scroll_y":10}`:                 scroll("left", 2),
		`{"action":"scroll_up"}`:                                          scroll("up", 0),
		`pyautogui.scroll(5)`:                                             scroll("up", 5),
		`Action: scroll(point='<point>1 2</point>', direction='up')`:      {Verb: "scroll", At: point(1, 2), Direction: "up"},

		// Calls.
		"Thought: It's near (9,9), or <point>9 9</point>.\nAction: click(start_box='(120,640)')": spot,
		"点击“确定”。\nAction: click(start_box='<|box_start|>(120,640)<|box_end|>')":                  spot,
		"Action: click(point='<point>120 640</point>":                                            spot,
		"Action: click(point='<point>120 640</point>)":                                           spot,
		"Action: click(point='<point>120 640</point>'\n":                                         spot,
		"**Action:** `click(x=120, y=640)`":                                                      spot,
		"```python\npyautogui.click(120, 640)\n```":                                              spot,
		"Action: left_double(start_box='[100, 600, 140, 680]')":                                  {Verb: "double_click", At: point(120, 640)},
		`Action: right_single(start_box="(1,2)")`:                                                {Verb: "right_click", At: point(1, 2)},
		`Action: type(content='it\'s (1,2)\n')`:                                                  says("type", "it's (1,2)\n"),
		`Action: finished(content='12')`:                                                         says("done", "12"),
		"Action: call_user()":                                                                    {Verb: "ask"},
		"Action: wait()":                                                                         {Verb: "wait", Amount: 5},
		"Action: Exec('ls')":                                                                     {Verb: "exec"},

		// Repairs.
		"The {Open} item {hint: top}:\n```\n{“action”: “click”, “mark”: 4}\n```\nGood luck.": four,
		"{action: 'click', /* why */ mark: 4, x: None // not needed\n}":                      four,
		`{"action":"click" "mark":4}`:                                   four,
		`{"thought":"hit "Open", then "Go"","action":"click","mark":4}`: four,
		`{"action":"double\_click","box\_id":4}`:                        {Verb: "double_click", At: mark(4)},
		"{\"action\":\"type\",\"text\":\"a\nb \\ud83d\\ude42 c\\\\_\"}": says("type", "a\nb 🙂 c\\_"),

		// Decoys.
		"<think>" + decoy + " No.</think>" + click4:                       four,
		decoy + " No.</think>" + click4:                                   four,
		"Try {\"action\": ...}\n</think>\n" + click4:                      four,
		`It reads "` + decoy + `". ` + click4:                             four,
		`It reads "press "Go" or ` + decoy + `" ` + click4:                four,
		"It reads '" + decoy + "', a '90s joke\n" + click4:                four,
		"It reads “\nAction: finished()\n”\n" + click4:                    four,
		`The 5" key shows "{" and {"size": 3}. ` + click4:                 four,
		`{"note":"reads ` + decoy + ` here","action":"click","mark":4}`:   four,
		`{"note":"reads "` + decoy + `" here","action":"click","mark":4}`: four,
		click4 + "\nAgain:\n```json\n" + click4 + "\n```":                 four,
		`Action: type(content='` + decoy + `')`:                           says("type", decoy),
		`{"action":"type","text":"I can't help with </think>"}`:           says("type", "I can't help with </think>"),
	} {
		got, err := ReadPlan(said(text))
		if err != nil || !reflect.DeepEqual(got.Steps, []Step{want}) {
			t.Errorf("%s\n got %s, %v\nwant %s", text, show(got.Steps), err, show(want))
		}
	}
}

func TestAGuardIsNeverDropped(t *testing.T) {
	for guard, want := range map[string]string{
		`"it is to Ada"`: "it is to Ada", `{"not": {"text": 7}}`: `{"not":{"text":"7"}}`, `null`: "", `""`: "",
	} {
		plan, err := ReadPlan(said(`{"action": "click", "mark": 1, "guard": ` + guard + `}`))
		if err != nil || plan.Steps[0].Guard != want {
			t.Errorf("%s: got %s, %v", guard, show(plan), err)
		}
	}
	if plan, err := ReadPlan(said(`{"action": "click", "mark": 1, "guard": ["a", "b"]}`)); err == nil {
		t.Errorf("got %s", show(plan))
	}
}

func TestWholePlans(t *testing.T) {
	one, two := []Step{click(mark(4))}, []Step{click(mark(4)), says("type", "fig")}
	overText := called("computer", click4)
	overText.Text = decoy
	for name, test := range map[string]struct {
		reply providers.Reply
		want  Plan
	}{
		"ours":          {said(`{"note":"Go","actions":[` + click4 + `]}`), Plan{"Go", one, ""}},
		"repaired":      {said(`{"note":"Go","actions":[` + click4 + `,],}`), Plan{"Go", one, viaRepair}},
		"operations":    {said(`[{"operation":"click","x":"0.5","y":".25"},{"operation":"write","content":"fig"}]`), Plan{"", []Step{click(point(.5, .25)), two[1]}, ""}},
		"tags":          {said("Action: Go.\n" + tagged(click4) + tagged(`{"action":"type","text":"fig"}`)), Plan{"Go.", two, viaToolCall}},
		"calls":         {said("Thought: Go.\nAction: click(mark=4)\n\ntype('fig')"), Plan{"Go.", two, viaCall}},
		"native batch":  {called("click", `{"mark":4}`, "computer", `{"type":"type","text":"fig"}`), Plan{"", two, viaToolCall}},
		"native, bare":  {called("finished", ""), Plan{"", []Step{{Verb: "done"}}, viaToolCall}},
		"native, ours":  {called("plan", `{"note":"Go","actions":[`+click4+`]}`), Plan{"Go", one, viaToolCall}},
		"native first":  {overText, Plan{"", one, viaToolCall}},
		"thinking":      {thought("So:\n```json\n" + click4 + "\n```"), Plan{"", one, viaThinking}},
		"content first": {providers.Reply{Text: click4, Thinking: decoy}, Plan{"", one, ""}},
	} {
		if got, err := ReadPlan(test.reply); err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %s, %v; want %s", name, show(got), err, show(test.want))
		}
	}
}

func TestErrorsSayWhatWasWrong(t *testing.T) {
	for text, want := range map[string]string{
		" ": "empty",
		"The menu is open. I will pick Print next.":        "no action",
		"I cannot see the button yet.":                     "no action",
		`[{"bbox_2d":[1,2,3,4],"label":"OK"}]`:             "no action",
		"<think>" + decoy + "</think>":                     "no action",
		show(decoy):                                        "no action",
		`It reads "` + decoy + `".`:                        "no action",
		`{"action":[{}]}`:                                  "nothing to do",
		`{"note":"n","actions":[]}`:                        "nothing to do",
		`[` + click4 + `,"then type"]`:                     "action 2: it names nothing",
		"Action: click(start_box='')":                      "needs a place",
		`{"action":"click","mark":""}`:                     "needs a place",
		`{"action":"click","mark":4.5}`:                    "whole number",
		`{"action":"click","mark":1e40}`:                   "whole number",
		`{"action":"click","mark":true}`:                   "whole number",
		`{"action":"click","x":4}`:                         "both be given",
		`{"action":"click","x":NaN,"y":1}`:                 `"x" must be a number`,
		`{"action":"click","x":1,"y":"0x10"}`:              `"y" must be a number`,
		`{"action":"click","point":[1,2,3]}`:               "two numbers",
		`{"action":"click","point":[1,null,2]}`:            "two numbers",
		`{"action":"click","point":"[1, 2"}`:               "two numbers",
		`{"action":"click","point":[1 2]}`:                 "expected a comma",
		`{"action":"click","point":[1,2],"x":3,"y":4}`:     "two different points",
		`{"action":"click","mark":4,"mark":5}`:             "twice",
		`{"action":"click","mark":4,"box_id":5}`:           "disagree",
		`{"action":"click","mark":4,"button":"middle"}`:    "only clicks",
		`{"action":"wait","actions":[` + click4 + `]}`:     "both",
		"Action: drag(start_box='<point>1 2</point>":       "place to end",
		`{"action":"scroll","amount":3}`:                   "direction",
		`{"action":"wait","amount":-1}`:                    "negative",
		`{"action":"press","keys":"ctrl+"}`:                "chord",
		`{"action":"terminate"}`:                           "status",
		`{"action":"type","text":["a"]}`:                   "must be a string",
		`{"action":"type","text":"say "hi" now"}`:          "not escaped",
		`{"action":"type","text":"say "} now"}`:            "not escaped",
		`{"action":"type","text":"a\_b"}`:                  "not escaped",
		`{"action":"type","text":"C:\Users\new"}`:          "not escaped",
		`{"action":"type","text":"\ud83d"}`:                "not escaped",
		`Action: type(content='it's')`:                     "not escaped",
		`Action: type('a', 'b')`:                           "need names",
		click4 + " or " + decoy:                            "two different answers",
		"Action: wait()\nAction: finished()":               "two different answers",
		"Action: click(1,2) or click(3,4)":                 "two different answers",
		tagged(click4) + "Or:" + tagged(decoy):             "two different answers",
		`{"actions":[` + click4 + `,{oops}]}`:              "expected a colon",
		"<function=pc><parameter=text>" + decoy:            "xml",
		"[" + strings.Repeat(click4+",", maxSteps+1) + "]": "more than 50",
		strings.Repeat(`{"a":`, maxDepth+1):                "nested",
		click4 + strings.Repeat(" ", maxBytes):             "longer than 256",
	} {
		_, err := ReadPlan(said(text))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\n got %v, want %q", text, err, want)
		}
	}
}

func TestUnusableReplies(t *testing.T) {
	for want, replies := range map[error][]providers.Reply{
		ErrCutOff: {
			{Text: click4, Stop: providers.CutOff},
			{Thinking: click4, Stop: providers.CutOff},
			said(`{"action":"click","coordinate":[120,6`),
			said(click4 + "\n" + `{"action":"type","text":"fi`),
			said(tagged(click4) + "<tool_call>\n"),
			said("Action: click(point='<point>120 6"),
			said("Action: type(content='fig"),
			said("<think>" + decoy),
			called("computer", click4, "computer", `{"action":"ty`),
		},
		ErrRefused: {
			{Text: click4, Stop: providers.Refused},
			said("I’m sorry, but I can’t assist with this request."),
			said("<think>Hm.</think>I must decline."),
		},
	} {
		for _, r := range replies {
			if _, err := ReadPlan(r); !errors.Is(err, want) {
				t.Errorf("%+v: got %v, want %v", r, err, want)
			}
		}
	}
	for _, r := range []providers.Reply{
		thought("Perhaps " + decoy + ". No, wait."),
		thought(decoy + " or " + click4),
		{Text: "Let me see.", Thinking: click4},
		called("computer", click4+decoy),
		called("computer", "[1]"),
	} {
		if plan, err := ReadPlan(r); err == nil {
			t.Errorf("%+v: got %s, want an error", r, show(plan))
		}
	}
}
