import json
import os
import subprocess
import sys
import threading
from unittest import mock

import pytest

from rig import CHECKOUT, Killable, Memo, Model, Serve


@pytest.fixture(scope="session")
def binary(tmp_path_factory):
    if given := os.environ.get("RUN_TASK_BIN"):
        return os.path.abspath(given)
    built = str(tmp_path_factory.mktemp("bin") / "run-task")
    subprocess.run(["go", "build", "-o", built, "./cmd/run-task"], cwd=CHECKOUT, check=True)
    return built


@pytest.fixture
def model():
    with Model() as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def environment(binary, model, tmp_path, monkeypatch):
    """Nothing but the PATH is inherited, so that no test can reach a display, a key or a model of this machine."""
    variables = {
        "PATH": os.environ["PATH"],
        "LANG": "C.UTF-8",
        "HOME": str(tmp_path),
        "RUN_TASK_BIN": binary,
        "RUN_TASK_HOME": str(tmp_path / "home"),
        "RUN_TASK_BASE_URL": model.url,
        "RUN_TASK_MODEL": "scripted",
        "OLLAMA_HOST": model.url.removesuffix("/v1"),
    }
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ, variables, clear=True):
        yield variables


@pytest.fixture
def memo(tmp_path):
    return Memo(tmp_path)


@pytest.fixture
def killable(tmp_path):
    return Killable(tmp_path)


@pytest.fixture
def serve(environment):
    server = Serve()
    yield server
    server.stop()


@pytest.fixture
def lasting_desktop(binary, environment):
    """The variables of a desktop that outlives a server, as a person's own does."""
    hold = "import json, os, sys; print(json.dumps(dict(os.environ)), flush=True); sys.stdin.read()"
    command = [binary, "desktop", "--", sys.executable, "-c", hold]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        yield json.loads(holder.stdout.readline())
