"""Our client over HTTP: the desktop tools, the token, and a server that is away or loses a reply."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from rig import Held, eventually
from run_task import RunTaskError, connect

TOKEN = "a-token-of-some-length"


class Stub(HTTPServer):
    """It answers each tool call with the next of `answers`: a tool's answer, an HTTP status, or None to hang up."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), StubHandler)
        self.url = f"http://127.0.0.1:{self.server_port}/mcp"
        self.answers, self.calls = [], []


class StubHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        request, answer = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), {"ok": True}
        if request["method"] == "tools/call":
            self.server.calls.append(request["params"]["arguments"])
            answer = self.server.answers.pop(0)
        if isinstance(answer, int):
            self.send_response(answer)
            self.send_header("Location", self.server.url)
            self.end_headers()
        elif answer:
            self.send_response(200)
            self.end_headers()
            result = {"content": [], "structuredContent": answer, "isError": not answer["ok"]}
            self.wfile.write(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def stub():
    with Stub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def error_of(call, *arguments, **options):
    with pytest.raises(RunTaskError) as raised:
        call(*arguments, **options)
    return raised.value


def test_desktop_tools_work_with_their_approvals(serve, memo, model):
    url, decisions = serve.start(f"--launch={memo.command}"), [False, True]
    with ThreadPoolExecutor() as threads, connect(url, confirm=lambda _: decisions.pop(0)) as desktop:
        desktop.type_text("naïve 字\n")
        assert desktop.screenshot().jpeg.startswith(b"\xff\xd8")
        assert error_of(desktop.click_element, "Delete").code == "needs_approval" and memo.events("deleted") == []
        desktop.click_element("Delete")
        too_long = error_of(desktop.type_text, "x" * 5_000_000)
        assert (too_long.code, too_long.effect) == ("usage", "not_sent")
        model.replies.append(unanswered := Held())
        reading = threads.submit(desktop.read_screen, "What is there?")
        eventually(unanswered.asked.is_set)
    assert "closed" in reading.exception().message
    eventually(unanswered.abandoned.is_set)
    with connect(url) as desktop:
        assert "control:Delete" in error_of(desktop.click_element, "Delete").hint
        desktop.click_element("Save")
    assert memo.events("saved") == ["saved naïve 字"] * 2 and memo.events("deleted") == ["deleted"]


def test_the_token_is_the_argument_then_the_variable_then_the_file(serve, monkeypatch):
    url = serve.start()
    assert not connect(url).get_status().busy
    monkeypatch.setenv("RUN_TASK_TOKEN", TOKEN)
    assert "401" in error_of(connect, url).message
    assert not connect(url, token=Path("home/token").read_text()).get_status().busy
    assert "swordfish" not in str(error_of(connect, url, token="swordfish\nfish"))


def test_the_token_file_is_only_for_loopback(monkeypatch):
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("it tried to connect"))
    monkeypatch.setattr("socket.getaddrinfo", lambda *_: pytest.fail("it looked the name up"))
    assert "only to loopback" in error_of(connect, "http://127.0.0.1.invalid/mcp").message
    for url in "127.0.0.1:1", "http://127.0.0.1:port", "http://127.0.0.1@other.invalid", "http://a..invalid", "":
        assert "the URL must be" in error_of(connect, url, token=TOKEN).message


def test_the_token_follows_no_redirect_and_takes_no_proxy(stub, model, monkeypatch):
    monkeypatch.setenv("http_proxy", model.url)
    stub.answers += [307]
    assert "307" in error_of(connect(stub.url, token=TOKEN).get_status).message
    assert len(stub.calls) == 1


def test_a_server_that_is_down_is_waited_for_but_not_for_ever(serve):
    patient, hasty = connect(serve.start()), connect(serve.url, reconnect_timeout=0.2)
    serve.stop()
    with ThreadPoolExecutor() as threads:
        cancelling = threads.submit(patient.cancel_task, "unheard")
        error = error_of(hasty.run_gui_task, "Save a note")
        assert (error.code, error.effect) == ("desktop", "not_sent") and not cancelling.done()
        serve.start()
    assert "unheard" in cancelling.exception().message  # which only the new server can have said


@pytest.mark.parametrize("loss", [None, 502])
def test_a_call_that_acts_is_never_sent_twice(stub, loss):
    desktop = connect(stub.url, token=TOKEN)
    calls = [(desktop.run_gui_task, "Pay"), (desktop.send_task_message, "a", "Pay"), (desktop.press, "enter")]
    stub.answers += [loss] * 9
    assert {(error.code, error.effect) for error in (error_of(*call) for call in calls)} == {("interrupted", "unknown")}
    assert len(stub.calls) == 3


def test_a_poll_is_sent_again_with_the_same_since(stub):
    running = {"ok": True, "task_id": "a", "status": "running", "state": "running"}
    stub.answers += [
        {**running, "observations_total": 2, "new_observations": ["one", "two"]},
        None,
        {"ok": False, "error": {"code": "interrupted"}},  # as a server answers while it stops
        {**running, "status": "completed", "observations_total": 3, "observations": ["one", "two", "three"]},
    ]
    desktop, lines = connect(stub.url, token=TOKEN), []
    desktop.wait_for_task("a", on_observation=lines.append)
    assert lines == ["one", "two", "three"] and [call["since"] for call in stub.calls] == [0, 2, 2, 2]
    stub.answers += [None] * 4
    assert error_of(desktop.get_status).code == "interrupted" and stub.answers == [None]
