"""Each guard and limit of the grade kernel, from both sides."""

import pytest
from attrs import evolve

from statekeel import grade as g
from statekeel.core import Lease, Rejected, step
from statekeel.grade.queries import Pick
from statekeel.grade.state import Round
from tests.samples import GOOD, TWO, A, B

READY = g.State("ready", Round(1, A, TWO), stage_total=2)
IMPORT = g.Import(A, TWO, True, 1, None, 2, 0, 0)


def code(command, state=g.MACHINE.initial):
    outcome = step(g.MACHINE, state, command)
    return outcome.code if isinstance(outcome, Rejected) else None


def second(name="review", gate=None, rubric=g.Rubric()):
    return g.Pipeline((g.StageSpec("draft"), g.StageSpec(name, gate)), rubric)


@pytest.mark.parametrize(
    ("make", "allowed", "refused"),
    [
        (lambda n: g.Pipeline(TWO.stages[:n]), (1,), (0,)),
        (second, ("review",), ("draft", " ")),
        (lambda n: second(gate=g.Gate(min_score=n)), (0, 100), (-1, 101)),
        (lambda n: second(gate=g.Gate(max_findings=n)), (None, 0), (-1,)),
        (lambda n: second(rubric=g.Rubric((), n)), (0, 100), (-1, 101)),
        (lambda ids: second(rubric=g.Rubric((g.Category("c", 1, ids),))), (("a",),), ((),)),
    ],
)
def test_a_limit_of_a_pipeline_is_exact(make, allowed, refused):
    assert {code(g.Begin(A, make(each))) for each in allowed} == {None}
    assert {code(g.Begin(A, make(each))) for each in refused} == {"invalid_pipeline"}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"stage_completed": -1}, "invalid_progress"),
        ({"stage_completed": 3}, "invalid_progress"),
        ({"consecutive_failures": -1}, "invalid_progress"),
        ({"pipeline": second("draft")}, "invalid_pipeline"),
    ],
)
def test_an_import_is_checked(change, expected):
    assert code(evolve(IMPORT, **change)) == expected


@pytest.mark.parametrize("progress", [{"attempts": 1}, {"stage_completed": 1}])
def test_an_attempt_or_an_earlier_import_bars_an_import(progress):
    assert code(IMPORT, evolve(READY, **progress)) == "already_started"


def test_the_latest_32_regrades_are_remembered():
    ids = tuple(map(str, range(33)))
    state = step(g.MACHINE, evolve(READY, regrades=ids[:32]), g.Begin(A, TWO, ids[32])).state
    assert state.regrades == ids[1:]


def test_each_refusal_outside_the_table_has_its_code():
    assert g.parse_markers("prose").code == "invalid_markers"
    assert g.assess(GOOD, g.Rubric((), 101)).code == "invalid_rubric"
    for viewpoints in ((), (g.Viewpoint("clarity", 5),)):
        assert g.assess(viewpoints, g.Rubric()).code == "invalid_grade"
    both = [g.Viewpoint("b", 4), g.Viewpoint("a", 4)]
    assert g.check_fidelity(both, []) == Rejected(
        "unfaithful_transcription", "viewpoint 'a' was dropped"
    )


def test_a_finding_may_be_on_the_first_line():
    noted = g.Viewpoint("clarity", 4, (g.Finding("note", "Fine.", 1),))
    assert g.assess([noted], g.Rubric()).verdict == "pass"


def test_a_lone_surrogate_is_hashed_as_itself():
    assert g.content_hash("\ud800") != g.content_hash("\ud801")


def plan(*documents, **flags):
    return g.select(documents, TWO, g.Selection(**flags), max_failures=3, run_id="run")


def test_a_plan_gives_each_reason_in_order_of_waiting_and_then_of_name():
    found = plan(
        ("a", evolve(READY, attempted_ms=1), A),
        ("b", evolve(READY, attempted_ms=0), B),
        ("c", g.State(), A),
        ("z", READY, None),
        ("y", READY, None),
    )
    assert found.picks == (
        Pick("c", 1, "ungraded"),
        Pick("b", 1, "changed"),
        Pick("a", 1, "incomplete"),
    )
    assert found.missing == ("y", "z")


def test_a_round_that_has_ended_is_not_picked_as_ungraded_or_incomplete():
    assert not plan(("imported", evolve(READY, phase="complete"), A)).picks
    spent = evolve(READY, phase="exhausted", consecutive_failures=3)
    assert not plan(("edited", spent, B), incomplete=True).picks


def test_a_selection_is_by_keyword_and_its_limit_may_be_zero():
    assert not plan(("a", READY, A), limit=0).picks
    with pytest.raises(ValueError, match="negative"):
        g.Selection(limit=-1)
    with pytest.raises(TypeError):
        g.Selection(True)


def test_only_a_waiting_round_is_claimed_and_a_claim_as_old_as_its_run_is_a_leftover():
    def due(state):
        return g.due(state, run_id="run", began_ms=0, lease_ms=10, at_ms=1)

    claimed = {phase for phase in g.MACHINE.phases if due(evolve(READY, phase=phase))}
    assert claimed == {"ready", "failed"}
    running = evolve(READY, phase="running", lease=Lease("run", 1, 10), attempted_ms=0)
    assert due(running) == g.Expire(1, "run", 1)
