import pytest

from statekeel import grade as g
from statekeel.core import step

A = g.Source("a")
PIPELINE = g.Pipeline((g.StageSpec("draft"), g.StageSpec("expert")))
BLOCKED = g.Viewpoint("safety", 0, (g.Finding("blocker", "Harmful.", 9),))
FLAWED = g.Viewpoint("clarity", 3, (g.Finding("minor", "Vague.", 2),))
POOR = g.Viewpoint("clarity", 2, (g.Finding("major", "Unclear."),))
SAFE = g.Viewpoint("Safety", 4)


def after(*answers, run_id="run", at_ms=0):
    """None stands for a failure, and `...` for an attempt that is still under way."""
    state = step(g.MACHINE, g.State(), g.Begin(A, PIPELINE)).state
    for answer in answers:
        state = step(g.MACHINE, state, g.Claim(1, run_id, 0, 10, at_ms)).state
        if answer is None:
            state = step(g.MACHINE, state, g.Fail(state.attempts, A, "error", "Down.", 0)).state
        elif answer is not ...:
            state = step(g.MACHINE, state, g.Report(state.attempts, A, answer, 0)).state
    return state


IMPORTED = step(g.MACHINE, g.State(), g.Import(A, PIPELINE, True, 2, None, 2, 0, 0)).state


@pytest.mark.parametrize(
    ("state", "status", "reason", "verdict"),
    [
        (g.State(), "missing", "never graded", None),
        (IMPORTED, "missing", "imported without its grade", None),
        (after(None), "missing", "stage 1 (draft) failed: Down.", None),
        (after((SAFE,)), "provisional", "stage 2 (expert) is not done", "pass"),
        (after((SAFE,), None, None, None), "exhausted", "stage 2 (expert) failed: Down.", "pass"),
    ],
)
def test_a_grade_that_is_not_final_fails_every_bar(state, status, reason, verdict):
    standing = g.standing(state, A, PIPELINE)
    assert (standing.status, standing.reason, standing.verdict) == (status, reason, verdict)
    assert standing.fails("fail")


def test_a_stale_grade_says_nothing_of_the_document():
    state = after((SAFE,), (FLAWED,))
    assert g.standing(state, g.Source("b"), PIPELINE) == g.Standing("stale", "content changed")
    assert g.standing(state, g.Source("a", ("x",)), PIPELINE).reason == "pipeline changed"


@pytest.mark.parametrize(
    ("first", "second", "grade", "findings", "fails"),
    [
        ((BLOCKED, POOR), (SAFE, FLAWED), ("pass", 88), ["expert Vague."], []),
        ((SAFE,), (FLAWED,), ("pass", 75), ["expert Vague."], []),
        ((BLOCKED, POOR), (SAFE,), ("needs-work", 50), ["draft Unclear."], ["needs-work"]),
        (
            (BLOCKED,),
            (FLAWED,),
            ("fail", 0),
            ["expert Vague.", "draft Harmful."],
            ["needs-work", "fail"],
        ),
    ],
)
def test_a_later_stage_overrules_only_what_it_grades(first, second, grade, findings, fails):
    standing = g.standing(after(first, second), A, PIPELINE)
    assert (standing.status, standing.verdict, standing.score) == ("final", *grade)
    assert [f"{each.stage} {each.message}" for each in standing.findings] == findings
    assert [bar for bar in ("needs-work", "fail") if standing.fails(bar)] == fails
