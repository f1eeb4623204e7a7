"""`spec`, `serve` and `conform`."""

import json
import os
import shlex
import shutil
import signal
from pathlib import Path

import pytest

from tests.check import machines
from tests.docs.specs import FOLDER
from tests.porting.test_conform import PORT

CAP = b'{"state": null, "command": {"type": "SetCap", "max_failures": 5}}'
BAD_LINES = {
    b"hello": "malformed",
    b"[]": "Expected `object`",
    b"\xff\xfe{\0}\0": "not UTF-8",
    CAP[:-9]: "truncated",
    CAP.replace(b'"state": null, ', b""): "missing required field `state`",
    CAP.replace(b"null", b'null, "id": 1'): "unknown field `id`",
    CAP.replace(b"null", b'{"phase": "done"}'): "invalid state",
    CAP.replace(b"null", b"[" * 2_000_000 + b"]" * 2_000_000): "nested too deeply",
    CAP.replace(b"SetCap", b"\\ud800"): "hex escape",
    CAP.replace(b"5", b"5.0"): "got `float`",
    CAP.replace(b"5", b"9" * 5_000): "out of range",
    CAP.replace(b"5", b'5, "max_failures": 6'): "given twice",
    CAP + b" " * 2**25: "limited to 32 MiB",
}


@pytest.fixture(autouse=True)
def _machines(project):
    shutil.copy(machines.__file__, project.folder)


def serve(project, data, machine="grade"):
    out = project("serve", machine, stdin=data, encoding=None)
    return [json.loads(line) for line in out.decode().splitlines()]


def is_running(pid):
    """A zombie isn't: in a container, nothing may ever collect it."""
    try:
        os.kill(int(pid), 0)
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except ProcessLookupError:
        return False
    except FileNotFoundError:
        return not Path("/proc/self").exists()


def test_serve_says_what_is_wrong_with_each_bad_line_and_goes_on(project):
    *errors, last = serve(project, b"\n".join([*BAD_LINES, CAP]))
    for error, cause in zip(errors, BAD_LINES.values(), strict=True):
        assert (error["error"], cause in error["message"]) == ("invalid_request", True), error
    assert last["state"]["max_failures"] == 5
    assert not project.err


def test_serve_reads_a_file_as_people_save_it(project):
    first, second = serve(project, b"\xef\xbb\xbf" + CAP + b"\r\n\r\n  \n" + CAP)
    assert first == second
    assert first["events"] == [{"type": "CapChanged", "max_failures": 5}]


def test_serve_survives_a_step_that_has_no_outcome(project):
    round_ = {"number": 1, "source": {"content": ""}, "pipeline": {"stages": [{"name": "a"}]}}
    claim = {"type": "Claim", "round": 1, "run_id": "", "began_ms": 0, "lease_ms": 1, "at_ms": 0}
    states = (
        {"phase": "ready"},
        {"phase": "ready", "round": round_, "attempts": 2**53 - 1},
        {"phase": "ready", "round": round_, "consecutive_failures": 3},
    )
    lines = (json.dumps({"state": state, "command": claim}).encode() for state in states)
    replies = serve(project, b"\n".join(lines))
    assert [reply["error"] for reply in replies] == ["step_failed"] * 3
    assert "failures_are_capped" in replies[2]["message"]


def test_serve_writes_only_replies_and_each_is_one_line_to_any_reader(project):
    project.write("noisy.py", "from statekeel.grade import MACHINE\nprint('hello')")
    text = "a\u2028b\x85c\0"
    begin = {"type": "Begin", "source": {"content": text}, "pipeline": {"stages": [{"name": "a"}]}}
    (reply,) = serve(
        project, json.dumps({"state": None, "command": begin}).encode(), "noisy:MACHINE"
    )
    assert reply["state"]["round"]["source"]["content"] == text


def test_spec_writes_the_committed_files_and_replaces_only_its_own(project):
    for _ in range(2):
        (told,) = project.json("spec", "grade", "--out", "a/spec")
    for name in told["files"]:
        assert (project.folder / "a/spec" / name).read_bytes() == (
            FOLDER / "grade" / name
        ).read_bytes()
    project.write("mine/vectors.jsonl", "precious")
    assert "not replaced" in project.refuses("spec", "grade", "--out", "mine")
    assert "needs a folder" in project.refuses("spec", "grade", "--out", "grade.toml")
    assert "nope" in project.refuses("spec", "grade", "--out", "new", "--vector", "nope")


def test_spec_fails_if_the_machine_or_its_model_falls_short(project):
    project("spec", "machines:UNWITNESSED", "--out", "spec", code=1)
    assert "witness goes_negative" in project.err
    project.write("faulty.py", "from machines import *\nM = LAWLESS['no_ZeroDivisionError']")
    assert "the machine itself" in project("spec", "faulty:M", "--out", "other", code=1)
    assert not (project.folder / "other").exists()


def test_conform_passes_a_sound_port(project):
    out = project("conform", "machines:SOUND", "--seconds", "0.2", "--seed", "7", "--", *PORT, "no")
    assert out.startswith("ok: ")
    assert out.endswith("seed 7\n")


def test_a_failure_comes_with_a_command_that_repeats_it(project):
    out = project("conform", "machines:SOUND", "--", *PORT, "crashes", code=1)
    assert "too much\\x1b[2J" in out
    (again,) = (line for line in out.splitlines() if line.startswith("again: statekeel conform "))
    words = shlex.split(again)[3:]
    told = json.loads(project("conform", "--json", *words, code=1))
    assert (told["fuzzed_steps"], told["mismatch"]["kind"]) == (0, "crash")


def test_a_difference_is_given_as_json(project):
    told = json.loads(project("conform", "machines:SOUND", "--json", "--", *PORT, "omits", code=1))
    assert told["mismatch"]["differences"] == [{"field": "state.phase", "kernel": "counting"}]
    assert told["mismatch"]["request"] == {"state": None, "command": {"type": "Add", "amount": 1}}


def test_conform_refuses_what_it_can_t_run(project):
    assert "can't start './port'" in project.refuses("conform", "grade", "--", "./port")
    assert "--timeout" in project.refuses("conform", "grade", "--timeout", "0", "--", "cat")
    assert "COMMAND" in project.refuses("conform", "grade")


@pytest.mark.parametrize(
    ("quirk", "stop", "code"),
    [
        ("forks", None, 0),
        ("forks and crashes", None, 1),
        ("forks and hangs", signal.SIGINT, 130),
        ("forks and hangs", signal.SIGKILL, -9),
    ],
)
def test_nothing_of_a_port_outlives_conform(project, quirk, stop, code):
    limits = ("--seconds", "30" if code else "0", "--timeout", "60")
    process = project.start("conform", "machines:SOUND", *limits, "--", *PORT, quirk)
    pids = project.folder / "pids"
    if stop:
        project.wait_until(pids.exists)
        process.send_signal(stop)
    process.communicate(timeout=60)
    assert process.returncode == code
    project.wait_until(lambda: not any(map(is_running, pids.read_text().split())))


def test_spec_checks_a_saved_spec_and_replaces_it_only_if_that_passes(project):
    project("spec", "machines:SOUND", "--out", "spec")
    assert project("spec", "machines:SOUND", "--check", "spec").startswith("ok: ")
    definition = project.folder / "spec/machine.json"
    definition.write_text(
        older := json.dumps(json.loads(definition.read_text()) | {"phases": ["old"]})
    )
    out = project("spec", "machines:SOUND", "--check", "spec", "--out", "spec", code=1)
    assert "Add 'old': 'counting' to renamed_phases" in out
    assert definition.read_text() == older
    told = json.loads(project("spec", "machines:SOUND", "--check", "spec", "--json", code=1))
    assert (told["ok"], told["incompatibilities"][0]["subject"]) == (False, "phase old")
    assert "machine.json" in project.refuses("spec", "grade", "--check", "nowhere")
    assert "--out" in project.refuses("spec", "grade")


def test_conform_checks_a_log(project):
    request = {"state": None, "command": {"type": "Reset"}}
    good, bad = (
        json.dumps(request | {"reply": {"rejected": code}}) for code in ("wrong_phase", "no")
    )
    project.write("good.jsonl", good)
    assert project("conform", "grade", "--log", "good.jsonl") == "ok: 1 steps\n"
    told = project("conform", "grade", "--log", "-", "--json", stdin=f"{good}\n{bad}", code=1)
    (mismatch,) = json.loads(told)["mismatches"]
    assert (mismatch["line"], mismatch["request"]) == (2, request)
    assert mismatch["differences"] == [{"field": "rejected", "kernel": "wrong_phase", "port": "no"}]
    assert "only --log" in project.refuses("conform", "grade", "--log", "good.jsonl", "--", "cat")
