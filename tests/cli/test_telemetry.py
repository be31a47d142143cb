"""No library reports to its maker. No test here starts a real one with its telemetry on."""

import os
import subprocess
import sys

import pytest

SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")
# Stops a process before it can load onnxruntime with telemetry on, and notes each that loads it.
WATCH = """
import os, sys

def watch(event, arguments):
    if event == "import" and arguments[0].partition(".")[0] == "onnxruntime":
        if os.environ.get("ORT_DISABLE_TELEMETRY") != "1":
            os._exit(70)
        open(f"loaded-by-{os.getpid()}", "w").close()

sys.addaudithook(watch)
"""


@pytest.fixture
def python(tmp_path, write):
    """Run code as a new user would, whose environment asks for telemetry."""
    (home := tmp_path / "home").mkdir()
    site = write("site/sitecustomize.py", WATCH).parent
    paths = os.pathsep.join(filter(None, [str(site), os.environ.get("PYTHONPATH")]))
    env = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    env |= dict.fromkeys(SWITCHES, "0") | {"HOME": str(home), "PYTHONPATH": paths}
    return lambda code: (
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=env).returncode
    )


def test_the_watch_works(python):
    assert python("import onnxruntime") == 70


def test_a_run_and_its_workers_leave_no_device_id_or_queue(python, write, tmp_path):
    write("in.txt", "The lid is flimsy.\n" * 2500)
    assert python("import rulekit; rulekit.extract('in.txt', 'out.jsonl', workers=2)") == 0
    assert len(list(tmp_path.glob("loaded-by-*"))) > 1
    assert list((tmp_path / "home").iterdir()) == []


@pytest.mark.parametrize(
    "first", ["rulekit_compact.parser", "rulekit_bilstm", "rulekit.batch.cluster"]
)
def test_it_is_off_whichever_module_comes_first(python, first):
    assert python(f"import {first}, os; assert all(os.environ[n] == '1' for n in {SWITCHES})") == 0


def test_libraries_that_came_before_rulekit_are_told(python):
    code = """
import sys, types
from huggingface_hub import constants
calls = []
sys.modules["onnxruntime"] = types.SimpleNamespace(disable_telemetry_events=lambda: calls.append(1))
assert not constants.HF_HUB_DISABLE_TELEMETRY
import rulekit
assert calls and constants.HF_HUB_DISABLE_TELEMETRY
"""
    assert python(code) == 0
