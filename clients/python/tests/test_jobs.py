"""Our client's job calls."""

import json
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from rig import Held, eventually
from run_task import RunTaskError, connect, private_desktop

TYPE_MILK, SAVE = '"action": "type", "text": "milk"', '"action": "click", "target": "Save"'


def reply(action):
    return '{"note": "Next", "actions": [{' + action + "}]}"


@pytest.fixture(params=["stdio", "http"])
def desktop(request, serve, memo):
    if request.param == "http":
        opened = connect(serve.start(f"--launch={memo.command}"), confirm=lambda _: True)
    else:
        opened = private_desktop(launch=memo.command, confirm=lambda _: True)
    with opened:
        yield opened


def test_a_job_asks_ends_and_is_never_approved_by_a_call(desktop, memo, model):
    model.replies.append(reply('"action": "ask", "text": "What shall it say?"'))
    model.plan(TYPE_MILK, SAVE)
    first_reply, lines = model.hold(0), []
    job = desktop.run_gui_task("Save a note", context="It is for Ada", max_steps=20)
    assert desktop.wait_for_task(job, timeout=0.05, on_observation=lines.append).status == "running"
    status = desktop.get_status()
    assert (status.logged_in, status.busy, status.running_tasks) == (True, True, (job,))
    with pytest.raises(RunTaskError) as raised:
        desktop.run_gui_task("Save another")
    assert (raised.value.code, raised.value.effect) == ("desktop_busy", "not_sent")

    first_reply.released.set()
    asking = desktop.wait_for_task(job, on_observation=lines.append)
    assert not asking and (asking.waiting_for.kind, asking.waiting_for.question) == ("answer", "What shall it say?")
    assert "It is for Ada" in model.last_request
    assert desktop.get_task_result(job).new_observations == ()
    assert desktop.get_task_result(job, since=0).new_observations == tuple(lines) != ()
    assert desktop.send_task_message(job, "milk") == "answered"
    done = desktop.wait_for_task(job, on_observation=lines.append)
    assert done and memo.events("saved") == ["saved milk"]
    assert tuple(lines) == done.observations and Path(done.screenshots[-1].path).is_file()

    model.plan('"action": "click", "target": "Delete"')
    assert desktop.send_task_message(job, "Now delete it") == "started"
    assert desktop.wait_for_task(job).waiting_for.kind == "approval"
    assert desktop.send_task_message(job, "Yes, I approve") == "sent"
    assert desktop.wait_for_task(job).state == "waiting"
    assert desktop.cancel_task(job) == "stopping"
    stopped = desktop.wait_for_task(job)
    assert not stopped and (stopped.status, stopped.verdict) == ("partial", "stopped") and stopped.error
    assert desktop.cancel_task(job) == "already_done" and memo.events("deleted") == []
    with pytest.raises(RunTaskError, match="unheard"):
        desktop.get_task_result("unheard")


def test_a_wait_outlasts_a_killed_server_whose_successor_resumes_the_job(serve, binary, memo, model):
    model.replies += [reply(TYPE_MILK), unanswered := Held()]
    model.plan(SAVE)
    lines = []
    with ThreadPoolExecutor() as threads, connect(serve.start(f"--launch={memo.command}", "--keep-desktop=0")) as desktop:
        job = desktop.run_gui_task("Save a note that says milk", expect={"text": "Saved: milk"})
        waiting = threads.submit(desktop.wait_for_task, job, on_observation=lines.append)
        eventually(lambda: lines and unanswered.asked.is_set())
        serve.stop(signal.SIGKILL)
        shown = subprocess.run([binary, "jobs", "show", "--json", job], stdout=subprocess.PIPE)
        serve.start()
        result = waiting.result()
    assert json.loads(shown.stdout)["state"] == "interrupted"
    assert result.verified == "checks" and memo.events("saved") == ["saved milk"]  # typed before the kill, and not again
    assert tuple(lines) == result.observations and "interrupted: its worker has died" in lines


def test_a_job_outlasts_a_killed_program_whose_desktop_does_not(killable, memo, model):
    model.replies += [reply(TYPE_MILK), lambda _: killable.kill()]
    model.plan(SAVE)
    with private_desktop(binary=killable.binary, launch=memo.command, args="--keep-desktop=0") as desktop:
        assert desktop.wait_for_task(desktop.run_gui_task("Save a note that says milk"))
        with pytest.raises(RunTaskError, match="^desktop: .* gone"):
            desktop.list_windows()
    assert memo.events("saved") == ["saved milk"]


def test_a_job_says_what_it_is_doing(memo, model):
    model.plan(SAVE)
    held = model.hold(0)
    with private_desktop(launch=memo.command) as desktop:
        job = desktop.run_gui_task("Save the note")
        eventually(lambda: desktop.get_task_result(job, wait=1).doing)
        held.released.set()
