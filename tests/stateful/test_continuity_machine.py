"""The pure machine, under each checker."""

import ast
from pathlib import Path

import pytest

from statekeel import check, continuity
from statekeel.continuity import MACHINE
from statekeel.continuity.invariants.refusals import REFUSALS
from tests.stateful.continuity_incidents import INCIDENTS, OTHER_FAULTS
from tests.stateful.incident_table import by_hypothesis
from tests.stateful.planting import with_only

FAULTS = INCIDENTS | OTHER_FAULTS


def rejection_codes():
    sources = Path(continuity.__file__).parent.rglob("*.py")
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_text())))
    calls = (node for node in nodes if isinstance(node, ast.Call))
    return {call.args[0].value for call in calls if getattr(call.func, "id", "") == "Rejected"}


def test_a_complete_search_reaches_every_row_rejection_and_witness():
    report = check.explore(MACHINE)
    assert (report.failure, report.complete) == (None, True)
    assert report.rows == {(p, row.command.__name__) for row in MACHINE.table for p in row.phases}
    assert report.rejections == {"wrong_phase", *rejection_codes()}
    assert not report.unproved
    assert not report.untested


def test_a_walk_that_mixes_every_part_breaks_nothing():
    report = check.fuzz(MACHINE, runs=400, seconds=600)
    assert report.failure is None
    assert len(report.witnesses) == len(MACHINE.witnesses)


def test_every_invariant_holds_with_any_values():
    assert by_hypothesis(MACHINE, max_examples=30) is None


def test_each_store_agrees_with_the_pure_machine(url):
    assert check.fuzz(MACHINE, runs=4, seconds=600, store=url).ok


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault):
    machine, catcher = FAULTS[fault]
    assert check.fuzz(with_only(machine, catcher), runs=5_000, seconds=600).failure.name == catcher


def test_every_invariant_catches_some_planted_fault():
    # The search shows that each rule of refusal applies, and then a wrong outcome must break it.
    rules = {rule.name for rule in MACHINE.invariants if rule not in REFUSALS}
    assert {catcher for _, catcher in FAULTS.values()} >= rules
