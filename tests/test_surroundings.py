"""A full disk, a closed pipe, Ctrl-C and a home that cannot be written all end cleanly."""

import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from scripted import goal_game

PROGRAM = Path(sys.executable).with_name("playscribe")
INTERRUPTER = """
import os, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda e, what: e == "import" and what[0] == {!r} and os.kill(os.getpid(), signal.SIGINT))
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these use Linux's devices and limits")


def start(*arguments, stdout=subprocess.PIPE, **how):
    return subprocess.Popen([PROGRAM, *arguments], stdout=stdout, stderr=subprocess.PIPE, text=True, **how)


def without(*names):
    return {name: value for name, value in os.environ.items() if name not in names}


@pytest.mark.parametrize("command", [["words"], ["store", "--help"]])
def test_a_full_disk_under_the_output_is_one_line(command):
    with Path("/dev/full").open("w") as full:
        process = start(*command, stdout=full)
    assert process.communicate()[1] == "playscribe: the output: no space left on device\n"
    assert process.returncode == 1


def test_a_file_that_does_not_fit_leaves_the_old_one_whole(tmp_path):
    log, page = goal_game().save(tmp_path), tmp_path / "report.html"
    page.write_text("the old report")
    limited = start(
        "explain",
        log,
        "--html",
        page,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9999, 9999)),
    )
    assert limited.communicate()[1] == f"playscribe: {page}: file too large\n"
    assert (page.read_text(), set(tmp_path.iterdir())) == ("the old report", {log, page})


def test_a_closed_pipe_says_nothing():
    process = start("words")
    process.stdout.close()
    assert process.stderr.read() == ""
    assert process.wait() == 1


@pytest.mark.parametrize("module", ["click", "numpy", "onnxruntime", "networkx"])
def test_ctrl_c_is_quiet_whatever_is_being_loaded(module, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(INTERRUPTER.format(module))
    surroundings = os.environ | {"PYTHONPATH": str(tmp_path), "PLAYSCRIBE_CACHE": "off"}
    process = start("explain", env=surroundings)
    assert (process.communicate(), process.returncode) == (("", ""), 130)


def test_ctrl_c_stops_the_studio(tmp_path):
    process = start("studio", goal_game().save(tmp_path), "--no-browser", cwd=tmp_path)
    assert "http://127.0.0.1:" in process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=20)[1] == ""


def test_with_no_home_to_write_in_it_works_and_starts_no_telemetry(tmp_path):
    homeless = without("PLAYSCRIBE_CACHE", "XDG_CACHE_HOME", "ORT_DISABLE_TELEMETRY") | {"HOME": "/proc/none"}
    output, errors = start("explain", goal_game().save(tmp_path), env=homeless).communicate()
    assert ("Ash 1-0 Beech" in output, errors) == (True, "")
