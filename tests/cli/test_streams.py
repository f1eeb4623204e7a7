"""`apply`, `show`, `history` and `list`, on a user's own machine."""

import json
import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

import approval
from statekeel.check import notebook
from statekeel.host import connect
from statekeel.worker import DontRetry, Worker
from tests.bank import BANK, Add
from tests.samples import Clock
from tests.work.machines import ORDER, Ask, Place

MACHINE = "approval:MACHINE"
NOTEBOOK = "statekeel.check.notebook:NOTEBOOK"
TEXT = "Dear 顧客\u2028\x9b\x1b[2J"


def line(command_id, kind, **fields):
    command = {"type": kind, **fields}
    return json.dumps({"stream": "r 1", "id": command_id, "command": command}, ensure_ascii=False)


def test_commands_are_applied_once_and_can_be_inspected(project):
    shutil.copy(approval.__file__, project.folder)
    lines = [line("1", "Draft", text=TEXT), "", line("2", "Send"), line("3", "Approve", by="legal")]
    project.write("commands.jsonl", "\ufeff" + "\r\n".join(lines))
    for repeated in (False, True):
        first, refused, last = project.json("apply", MACHINE, "commands.jsonl", code=1)
        assert (first["events"], first["repeated"]) == (
            [{"type": "Drafted", "text": TEXT}],
            repeated,
        )
        assert (refused["line"], refused["code"], last["version"]) == (3, "wrong_phase", 2)

    (shown,) = project.json("show", MACHINE, "r 1")
    assert shown["state"] == {"phase": "in_review", "text": TEXT, "approvers": ["legal"]}
    commits = project.json("history", MACHINE, "r 1")
    assert [(c["version"], c["id"], c["command"]["type"]) for c in commits] == [
        (1, "1", "Draft"),
        (2, "3", "Approve"),
    ]
    (listed,) = project.json("list", MACHINE)
    assert 0 < listed.pop("age_ms") < 600_000
    assert listed == {
        "stream": "r 1",
        "phase": "in_review",
        "version": 2,
        "at_ms": commits[1]["at_ms"],
    }
    assert project.json("list", MACHINE, "--phase", "sent") == project.json("list", "grade") == []

    for_people = project("show", MACHINE, "r 1") + project("history", MACHINE, "r 1")
    assert "顧客" in for_people
    assert "Approved" in for_people
    assert not {"\x9b", "\x1b"} & set(for_people + project("show", MACHINE, "r 1", "--json"))


def test_list_gives_each_streams_version_and_age(quick):
    url, clock = f"sqlite:///{quick.folder}/state.db", Clock()
    with connect(url, clock=clock) as db:
        for name, seconds in (("a", -500), ("b", 330), ("c", 3 * 3600), ("d", 40 * 86_400)):
            clock.ms = int(time.time() - seconds) * 1000
            db.repository(BANK).execute(name, Add(1))
    rows = [line.split() for line in quick("list", "tests.bank:BANK", "--store", url).splitlines()]
    assert rows[0] == ["STREAM", "PHASE", "VERSION", "AGE"]
    assert [row[2:] for row in rows[1:]] == [["1", age] for age in ("0s", "5m", "3h", "40d")]


def test_history_shows_metadata_and_on_request_the_changes_to_jobs(quick):
    def refuse(request, attempt):
        raise DontRetry("no\x1b stock")

    url = f"sqlite:///{quick.folder}/state.db"
    with connect(url) as db:
        db.repository(ORDER).execute("a", Place("tea"), metadata={"who": "ada\x9b"})
        Worker(db, [ORDER], {Ask: refuse}).run_until_idle()
    history = ("history", "tests.work.machines:ORDER", "a", "--store", url)
    assert [each["metadata"] for each in quick.json(*history)] == [{"who": "ada\x9b"}, {}]
    assert "job quote" not in quick(*history)
    jobs = [each["job"] for each in quick.json(*history, "--attempts") if "job" in each]
    assert [job["status"] for job in jobs] == ["waiting", "running", "exhausted", "gave_up"]
    table = quick(*history, "--attempts")
    assert '{"who":"ada\\x9b"}' in table
    assert "attempt 1 running on" in table
    assert "gave up: no\\x1b stock" in table


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_history_follows_a_stream_until_it_is_interrupted(project, options):
    url = f"sqlite:///{project.folder}/state.db"
    with connect(url) as db:
        notebooks = db.repository(notebook.NOTEBOOK)
        if options:
            notebooks.execute("a", notebook.Write("old"), command_id="id-0")
        tail = project.start("history", NOTEBOOK, "a", "--follow", "--store", url, *options)
        assert (
            ("id-0" in tail.stdout.readline()) if options else "waiting" in tail.stderr.readline()
        )
        for number in (1, 2):
            notebooks.execute("a", notebook.Write(str(number)), command_id=f"id-{number}")
            if number == 1 and not options:
                assert tail.stdout.readline().startswith("VERSION")
            assert f"id-{number}" in tail.stdout.readline()
    tail.terminate()
    assert (*tail.communicate(timeout=30), tail.returncode) == ("", "", 130)


def caps(numbers):
    """Lines for seven streams in turn, each of which makes a commit."""
    commands = ((n, {"type": "SetCap", "max_failures": 10 + n}) for n in numbers)
    lines = ({"stream": f"s{n % 7}", "id": str(n), "command": command} for n, command in commands)
    return "".join(f"{json.dumps(each)}\n" for each in lines)


def test_a_long_file_that_overlaps_an_earlier_one_is_applied_in_order_and_once(project):
    project.write("some.jsonl", caps(range(300)))
    project.write("all.jsonl", caps(range(700)))
    project.json("apply", "grade", "some.jsonl")
    told = project.json("apply", "grade", "all.jsonl")
    assert [(each["line"], each["repeated"], each["version"]) for each in told] == [
        (n + 1, n < 300, n // 7 + 1) for n in range(700)
    ]
    stored = project.json("history", "grade", "s3")
    assert [each["id"] for each in stored] == [str(n) for n in range(3, 700, 7)]


@pytest.mark.parametrize("fault", ["a damaged stream", "a commit past the limit"])
def test_a_line_that_fails_is_named_and_all_before_it_land(project, fault):
    store = f"--store=sqlite:///{project.folder}/state.db"
    texts = ["one", "two", "three", "x" * (9 << 20) if "limit" in fault else "four", "five"]
    lines = [
        json.dumps({"stream": f"s{n}", "command": {"type": "Write", "text": text}})
        for n, text in enumerate(texts, 1)
    ]
    if "damaged" in fault:
        project("apply", NOTEBOOK, "-", store, stdin=lines[3].replace("four", "old"))
        with closing(sqlite3.connect(project.folder / "state.db")) as connection, connection:
            connection.execute("UPDATE commits SET at_ms = 0")
    project.write("lines.jsonl", "\n".join(lines))
    told = project("apply", NOTEBOOK, "lines.jsonl", store, code=2 if "limit" in fault else 1)
    assert "(line 4, stream 's4')" in project.err
    assert told.splitlines() == [f"line {n}: s{n}: Written (open)" for n in (1, 2, 3)]
    listed = {each["stream"] for each in project.json("list", NOTEBOOK, store)}
    assert listed - {"s4"} == {"s1", "s2", "s3"}


def test_the_environment_names_the_default_store(project):
    env = os.environ | {"STATEKEEL_STORE": "sqlite:///mine.db"}
    project("apply", "grade", "-", stdin=line(None, "SetCap", max_failures=5), env=env)
    assert project.err == f"statekeel: created a store at {project.folder / 'mine.db'}\n"
    assert "r 1" in project("list", "grade", "--store", "sqlite:///mine.db")


def test_help_loads_no_machine_or_store(project):
    assert "grade" in project("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {row.rpartition("|")[2].strip() for row in project.err.splitlines()}
    assert loaded & {"click", "attrs", "msgspec", "apsw", "rich"} == {"click"}
