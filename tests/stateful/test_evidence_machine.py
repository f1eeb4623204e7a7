"""The session and the tally, under the checkers."""

import re
from pathlib import Path

import pytest

from statekeel import check, evidence
from statekeel.core.properties import Expectation
from tests.stateful import evidence_incidents, tally_incidents
from tests.stateful.incident_table import by_hypothesis
from tests.stateful.planting import with_only

MACHINES = [evidence.MACHINE, evidence.TALLY]
FAULTS = {
    title: fault
    for module in (evidence_incidents, tally_incidents)
    for title, fault in (module.INCIDENTS | module.OTHER_FAULTS).items()
}


@pytest.fixture(autouse=True)
def _traces_go_elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("machine", "source"), [(evidence.MACHINE, "deciders"), (evidence.TALLY, "tally_machine")]
)
def test_a_complete_search_reaches_every_row_rejection_and_witness(machine, source):
    report = check.explore(machine)
    assert (report.failure, report.complete) == (None, True)
    assert report.rows == {(p, row.command.__name__) for row in machine.table for p in row.phases}
    text = Path(evidence.__file__).with_name(f"{source}.py").read_text()
    assert report.rejections == set(re.findall(r'Rejected\("(\w+)"', text))
    assert report.witnesses == {witness.name for witness in machine.witnesses}
    assert not report.untested


@pytest.mark.parametrize("machine", MACHINES, ids=repr)
def test_every_invariant_holds_past_the_bounds_and_on_wide_values(machine):
    assert check.fuzz(machine, runs=100).ok
    assert by_hypothesis(machine, max_examples=40) is None


@pytest.mark.parametrize("fault", FAULTS)
def test_a_search_catches_a_planted_fault(fault):
    machine, catcher = FAULTS[fault]
    assert check.explore(with_only(machine, catcher)).failure.name == catcher


@pytest.mark.parametrize("incident", list(evidence_incidents.INCIDENTS)[1:])
def test_a_walk_catches_each_incident_that_breaks_an_invariant(incident):
    assert check.fuzz(FAULTS[incident][0], runs=500).failure


@pytest.mark.parametrize("machine", MACHINES, ids=repr)
def test_every_invariant_catches_some_planted_fault(machine):
    catchers = {catcher for planted, catcher in FAULTS.values() if planted.name == machine.name}
    # The search shows that each rule of refusal applies, and then a wrong outcome must break it.
    rules = {rule.name for rule in machine.invariants if not isinstance(rule, Expectation)}
    assert catchers | {"importance_follows_the_formula"} >= rules


def test_a_formula_in_which_being_seen_dilutes_corrections_is_caught(monkeypatch):
    monkeypatch.setattr(evidence.Tally, "tested", evidence.Tally.total)
    assert check.explore(evidence.TALLY).failure.name == "importance_follows_the_formula"
