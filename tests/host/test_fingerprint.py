import os
import subprocess
import sys

import pytest

MACHINE = """
from enum import StrEnum
from functools import cache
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

    @property
    def next(self):
        return self.count + STEP

@frozen
class Tick:
    pass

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
RULES = "LIMITS = {'count': 10}\ndef limit():\n    return LIMITS['count']\n"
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
    commented = fingerprints(tmp_path, "STEP = 1", "# A comment.\nSTEP = 1", seed="1")
    assert fingerprints(tmp_path) == commented == fingerprints(tmp_path, seed="2")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("STEP = 1", "STEP = 2"),
        ("+ STEP", "- STEP"),
        ("floor=0", "floor=1"),
        ("'count': 10", "'count': 11"),
        ('("new",)', '("old",)'),
        ("count: int = 0", "count: int = 0\n    added: int = 0"),
    ],
)
def test_a_change_that_could_alter_a_state_changes_it(tmp_path, old, new):
    assert fingerprints(tmp_path)[0] != fingerprints(tmp_path, old, new)[0]
