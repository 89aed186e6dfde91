"""Our client's tools, options and errors."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import run_task
from rig import eventually, script
from run_task import RunTaskError, private_desktop


def test_three_lines_click_an_element():
    with run_task.private_desktop(launch="galculator") as desktop:
        for key in "7", "*", "6", "=":
            desktop.click_element(key)
        assert "42" in [element.value for element in desktop.list_ui_elements().elements]


def test_three_lines_run_a_task(memo, model, monkeypatch):
    monkeypatch.delenv("RUN_TASK_MODEL")
    monkeypatch.delenv("RUN_TASK_BASE_URL")
    model.plan('"action": "type", "text": "milk"', '"action": "click", "mark": <<button "Save">>')
    with run_task.private_desktop(launch=memo.command, model="scripted", base_url=model.url) as desktop:
        result = desktop.run_task("Save a note that says milk")
    assert result and result.verified == "model" and [step.action for step in result.steps[:2]] == ["type", "click"]
    assert memo.events("saved") == ["saved milk"]


def test_an_app_with_no_tree_is_told_as_such():
    with private_desktop(launch="xcalc") as desktop:
        state = desktop.get_window_state(elements=True)
    assert state.gap and any(element.drawn for element in state.elements)


def test_answers_become_typed_results(memo, model, tmp_path):
    with private_desktop(launch=memo.command, screen=(900, 700)) as desktop:
        shot = desktop.screenshot()
        shot.save(tmp_path / "shot.jpg")
        assert (shot.width, shot.height, (tmp_path / "shot.jpg").read_bytes()[:2]) == (900, 700, b"\xff\xd8")
        note = desktop.find_element("Note").element
        assert note.control_type == "textbox" and note.bbox[0] < note.center[0] < note.bbox[2]
        assert desktop.set_element_text(note.id, "tea").effect == "changed"
        assert desktop.get_element_text(note.id) == "tea"
        model.replies += ['{"mark": null, "x": null, "y": null}', '{"mark": null, "x": 200, "y": 20}']
        missing = desktop.find_element("a unicorn")
        assert not missing and "unicorn" in missing.detail
        assert desktop.find_element("the empty end of the bar").element.id == 0

        batch = desktop.do_actions([{"action": "click_element", "description": name} for name in ("Save", "Tidy")])
        assert [result["divergence"] for result in batch.results] == [[], ["new_dialog"]] and batch.screenshot.jpeg
        assert memo.events("saved") == ["saved tea"]
        desktop.wait_for({"text": "Delete all old notes?"})
        assert desktop.wait_stable(quiet=0.05) is True

        state = desktop.get_window_state("Memo", elements=True)
        [dialog] = desktop.detect_modals()
        assert [part.id for part in state.parts] == [dialog.id] and dialog.owner == state.window.id
        assert state.screenshot.jpeg and "Yes" in [element.name for element in state.elements]
        assert [window.id for window in desktop.list_windows()] == [dialog.id, state.window.id]
        assert "Mousepad" in [app.name for app in desktop.list_apps()]
        assert desktop.journal_recent(limit=1)[0].divergence == ("new_dialog",)


def test_a_dry_run_sends_nothing(memo):
    with private_desktop(launch=memo.command, dry_run=True) as desktop:
        effects = [desktop.type_text("tea\n"), desktop.click_element("Save")]
        assert [effect.effect for effect in effects] == ["not_sent"] * 2 and effects[1].element.name == "Save"
        assert "Nothing is saved" in desktop.list_ui_elements().text
    assert memo.events() == []


def test_only_true_from_the_callback_approves(memo):
    questions = []
    decisions = iter([lambda: False, lambda: "no", lambda: 1 / 0, lambda: desktop.list_windows(), lambda: True])

    def confirm(question):
        questions.append(question)
        return next(decisions)()

    with private_desktop(launch=memo.command, confirm=confirm) as desktop:
        for raised, words in [(RunTaskError, "needs_approval")] * 2 + [(ZeroDivisionError, "zero"), (RunTaskError, "callback")]:
            with pytest.raises(raised, match=words):
                desktop.click_element("Delete")
        assert memo.events() == []
        desktop.click_element("Delete")
    assert memo.events() == ["deleted"]
    assert "Delete" in questions[0].action and "irreversible" in questions[0].reason and questions[0].grant == "control:Delete"


def test_confirm_all_asks_about_harmless_actions(memo):
    with private_desktop(launch=memo.command, confirm_all=True, confirm=lambda question: "Save" in question.action) as desktop:
        with pytest.raises(RunTaskError, match="needs_approval"):
            desktop.type_text("tea")
        desktop.click_element("Save")
    assert memo.events() == ["saved "]


def test_errors_carry_the_servers_codes(memo):
    with private_desktop(launch=memo.command, allow="control:Send") as desktop:
        for code, call in [
            ("usage", lambda: desktop.press("no such key")),
            ("usage", lambda: desktop.type_text("x" * 5_000_000)),
            ("hard_denied", lambda: desktop.hotkey("ctrl+alt+t")),
            ("check_failed", lambda: desktop.wait_for({"text": "Never"}, timeout=0.1)),
            ("needs_approval", lambda: desktop.click_element("Delete")),
        ]:
            with pytest.raises(RunTaskError) as raised:
                call()
            assert raised.value.code == code
        desktop.click_element("Send")
    assert memo.events() == ["sent  To Ada Byron"]
    denial = pickle.loads(pickle.dumps(raised.value))
    assert (denial.effect, denial.answer["ok"]) == ("not_sent", False)
    assert "Delete" in denial.message and denial.advice and "control:Delete" in denial.hint
    with pytest.raises(RunTaskError, match="closed"):
        desktop.list_windows()


def test_a_secret_is_typed_and_stays_off_the_command_line(memo, killable):
    with private_desktop(binary=killable.binary, launch=memo.command, secrets={"PIN": "swordfish"}) as desktop:
        desktop.type_text("{{PIN}}\n")
        command_line = Path(f"/proc/{killable.pids()[0]}/cmdline").read_text()
    assert "--secret=PIN" in command_line and "swordfish" not in command_line
    assert memo.events("saved") == ["saved swordfish"]


@pytest.mark.parametrize(("options", "words"), [({"args": ["--colour"]}, "unknown flag"), ({"binary": "./absent"}, "absent")])
def test_a_server_that_cannot_start_says_why(options, words):
    with pytest.raises(RunTaskError, match=words) as raised:
        private_desktop(**options)
    assert raised.value.code == "usage"


def test_a_noisy_server_neither_blocks_nor_shows(tmp_path, capfd):
    noisy = script(tmp_path / "noisy", 'seq 30000 >&2\nexec "$RUN_TASK_BIN" "$@"')
    with private_desktop(binary=noisy) as desktop:
        assert desktop.list_windows() == []
    assert capfd.readouterr() == ("", "")


def test_ctrl_c_cancels_one_call(memo, model):
    hung_up = threading.Event()

    def interrupt(connection):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        connection.recv(1)
        hung_up.set()

    model.replies += [interrupt, "The second answer."]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
    with private_desktop(launch=memo.command) as desktop:
        with pytest.raises(KeyboardInterrupt):
            desktop.read_screen("What is there?")
        eventually(hung_up.is_set)
        assert desktop.read_screen("And now?") == "The second answer."


def test_closing_cancels_the_call_of_another_thread(memo):
    with ThreadPoolExecutor() as threads, private_desktop(launch=memo.command) as desktop:
        call = threads.submit(desktop.do_actions, [{"action": "press", "key": "enter"}] * 2, interval=60)
        eventually(lambda: memo.events("saved"))
    error = call.exception()
    assert error.code == "interrupted" and error.answer["results"]  # the server's own answer, and not its death


def test_threads_take_turns(memo):
    names = ["Save", "Inert", "Note", "Tidy"] * 3
    with private_desktop(launch=memo.command) as desktop, ThreadPoolExecutor(4) as threads:
        assert [match.element.name for match in threads.map(desktop.find_element, names)] == names


@pytest.mark.parametrize("ending", ["d.close(); os._exit(0)", "del d; os._exit(0)", "pass"])
def test_the_server_ends_before_its_owner(killable, ending):
    program = f"import os, sys, run_task; d = run_task.private_desktop(binary=sys.argv[1]); d.list_windows(); {ending}"
    subprocess.run([sys.executable, "-c", program, killable.binary], check=True)
    with pytest.raises(ProcessLookupError):
        os.kill(killable.pids()[0], 0)
