package tools

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/runtask/runtask/fault"
)

func TestTheToolsOfScreenUseKeepTheirNamesAndArguments(t *testing.T) {
	want := strings.Fields(`screenshot(annotate,max_size,quality) list_ui_elements() click(x,y) click_scaled(x,y) double_click(x,y) right_click(x,y)
		click_element_id(element_id) type_text(text) hotkey(keys) press(key) scroll(clicks,x,y) get_element_text(element_id)
		set_element_text(element_id,text) do_actions(actions,interval) find_element(description) click_element(description)
		read_screen(question) run_task(goal,max_steps)`)
	for i, tool := range All()[:len(want)] {
		if got := tool.Name + "(" + strings.Join(tool.Schema().PropertyOrder, ",") + ")"; got != want[i] {
			t.Errorf("got %s, want %s", got, want[i])
		}
	}
}

func TestEachArgumentHasOneType(t *testing.T) {
	for _, tool := range All() {
		for name, property := range tool.Schema().Properties {
			if property.Type == "" || property.Types != nil || property.AnyOf != nil {
				t.Errorf("%s of %s has no single type", name, tool.Name)
			}
		}
	}
}

func TestTheDocsHaveEveryToolAndEveryCode(t *testing.T) {
	for _, tool := range All() {
		manual, _ := os.ReadFile(map[bool]string{false: "../../docs/tools.md", true: "../../docs/serve.md"}[tool.IsOfJobs])
		if signature := "`" + tool.Signature() + "`"; !strings.Contains(string(manual), signature) {
			t.Errorf("the manual lacks %s", signature)
		}
	}
	skill, _ := os.ReadFile("../../skills/run-task/SKILL.md")
	for code := range advice {
		if !strings.Contains(string(skill), "`"+string(code)+"`") {
			t.Errorf("the skill lacks %s", code)
		}
	}
}

func TestABadArgumentIsNamed(t *testing.T) {
	for _, c := range []struct{ tool, arguments, want string }{
		{"click", `{"x": 1}`, `argument "y" is missing`},
		{"click", `{"x": 1, "y": null}`, `argument "y" is missing`},
		{"click", `{"x": "left", "y": 1}`, `argument "x": want a whole number, and got "left"`},
		{"click", `{"x": 1e30, "y": 1}`, `argument "x": want a number from`},
		{"click", `{"x": "NaN", "y": 1}`, `argument "x"`},
		{"click", `{"x": 1, "y": 1, "allow": "irreversible"}`, `there is no argument "allow"; it takes x, y`},
		{"click", `[1, 2]`, `want a JSON object`},
		{"click", `{"x": 1,`, `want a JSON object`},
		{"type_text", "{\"text\": \"caf\xe9\"}", `want UTF-8`},
		{"clik", ``, `did you mean "click"?`},
		{"click_element_id", `{"element_id": 1.5}`, `argument "element_id": want a whole number`},
		{"click_element", `{"description": " "}`, `argument "description": it is empty`},
		{"type_text", `{"text": ["a"]}`, `argument "text": want a string`},
		{"press", `{"key": "entr"}`, `argument "key": unknown key "entr"`},
		{"press", `{"key": ""}`, `argument "key"`},
		{"hotkey", `{"keys": {}}`, `argument "keys"`},
		{"screenshot", `{"quality": 101}`, `argument "quality": want a number from 0 to 100`},
		{"screenshot", `{"annotate": "maybe"}`, `argument "annotate": want true or false`},
		{"run_task", `{"goal": "a", "max_steps": -1}`, `argument "max_steps"`},
		{"wait_for", `{"check": {"txt": "a"}}`, `argument "check": check {"txt": "a"}: unknown key "txt"`},
		{"do_actions", `{"actions": []}`, `argument "actions": want a list of 1 to 100 objects`},
		{"list_apps", `{"all": true}`, `it takes none`},
	} {
		if _, _, err := bind(c.tool, []byte(c.arguments)); fault.CodeOf(err) != fault.Usage || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %s", c.tool, c.arguments, err, c.want)
		}
	}
}

func TestAValueInQuotesIsTakenForWhatItSays(t *testing.T) {
	type arguments struct {
		Steps int     `json:"steps"`
		X     *pixel  `json:"x"`
		Y     *pixel  `json:"y,omitempty"`
		Wait  float64 `json:"wait"`
		Marks bool    `json:"marks"`
		Text  string  `json:"text"`
		Keys  chord   `json:"keys"`
		Items items   `json:"items"`
	}
	var got arguments
	given, _ := membersOf([]byte(`{"steps": "15", "x": 99.6, "y": null, "wait": " 0.5", "marks": "true", "text": 1.50, "keys": ["ctrl", "s"], "items": "[{}]"}`))
	want := arguments{15, new(pixel(100)), nil, 0.5, true, "1.50", "ctrl+s", items{[]byte("{}")}}
	if err := given.decode(&got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAnyArgumentsAreTakenOrRefusedByName(t *testing.T) {
	values := strings.Fields(`0 -1 7 1e400 0.5 true "" "7" "a" "+" "[" "\u0000" "{text:" [] [[]] [1] ["a"] [null] {} {"not":{"not":{}}} {"text":"a"}`)
	random := rand.New(rand.NewPCG(7, 7))
	for range 3000 {
		tool, given := All()[random.IntN(len(All()))], members{}
		for _, name := range tool.Schema().PropertyOrder {
			if random.IntN(5) > 0 {
				given[name] = json.RawMessage(values[random.IntN(len(values))])
			}
		}
		if _, err := tool.bind(given); err != nil && (fault.CodeOf(err) != fault.Usage || !strings.HasPrefix(err.Error(), `argument "`)) {
			t.Fatalf("%s %s: %v", tool.Name, given, err)
		}
	}
}

func TestScrollingIsInNotchesWithACap(t *testing.T) {
	for clicks, want := range map[int]int{-3: 3, 5: 5, 60: 30, 120: 1, -600: 5, 100_000: 30} {
		if got := notchesOf(clicks); got != want {
			t.Errorf("%d clicks are %d notches, want %d", clicks, got, want)
		}
	}
}
