"""`apply`, `show`, `history` and `list`, on a user's own machine."""

import json
import os
import shutil

import approval

MACHINE = "approval:MACHINE"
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
    assert project.json("list", MACHINE) == [{"stream": "r 1", "phase": "in_review"}]
    assert project.json("list", MACHINE, "--phase", "sent") == project.json("list", "grade") == []

    for_people = project("show", MACHINE, "r 1") + project("history", MACHINE, "r 1")
    assert "顧客" in for_people
    assert "Approved" in for_people
    assert not {"\x9b", "\x1b"} & set(for_people + project("show", MACHINE, "r 1", "--json"))


def test_the_environment_names_the_default_store(project):
    env = os.environ | {"STATEKEEL_STORE": "sqlite:///mine.db"}
    project("apply", "grade", "-", stdin=line(None, "SetCap", max_failures=5), env=env)
    assert project.err == f"statekeel: created a store at {project.folder / 'mine.db'}\n"
    assert "r 1" in project("list", "grade", "--store", "sqlite:///mine.db")


def test_a_closed_pipe_ends_quietly(project):
    reader, writer = os.pipe()
    os.close(reader)
    project.grade("list", "docs", stdout=writer, code=141)
    os.close(writer)
    assert project.err == ""


def test_help_loads_no_machine_or_store(project):
    assert "grade" in project("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {row.rpartition("|")[2].strip() for row in project.err.splitlines()}
    assert loaded & {"click", "attrs", "msgspec", "apsw", "rich"} == {"click"}
