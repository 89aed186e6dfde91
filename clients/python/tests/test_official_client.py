"""The server, as the official MCP client finds it."""

import asyncio
import base64
import inspect
import json
from contextlib import asynccontextmanager
from pathlib import Path

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp_types import ElicitResult
from mcp_types.version import LATEST_HANDSHAKE_VERSION, LATEST_PROTOCOL_VERSION

import run_task
from rig import JOB_TOOLS, Held, eventually, script


class Agent:
    """It calls tools as methods, and approves what it is told to."""

    def __init__(self):
        self.client = self.last = None
        self.called, self.questions, self.decision = set(), [], "decline"

    async def elicit(self, _context, params):
        self.questions.append(params.message)
        return ElicitResult(action=self.decision, content={} if self.decision == "accept" else None)

    async def call(self, tool, *, fails=False, **arguments):
        self.called.add(tool)
        self.last = await self.client.call_tool(tool, arguments)
        text = self.last.content[-1].text
        assert self.last.is_error == fails, text
        return text if tool == "read_screen" else json.loads(text)

    async def element(self, name):
        return (await self.call("find_element", description=name))["element"]

    def picture(self):
        assert self.last.content[0].mime_type == "image/jpeg"
        return base64.b64decode(self.last.content[0].data)


@asynccontextmanager
async def connect(environment, *flags, mode="auto"):
    """At the end, it judges all that the server wrote to its standard output."""
    tapped = script(Path("tapped").absolute(), '"$RUN_TASK_BIN" "$@" | tee stdout')
    server = StdioServerParameters(command=str(tapped), args=["mcp", "--headless", *flags], env=environment)
    agent = Agent()
    async with Client(server, mode=mode, elicitation_callback=agent.elicit) as agent.client:
        yield agent
    lines = Path("stdout").read_bytes().splitlines()
    assert {json.loads(line)["jsonrpc"] for line in lines} == {"2.0"}


def test_every_tool_drives_a_real_app(environment, memo, model, tmp_path):
    async def drive():
        async with connect(environment, f"--launch={memo.command}") as agent:
            await fill_in_a_form(agent, memo)
            await ask_the_model(agent, memo, model)
            await edit_a_file(agent, tmp_path)
            await change_windows(agent, memo)
            assert agent.called | JOB_TOOLS == {tool.name for tool in (await agent.client.list_tools()).tools}

    asyncio.run(drive())


async def fill_in_a_form(agent, memo):
    """The app prints a line at each save, which must not reach the server's standard output."""
    listed = {element["name"]: element for element in (await agent.call("list_ui_elements"))["elements"]}
    note, save = listed["Note"], listed["Save"]
    x, y = save["center"]
    await agent.call("type_text", text="naïve 字\n")
    assert (await agent.call("get_element_text", element_id=note["id"]))["text"] == "naïve 字"
    await agent.call("set_element_text", element_id=note["id"], text="by id")
    assert (await agent.call("click_element_id", element_id=save["id"]))["effect"] == "changed"

    await agent.call("set_element_text", element_id=note["id"], text="by pixel")
    await agent.call("click", x=x, y=y)

    await agent.call("set_element_text", element_id=note["id"], text="by picture")
    shot = await agent.call("screenshot", annotate=True, max_size=640)
    assert agent.picture().startswith(b"\xff\xd8") and (shot["width"], shot["scale"]) == (640, 2)
    await agent.call("click_scaled", x=x // 2, y=y // 2)

    # Each gesture selects the field's text, so that the next word replaces it.
    left, middle, right = note["bbox"][0], note["center"][1], note["bbox"][2]
    await agent.call("drag", x=right - 20, y=middle, to_x=left + 3, to_y=middle)
    await agent.call("type_text", text="dragged\n")
    await agent.call("double_click", x=left + 20, y=middle)
    await agent.call("type_text", text="doubled\n")
    await agent.call("hotkey", keys="ctrl+a")
    batch = await agent.call(
        "do_actions", actions=[{"action": "type_text", "text": "batch"}, {"action": "press", "key": "enter"}]
    )
    assert [result["step"] for result in batch["results"]] == [0, 1]
    assert (await agent.call("wait_for", check={"text": "Saved: batch"}))["holds"]
    saved = ["naïve 字", "by id", "by pixel", "by picture", "dragged", "doubled", "batch"]
    assert memo.events("saved") == [f"saved {text}" for text in saved]

    await agent.call("right_click", x=left + 20, y=middle)
    assert [part["kind"] for part in (await agent.call("get_window_state"))["parts"]] == ["menu"]
    await agent.call("press", key="escape")
    assert (await agent.call("get_window_state"))["parts"] == []
    entries = (await agent.call("journal_recent", limit=2))["entries"]
    assert len(entries) == 2 and "escape" in entries[-1]["action"].lower()


async def ask_the_model(agent, memo, model):
    model.replies += ["It says batch.", '{"mark": <<button "Save">>, "x": null, "y": null}']
    assert await agent.call("read_screen", question="What is saved?") == "It says batch."
    assert (await agent.call("click_element", description="whatever keeps my words"))["method"] == "vlm"
    assert memo.events("saved")[-2:] == ["saved batch"] * 2

    model.plan('"action": "set_value", "mark": <<textbox "Note">>, "text": "task"', '"action": "click", "target": "Save"')
    assert (await agent.call("run_task", goal="Save a note that says task"))["done"]
    assert memo.events("saved")[-1] == "saved task"


async def edit_a_file(agent, folder):
    lines = "".join(f"line {number}\n" for number in range(200))
    (folder / "long.txt").write_text(lines)
    assert {app["name"]: app["running"] for app in (await agent.call("list_apps"))["apps"]}["Mousepad"] is False
    await agent.call("open_app", name="Mousepad", document=str(folder / "long.txt"))
    assert (await agent.call("wait_stable", quiet=0.1))["stable"]
    await agent.call("scroll", clicks=-30)
    left, top, right, bottom = (await agent.call("get_window_state"))["window"]["bbox"]
    await agent.call("click", x=(left + right) // 2, y=(top + bottom) // 2)
    await agent.call("type_text", text="!")
    await agent.call("save_as", path=str(folder / "copy.txt"))
    above, below = (folder / "copy.txt").read_text().split("!")
    assert above + below == lines and above.count("\n") > 50  # a line that only scrolling brings under the pointer


async def change_windows(agent, memo):
    front, back = (await agent.call("list_windows"))["windows"]
    assert "copy.txt" in front["title"] and back["title"] == "Memo"
    assert (await agent.call("activate_window", window=back["id"]))["foreground_title"] == "Memo"

    # Only with the pointer on the File menu's one item does a bare Enter choose it.
    await agent.call("click_element", description="File")
    await agent.call("hover", element_id=(await agent.element("Erase All"))["id"])
    agent.decision = "accept"
    await agent.call("press", key="enter")
    assert memo.events("deleted") == ["deleted"]

    assert not (await agent.call("detect_modals"))["found"]
    await agent.call("click_element", description="Tidy")
    assert [modal["owner"] for modal in (await agent.call("detect_modals"))["modals"]] == [back["id"]]


@asynccontextmanager
async def connect_over_http(url, mode="auto"):
    token = Path("home/token").read_text().strip()
    agent = Agent()
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as agent.client,
    ):
        yield agent


def test_a_job_is_started_polled_continued_and_cancelled(serve, memo, model):
    url = serve.start(f"--launch={memo.command}")

    async def drive():
        model.plan('"action": "type", "text": "milk"', '"action": "click", "target": "Save"')
        first_reply = model.hold(0)
        async with connect_over_http(url, mode="legacy") as starter:
            started = await starter.call("run_gui_task", task="Save a note that says milk", expect={"text": "Saved: milk"})
        assert started["status"] == "started"
        eventually(first_reply.asked.is_set)  # the job goes on, and its caller has gone
        async with connect_over_http(url) as agent:
            await find_it_busy(agent, started["task_id"])
            assert memo.events() == []
            first_reply.released.set()
            await read_the_evidence(agent, started["task_id"], memo)
            await follow_up(agent, started["task_id"], memo, model)
            await cancel(agent, started["task_id"], memo, model)
            assert agent.called == JOB_TOOLS

    asyncio.run(drive())


async def end_of(agent, task_id):
    while (result := await agent.call("get_task_result", task_id=task_id, wait=30))["status"] == "running":
        pass
    return result


async def find_it_busy(agent, task_id):
    assert (await agent.call("get_task_result", task_id=task_id))["state"] == "running"
    refused = await agent.call("run_gui_task", task="Save another")
    assert (refused["status"], refused["code"]) == ("failed", "desktop_busy")
    queued = (await agent.call("run_gui_task", task="Save another", queue=True))["task_id"]
    assert (await agent.call("get_task_result", task_id=queued))["state"] == "queued"
    assert await agent.call("get_status") == {"ok": True, "logged_in": True, "busy": True, "running_tasks": [task_id, queued]}
    await agent.call("cancel_task", task_id=queued)
    assert (await end_of(agent, queued))["steps"] == 0


async def read_the_evidence(agent, task_id, memo):
    result = await end_of(agent, task_id)
    assert (result["status"], result["verdict"], result["verified"]) == ("completed", "done", "checks")
    assert memo.events("saved") == ["saved milk"]
    paths = [Path(picture["path"]) for picture in result["screenshots"]]
    assert paths and all(path.is_absolute() and str(path) in result["summary"] for path in paths)
    assert all(path.read_bytes().startswith((b"\xff\xd8", b"\x89PNG")) for path in paths)
    for arguments in {}, {"wait": 30}, {"since": 1}:
        assert await agent.call("get_task_result", task_id=task_id, **arguments) == result


async def follow_up(agent, task_id, memo, model):
    """Only the first window still has the milk in its field."""
    model.replies.clear()
    model.plan('"action": "press", "keys": "end"', '"action": "type", "text": " and tea"', '"action": "click", "target": "Save"')
    model.replies.insert(0, '{"note": "Back", "actions": [{"action": "click", "mark": <<textbox "Note">>}]}')
    assert (await agent.call("send_task_message", task_id=task_id, message="Add tea"))["status"] == "started"
    assert (await end_of(agent, task_id))["status"] == "completed"
    assert memo.events("saved") == ["saved milk", "saved milk and tea"]


async def cancel(agent, task_id, memo, model):
    save = '{"note": "Again", "actions": [{"action": "click", "target": "Save"}]}'
    model.replies += [save, second_save := Held(save)]
    await agent.call("send_task_message", task_id=task_id, message="Save it twice more")
    eventually(second_save.asked.is_set)
    assert (await agent.call("cancel_task", task_id=task_id))["status"] == "stopping"
    result = await end_of(agent, task_id)
    assert (result["status"], result["verdict"]) == ("partial", "stopped")
    eventually(second_save.abandoned.is_set)
    assert memo.events("saved") == ["saved milk"] + ["saved milk and tea"] * 2
    assert (await agent.call("cancel_task", task_id=task_id))["status"] == "already_done"
    assert await agent.call("get_task_result", task_id=task_id) == result


@pytest.mark.parametrize(("mode", "version"), [("auto", LATEST_PROTOCOL_VERSION), ("legacy", LATEST_HANDSHAKE_VERSION)])
def test_approval_is_asked_of_the_person(environment, memo, mode, version):
    async def drive():
        async with connect(environment, f"--launch={memo.command}", mode=mode) as agent:
            assert agent.client.protocol_version == version
            denial = await agent.call("click_element", description="Delete", fails=True)
            assert (denial["error"]["code"], denial["effect"], memo.events()) == ("needs_approval", "not_sent", [])
            agent.decision = "accept"
            await agent.call("click_element", description="Delete")
            assert memo.events() == ["deleted"]
            assert ["Delete" in question for question in agent.questions] == [True, True]

    asyncio.run(drive())


def test_our_client_has_each_tool_with_its_arguments(environment):
    async def list_tools():
        async with connect(environment) as agent:
            return (await agent.client.list_tools()).tools

    listed = {
        tool.name: {name: name in tool.input_schema.get("required", []) for name in tool.input_schema.get("properties", {})}
        for tool in asyncio.run(list_tools())
    }
    ours = {
        tool: {p.name: p.default is p.empty for p in inspect.signature(method).parameters.values() if p.name != "self"}
        for tool, method in inspect.getmembers(run_task.Desktop, inspect.isfunction)
        if not tool.startswith("_") and tool not in ("close", "wait_for_task")
    }
    assert ours == listed
