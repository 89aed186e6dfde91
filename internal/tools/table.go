package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/notation"
)

// A Tool is one row of the table.
type Tool struct {
	Name, Help string
	// Acts is set if it may send input or start an app.
	Acts bool
	// IsOfJobs is set if it deals with jobs, beside whatever call has the desktop.
	IsOfJobs bool

	// standsAlone keeps it out of do_actions.
	standsAlone bool
	arguments   reflect.Type
	bind        func(members) (deed, error)
}

// A deed is a tool with its arguments.
type deed func(*call, context.Context) (result, error)

// Schema describes the tool's arguments.
func (t Tool) Schema() *jsonschema.Schema { return schemaOf(t.arguments) }

// Signature is such as "scroll(clicks, x?, y?)", where ? marks what may be left out.
func (t Tool) Signature() string {
	var names []string
	for _, p := range parametersOf(t.arguments) {
		if !p.isRequired {
			p.name += "?"
		}
		names = append(names, p.name)
	}
	return t.Name + "(" + strings.Join(names, ", ") + ")"
}

// All returns every tool. The first 18 have the names and arguments of screen-use.
func All() []Tool {
	return []Tool{
		alone(looks("screenshot", (*call).screenshot, "Take a picture of the whole screen. list_ui_elements is quicker and more exact, where the app lists its controls.")),
		looks("list_ui_elements", (*call).listElements, "List the controls and the text of the front window. An id holds for as long as its element is there and the same."),
		acts("click", atPoint(action.Click), "Click a pixel of the screen."),
		acts("click_scaled", (*call).clickScaled, "Click a pixel of the last picture, if the screen there is still as it shows."),
		acts("double_click", atPoint(action.DoubleClick), "Double-click a pixel of the screen."),
		acts("right_click", atPoint(action.RightClick), "Open the context menu at a pixel of the screen."),
		acts("click_element_id", (*call).clickID, "Click an element of the last list."),
		acts("type_text", (*call).typeText, `Type at the keyboard focus, in any language. It adds to what is there. \n presses Enter and \t Tab.`),
		acts("hotkey", (*call).hotkey, "Press keys together."),
		acts("press", (*call).press, "Press one key."),
		acts("scroll", (*call).scroll, "Turn the wheel, at a pixel of the screen or in the middle of the front window."),
		looks("get_element_text", (*call).getText, "Read all the text of a field, list, table or page, with the rows that are out of sight."),
		acts("set_element_text", (*call).setText, "Replace all that a field, cell or slider holds, or choose that option of a dropdown."),
		alone(acts("do_actions", (*call).doActions, "Call several tools in turn, until one fails. It answers with each result, and one screenshot.")),
		looks("find_element", (*call).findElement, "Find one element of the front window by its name, or where a model is set, by a description."),
		acts("click_element", (*call).clickElement, "Find one element of the front window as find_element does, and click it."),
		looks("read_screen", (*call).readScreen, "Ask the server's own model a question about the front window."),
		alone(acts("run_task", (*call).runTask, "Hand a whole task to the server's own model, and wait for its end. A task that has been done before replays with no model.")),

		looks("list_apps", (*call).listApps, "List the installed apps."),
		looks("list_windows", (*call).listWindows, "List the open windows, front to back."),
		acts("open_app", (*call).openApp, "Open an installed app, and wait until its window can be worked in."),
		acts("activate_window", (*call).activateWindow, "Bring a window forward, also from being minimised. The other tools then work in it."),
		alone(looks("get_window_state", (*call).windowState, "Show one window with its open menus, tooltips and dialogs, and where each is on the screen.")),
		acts("hover", (*call).hover, "Rest the pointer on an element or a pixel of the screen, and wait for its tooltip."),
		acts("drag", (*call).drag, "Drag from an element or a pixel of the screen to another in the same window."),
		looks("wait_for", (*call).waitFor, "Wait until a check of the screen holds. Use it in place of sleeping."),
		looks("wait_stable", (*call).waitStable, "Wait until the front window has stopped changing."),
		looks("detect_modals", (*call).detectModals, "List the open dialogs, at once. One inside a web page is not a window, and shows in list_ui_elements."),
		acts("save_as", (*call).saveAs, helpOf(action.SaveAs)),
		looks("journal_recent", (*call).journalRecent, "List the last actions on this desktop with their effects, oldest first."),

		ofJobs("get_status", false, clerk.getStatus, "Say whether a model is ready and a desktop free, and list the jobs that have not ended."),
		ofJobs("run_gui_task", true, clerk.runGUITask, "Hand a task over as a job, and get its id at once. It goes on without you, for an hour if need be, and ends with evidence."),
		ofJobs("get_task_result", false, clerk.getTaskResult, "Say how far a job has got, or how it has ended. With waiting_for, tell the person: only they can approve, and send_task_message passes on an answer."),
		ofJobs("send_task_message", true, clerk.sendTaskMessage, "Answer a job's question, steer it while it runs, or continue it in the same windows after it has ended. It approves nothing."),
		ofJobs("cancel_task", true, clerk.cancelTask, "Stop a job. It ends as partial, with what it has achieved."),
	}
}

func helpOf(verb action.Verb) string {
	spec, _ := verb.Spec()
	return fmt.Sprintf("%c%s.", spec.Help[0]-'a'+'A', spec.Help[1:])
}

func looks[In any](name string, do func(*call, context.Context, In) (result, error), help string) Tool {
	return Tool{Name: name, Help: help, arguments: reflect.TypeFor[In](), bind: func(given members) (deed, error) {
		var in In
		err := given.decode(&in)
		return func(c *call, ctx context.Context) (result, error) { return do(c, ctx, in) }, err
	}}
}

func acts[In any](name string, do func(*call, context.Context, In) (result, error), help string) Tool {
	tool := looks(name, do, help)
	tool.Acts = true
	return tool
}

func alone(tool Tool) Tool {
	tool.standsAlone = true
	return tool
}

func lookUp(name string) (Tool, error) {
	var names []string
	for _, tool := range All() {
		if tool.Name == name {
			return tool, nil
		}
		names = append(names, tool.Name)
	}
	unknown := notation.Unknown("tool", name, names)
	return Tool{}, fault.New(fault.Usage, "%s; %s", unknown.Message, unknown.Hint)
}

func bind(name string, arguments json.RawMessage) (Tool, deed, error) {
	tool, err := lookUp(name)
	if err != nil {
		return tool, nil, err
	}
	given, err := membersOf(arguments)
	if err != nil {
		return tool, nil, fmt.Errorf("the arguments of %s: %w", name, err)
	}
	do, err := tool.bind(given)
	if err != nil {
		return tool, nil, fmt.Errorf("%s: %w", name, err)
	}
	return tool, do, nil
}
