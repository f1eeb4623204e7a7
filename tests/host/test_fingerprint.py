import os
import subprocess
import sys

import pytest

MACHINE = """
from __future__ import annotations
from enum import StrEnum
from functools import cache, cached_property
from attrs import evolve, field, frozen
from statekeel.core import Machine, on, row
import rules

class Phase(StrEnum):
    OPEN = "open"

@frozen
class State:
    phase: Phase = Phase.OPEN
    count: int = 0
    tags: tuple[str, ...] = field(factory=lambda: ("new",))

    @cached_property
    def next(self):
        return self.count + STEP + rules.bonus(self.count)

@frozen
class Tick:
    item: rules.Item

STEP = 1

@cache
def clamp(count, floor=0):
    return max(floor, min(count, rules.limit())) if "a" in {"a", "b", "c"} else 0

MACHINE = Machine(
    name="counter", initial=State(), commands=Tick, events=Tick,
    table=[row("open", Tick, lambda state, command: [command])],
    reducers=[on(Tick, lambda state, event: evolve(state, count=clamp(state.next)))],
)
"""
RULES = """
import os
from functools import singledispatch
from attrs import frozen

LIMITS = {'count': int(os.environ.get("LIMIT", 10))}

def limit():
    return LIMITS['count']

@singledispatch
def bonus(value):
    return 0

bonus.register(int, lambda value: 5)

@frozen
class Item:
    def price(self):
        return 7
"""
PRINT = """
import machine, statekeel.grade
from statekeel.host.fingerprint import fingerprint
print(fingerprint(machine.MACHINE), fingerprint(statekeel.grade.MACHINE))
"""


def fingerprints(folder, old="", new="", seed="0"):
    assert old in MACHINE + RULES
    (folder / "machine.py").write_text(MACHINE.replace(old, new))
    (folder / "rules.py").write_text(RULES.replace(old, new))
    env = os.environ | {"PYTHONHASHSEED": seed}
    return subprocess.check_output([sys.executable, "-B", "-c", PRINT], cwd=folder, env=env).split()


def test_the_same_code_has_the_same_fingerprint_in_every_process(tmp_path):
    assert fingerprints(tmp_path, seed="1") == fingerprints(tmp_path, seed="2")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("STEP = 1", "STEP = 2"),
        ("+ STEP", "- STEP"),
        ("floor=0", "floor=1"),
        ("value: 5", "value: 6"),
        ("return 7", "return 8"),
        ('("new",)', '("old",)'),
        ("count: int = 0", "count: int = 0\n    added: int = 0"),
    ],
)
def test_a_change_that_could_alter_a_state_changes_it(tmp_path, old, new):
    assert fingerprints(tmp_path)[0] != fingerprints(tmp_path, old, new)[0]


def test_so_does_a_constant_that_is_not_in_the_source(tmp_path, monkeypatch):
    before = fingerprints(tmp_path)
    monkeypatch.setenv("LIMIT", "11")
    assert fingerprints(tmp_path)[0] != before[0]
