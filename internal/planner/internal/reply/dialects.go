package reply

// What other dialects call our fields. Ours comes first.
var (
	noteNames     = []string{"note", "thought", "thoughts", "reasoning", "action_summary"}
	batchNames    = []string{"actions", "tool_calls", "operations", "steps"}
	argumentNames = []string{"arguments", "parameters", "params", "args", "input", "action_input", "action_inputs"}
	verbNames     = []string{"action", "action_type", "next_action", "operation"}
	textNames     = []string{"text", "content", "value", "input", "option", "url"}
	speechNames   = []string{"answer", "question", "message", "summary", "reason"}
	keyNames      = []string{"keys", "key", "hotkey", "shortcut"}
	heldNames     = []string{"keys", "key", "modifiers", "modifier", "hold_keys"}
	viaNames      = []string{"via", "waypoints"}
	appNames      = []string{"app", "app_name", "application"}
	windowNames   = []string{"window", "window_title"}
	pathNames     = []string{"path", "file_path", "filename", "file"}
	secondsNames  = []string{"amount", "seconds", "time", "duration"}

	markNames  = []string{"mark", "mark_id", "box_id", "element_id"}
	pointNames = []string{"coordinate", "coordinates", "point", "point_2d", "position", "location", "loc"}
	boxNames   = []string{"box", "bbox", "bbox_2d", "bounding_box", yFirstBox}

	// The two ends of a drag put these before the name of a field.
	startPrefixes = []string{"start_", "from_"}
	endPrefixes   = []string{"to_", "end_"}
)

// yFirstBox is Gemini's box: top, left, bottom, right.
const yFirstBox = "box_2d"

// verbAliases lists, folded, the other words for each verb.
var verbAliases = map[string][]string{
	"click":        {"leftclick", "leftsingle", "singleclick", "clickat", "clickelement", "tap"},
	"double_click": {"leftdouble", "leftdoubleclick", "doubleleftclick", "dblclick", "doubletap"},
	"right_click":  {"rightsingle", "contextclick"},
	"hover":        {"mousemove", "movemouse", "move", "moveto", "hoverat"},
	"drag":         {"leftclickdrag", "leftdrag", "dragto", "draganddrop"},
	"scroll":       {"scrollup", "scrolldown", "scrollleft", "scrollright", "scrollat"},
	"type":         {"write", "typewrite", "typetext", "inputtext", "entertext"},
	"set_value":    {"settext", "fill"},
	"select":       {"selectoption", "choose"},
	"press":        {"key", "hotkey", "keypress", "presskey", "keycombination", "shortcut"},
	"read":         {"readtext", "gettext"},
	"save_as":      {"savefile", "savefileas"},
	"launch":       {"openapp", "launchapp", "openapplication", "startapp"},
	"focus":        {"focuswindow", "switchwindow", "activatewindow"},
	"wait":         {"sleep", "pause"},
	"zoom":         {"zoomin"},
	"ask":          {"calluser", "askuser"},
	"done":         {"finished", "finish", "complete", "answer", "terminate"},
	"fail":         {"failed", "giveup", "abort", "impossible"},
}

// pointingVerbs mean nothing without a place.
var pointingVerbs = []string{"click", "double_click", "right_click", "hover", "drag"}

// soleArgument is the field that a verb's one unnamed argument stands for.
var soleArgument = map[string]string{
	"type": "text", "done": "text", "ask": "text", "fail": "text",
	"scroll": "clicks", "wait": "seconds", "launch": "app", "focus": "window", "save_as": "path",
}

// verbOf returns our verb for a model's word, or "" if we have none.
func verbOf(name string) string { return verbsByAlias[fold(name)] }

var verbsByAlias = func() map[string]string {
	index := map[string]string{}
	for verb, aliases := range verbAliases {
		index[fold(verb)] = verb
		for _, alias := range aliases {
			index[alias] = verb
		}
	}
	return index
}()
