import json
import signal

import pytest

from tests.samples import wait_until

APP = """
import os, time
from attrs import evolve
from statekeel.core import Retry
from tests.work import machines
from tests.work.machines import Ask, Quote

ORDER = machines.order_with(retry=Retry(2, first_ms=3_600_000))

def quote(request, attempt):
    open(f"started {request.item}", "w").close()
    while request.item == "slow" and not os.path.exists("go"):
        time.sleep(0.01)
    return Quote(1 // (request.item != "bad"))

HANDLERS = {Ask: quote}
"""
ORDER = "tests.work.machines:ORDER"


def place(project, machine, *items):
    lines = ({"stream": item, "command": {"type": "Place", "item": item}} for item in items)
    project("apply", machine, "-", stdin="".join(f"{json.dumps(line)}\n" for line in lines))


def test_work_is_listed_with_or_without_its_machine_and_an_operator_steps_in(quick):
    place(quick, ORDER, "a", "b")
    for words, what in (([ORDER], "Ask"), ([], "")):
        rows = quick.json("due", *words, "--overdue")
        assert [(row["stream"], row["key"], row["what"], row["attempt"]) for row in rows] == [
            ("a", "quote", what, 1),
            ("b", "quote", what, 1),
        ]
    assert "gave up quote (failed)" in quick("job", "give-up", ORDER, "a", "quote")
    quick("job", "retry", ORDER, "a", code=2)
    assert "no job is waiting in stream 'a'" in quick.err
    assert quick("work", "tests.work.machines", "--until-idle") == "jobs: 1, timers: 0, sends: 0\n"
    assert [row["kind"] for row in quick.json("due")] == ["timer"]
    assert (quick("due", "--overdue"), quick.err) == ("", "statekeel: nothing is overdue\n")


def test_a_job_with_no_handler_is_named_and_kept(quick, monkeypatch):
    monkeypatch.setattr("tests.work.machines.HANDLERS", {})
    place(quick, ORDER, "a")
    quick("work", ORDER, "--until-idle", code=1)
    assert "stream 'a', key 'quote': left for another worker: no handler takes Ask" in quick.err
    assert [row["status"] for row in quick.json("due", ORDER)] == ["waiting"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("app.py", "not a module's name"), ("json", "no Machine in json"), ("tally", "has a `due`")],
)
def test_a_name_with_no_work_is_refused(quick, name, cause):
    quick("work", name, code=2)
    assert cause in quick.err


@pytest.mark.slow
def test_sigterm_lets_a_handler_finish(project, quick, monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    project.write("app.py", APP)
    place(project, "app:ORDER", "slow", "bad")
    worker = project.start("work", "app", "--grace-ms", "60000")
    assert "'bad', key 'quote': an attempt failed: ZeroDivisionError" in worker.stderr.readline()
    wait_until((project.folder / "started slow").exists)
    worker.send_signal(signal.SIGTERM)
    project.write("go", "")
    assert (worker.communicate(timeout=60)[0], worker.returncode) == (
        "jobs: 1, timers: 0, sends: 0\n",
        0,
    )
    rows = project.json("due", "app")
    assert [(row["stream"], row["status"]) for row in rows] == [
        ("bad", "retrying"),
        ("slow", "waiting"),
    ]
