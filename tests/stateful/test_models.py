"""Every state that each machine's model reaches within its bounds."""

from functools import cache

import pytest

import approval
from statekeel import grade
from statekeel.check.searching import Search
from statekeel.core import Accepted, step
from tests.stateful.planting import with_reducer


def always_reaches(machine, goal, states):
    """Bounds are overlooked here, so that they can't hide a path that never ends."""

    @cache
    def longest_path(state):
        if goal.reached(state):
            return 0
        moves = (c for c in machine.model.commands(state) if goal.is_progress(state, c))
        outcomes = (step(machine, state, command) for command in moves)
        return 1 + max(
            longest_path(o.state) for o in outcomes if isinstance(o, Accepted) and o.events
        )

    try:
        return max(map(longest_path, states)) > 0
    except (RecursionError, ValueError):  # A path without end, or a dead end.
        return False


@pytest.mark.parametrize("machine", [grade.MACHINE, approval.MACHINE], ids=repr)
def test_the_model_reaches_every_row_and_witness_and_the_goal_holds(machine):
    search = Search(machine)
    report = search.run(10**6, 600)
    states, rows, witnessed = {t.state for t in search.trials}, report.rows, report.witnesses
    assert (report.failure, report.complete) == (None, True)
    assert rows == {(phase, row.command.__name__) for row in machine.table for phase in row.phases}
    assert witnessed == {witness.name for witness in machine.witnesses}
    assert [always_reaches(machine, goal, states) for goal in machine.goals] == [True]


def test_the_goal_fails_if_failures_are_not_counted():
    forgetful = with_reducer(grade.MACHINE, grade.StageFailed, grade.reducers.stage_abandoned)
    begun = step(
        forgetful, forgetful.initial, next(iter(forgetful.model.commands(forgetful.initial)))
    )
    assert not always_reaches(forgetful, forgetful.goals[0], [begun.state])
