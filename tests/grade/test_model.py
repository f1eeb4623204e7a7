"""The search of the grade machine, which has no bounds."""

import json
from pathlib import Path

import pytest
from attrs import evolve

from statekeel import check, grade
from statekeel.core import Lease
from statekeel.core.properties import StateInvariant, StepInvariant
from statekeel.grade import reducers
from statekeel.grade.promises import PROMISES
from statekeel.store.codec import Codec, to_json
from tests.stateful.planting import with_reducer

SPEC = Path(__file__).parents[2] / "docs/spec/grade"


@pytest.mark.slow
def test_every_row_rule_and_goal_is_proved_for_any_number_of_attempts_and_rounds():
    report = check.explore(grade.MACHINE)
    assert (report.ok, report.bounds, report.unproved) == (True, {}, {})
    assert (report.missed_rows, report.untested) == ([], [])


def test_the_nearest_states_keep_every_promise():
    report = check.explore(grade.MACHINE, max_states=150)
    assert (report.failure, report.never_accepted) == (None, [])


def test_without_the_counting_of_failures_a_stage_is_retried_for_ever():
    def uncounted(state, event):
        fewer = evolve(state, consecutive_failures=state.consecutive_failures - 1)
        return reducers.stage_failed(fewer, event)

    forgetful = with_reducer(grade.MACHINE, grade.StageFailed, uncounted)
    failure = check.explore(evolve(forgetful, invariants=[])).failure
    assert failure.name == "every_round_ends"
    assert "round for ever" in failure.statement
    assert {type(each) for each in failure.commands[-2:]} == {grade.Claim, grade.Report}


def test_production_pays_for_no_promise():
    assert all(rule.costly for rule in PROMISES if isinstance(rule, StateInvariant | StepInvariant))


def test_each_vector_of_a_query_is_a_call_and_its_answer():
    lines = (SPEC / "queries.jsonl").read_text().splitlines()
    assert {json.loads(line)["query"] for line in lines} == {"select", "due"}
    state = Codec(grade.MACHINE).state
    for line in map(json.loads, lines):
        if line["query"] == "due":
            given = line["arguments"] | {
                "state": state.decode(json.dumps(line["arguments"]["state"]))
            }
            assert (
                to_json(grade.due(**given), grade.Claim | grade.Expire | Lease | None)
                == line["answer"]
            )
    assert [call() for call in grade.MACHINE.model.queries(grade.State())][-1] is None
