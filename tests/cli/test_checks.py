"""`fuzz`, `explore`, `replay`, `audit` and `diagram`."""

import os
import shutil

import pytest

from tests.check import machines

BUSY = """
import os, pathlib
from machines import SOUND as MACHINE

os.register_at_fork(after_in_child=lambda: pathlib.Path(f"{os.getpid()}.pid").touch())
"""
ODD = """
from typing import Literal
from attrs import evolve, frozen
from machines import SOUND

@frozen
class State:
    phase: Literal["counting", 'a"]; b --> c <i>|'] = "counting"

first = evolve(SOUND.table[0], to=('a"]; b --> c <i>|',))
MACHINE = evolve(SOUND, initial=State(), table=[first, SOUND.table[1]])
"""


@pytest.fixture(autouse=True)
def _machines(project):
    shutil.copy(machines.__file__, project.folder)


def test_a_sound_machine_passes_and_no_store_is_touched(project):
    env = os.environ | {"STATEKEEL_STORE": "sqlite:///production.db"}
    (walked,) = project.json("fuzz", "grade", "--seconds", "0.2", "--seed", "7", env=env)
    assert (walked["ok"], walked["seed"], walked["steps"] > 0) == (True, 7, True)
    assert "wrong_phase" in walked["rejections"]
    assert not (project.folder / "production.db").exists()
    (searched,) = project.json("explore", "machines:SOUND")
    assert [searched[k] for k in ("ok", "complete", "states", "steps")] == [True, True, 10, 18]
    assert (searched["bounds"], searched["missed_rows"]) == ({"total": 9}, [])


def test_a_search_cut_short_says_so_and_fails(project):
    out = project("explore", "grade", "--max-states", "50", code=1)
    assert out.splitlines()[-1].startswith("NOT PROVED")


def test_a_failure_is_saved_and_can_be_replayed(project):
    (report,) = project.json("fuzz", "machines:DEEP", "--seed", "1", "-j2", "--model-only", code=1)
    assert (report["failure"]["name"], report["failure"]["length"]) == ("under_forty", 40)
    story = project("replay", "machines:DEEP", report["trace"], code=1).splitlines()
    assert story[0] == "under_forty: The total stays under forty."
    assert [line.strip() for line in story[-2:]] == ["40. Add(amount=1)", "total: 39 -> 40"]
    assert "has no rule 'under_forty'" in project.refuses(
        "replay", "machines:SOUND", report["trace"]
    )
    out = project("replay", "machines:CAPPED", report["trace"], "--store", "file:store")
    assert (out, "created a store" in project.err) == ("ok: 40 steps\n", True)


def test_an_interrupt_stops_every_core(project):
    project.write("busy.py", BUSY)
    walk = project.start("fuzz", "busy:MACHINE", "--seconds", "600", "-j", "2")
    project.wait_until(lambda: len(list(project.folder.glob("*.pid"))) == 2)
    walk.terminate()
    assert walk.wait(30) == 130


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("replay", "grade.toml"), "grade.toml:2: not a trace's header"),
        (("replay", "theirs.jsonl"), "give the machine as module:attribute"),
        (("replay", "bad.jsonl"), "bad.jsonl:2: invalid command"),
        (("explore", "grade", "--trace", "grade.toml"), "isn't a trace"),
        (("fuzz", "grade", "--store", "sqlite:///grade.toml"), "not a statekeel store"),
        (("fuzz", "grade", "--seconds", "nan"), "--seconds"),
        (("audit", "grade"), "no store at"),
        (("audit", "grade", "--store", "memory:"), "no grade stream to audit"),
    ],
    ids=range(8),
)
def test_a_mistake_gets_one_line(project, words, complaint):
    project.write("theirs.jsonl", '{"trace": 1, "machine": "os:system"}')
    project.write("bad.jsonl", '{"trace": 1, "machine": "grade"}\n{"type": "Rest"}')
    assert complaint in project.refuses(*words)


def test_an_audit_of_real_runs_is_clean_and_one_of_changed_rules_is_not(project):
    project.plan({"a.md 2": 1})
    project.grade("run", "docs", code=1)
    assert project("audit", "grade") == "streams: 2, commits: 12, findings: 0\n"
    line = '{"stream": "s", "command": {"type": "Add", "amount": 3}}\n'
    project("apply", "machines:SOUND", "-", stdin=line * 2)
    finding, totals = project.json("audit", "machines:DEAD_END", code=1)
    assert (finding["stream"], finding["version"], totals["ok"]) == ("s", 2, False)


@pytest.mark.parametrize("form", ["mermaid", "dot", "markdown"])
def test_a_phase_s_name_stays_text_in_a_diagram(project, form):
    project.write("odd.py", ODD)
    drawn = project("diagram", "odd:MACHINE", "--format", form)
    assert "#60;i" in drawn
    assert not any(syntax in drawn for syntax in ('"]; ', "b --> c", "<i>"))
