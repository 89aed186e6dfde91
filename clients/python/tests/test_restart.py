"""A server that is killed."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from rig import eventually
from run_task import Desktop, RunTaskError, private_desktop

SAVE = {"action": "click_element", "description": "Save"}


@pytest.fixture
def desktop(lasting_desktop, killable, memo):
    with Desktop(binary=killable.binary, env=lasting_desktop, launch=memo.command) as desktop:
        yield desktop


def kill_between_two_saves(desktop, killable, memo):
    with ThreadPoolExecutor() as threads:
        call = threads.submit(desktop.do_actions, [SAVE, SAVE], interval=10)
        eventually(lambda: memo.events("saved"))
        killable.kill()
    error = call.exception()
    assert (error.code, error.effect) == ("interrupted", "unknown")


def test_between_calls_it_goes_on_in_the_same_app(desktop, killable, memo):
    save = desktop.find_element("Save").element
    desktop.type_text("one")
    killable.kill()
    desktop.type_text(" two")
    desktop.click_element_id(save.id)
    assert memo.events("saved") == ["saved one two"]
    assert len(desktop.list_windows()) == 1


def test_an_action_is_never_sent_again(desktop, killable, memo):
    kill_between_two_saves(desktop, killable, memo)
    desktop.click_element("Note")
    desktop.type_text("later\n")
    assert memo.events("saved") == ["saved ", "saved later"]


def test_a_look_is_tried_once_more(desktop, killable, model):
    def kill(_connection):
        killable.kill()

    model.replies += [kill, "A form.", kill, kill, "Never asked for."]
    assert desktop.read_screen("What is there?") == "A form."
    with pytest.raises(RunTaskError) as raised:
        desktop.read_screen("What is there?")
    assert (raised.value.code, raised.value.effect, model.replies) == ("interrupted", None, ["Never asked for."])


def test_the_loss_of_a_private_desktop_is_told_once(killable, memo, model):
    with private_desktop(binary=killable.binary, launch=memo.command) as desktop:
        kill_between_two_saves(desktop, killable, memo)
        with pytest.raises(RunTaskError, match="^desktop: .* gone"):
            desktop.list_windows()

        desktop.type_text("lost")
        killable.kill()
        with pytest.raises(RunTaskError, match="^desktop: .* gone") as raised:
            desktop.type_text("unsent\n")
        assert raised.value.effect == "not_sent"

        model.replies.append(lambda _: killable.kill())
        with pytest.raises(RunTaskError, match="^desktop: .* gone"):
            desktop.read_screen("What is there?")

        desktop.type_text("fresh\n")
    assert memo.events("saved") == ["saved ", "saved fresh"]
