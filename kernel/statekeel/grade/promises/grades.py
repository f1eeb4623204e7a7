"""What the manual promises of a grade and a gate, stated without `scoring`'s own functions."""

from collections.abc import Sequence
from typing import Final, TypeAlias

from statekeel.core import Accepted, step_invariant
from statekeel.grade.commands import Report
from statekeel.grade.events import Event
from statekeel.grade.pipeline import Gate
from statekeel.grade.scoring import Finding, Grade, Rubric, Viewpoint
from statekeel.grade.state import State

After: TypeAlias = Accepted[State, Event]

# The highest level that goes with so many findings of a severity.
_CAPS: Final = (("blocker", 1, 0), ("major", 2, 1), ("major", 1, 2), ("minor", 1, 3))


@step_invariant(
    "A stage passes just if each of the rubric's viewpoints comes once, with a level that its "
    "findings allow and explain.",
    on=Report,
    costly=True,
)
def only_valid_grades_pass(before: State, command: Report, after: After) -> bool:
    if before.round is None or command.source != before.round.source:
        return True
    given = sorted(viewpoint.id for viewpoint in command.viewpoints)
    groups = _groups(before.round.pipeline.rubric, command.viewpoints)
    is_whole = given == sorted({each for _, ids in groups for each in ids}) != []
    is_valid = is_whole and all(map(_is_valid, command.viewpoints))
    return is_valid == (_new_grade(before, after) is not None)


def _is_valid(viewpoint: Viewpoint) -> bool:
    findings, level = viewpoint.findings, viewpoint.level
    severities: list[str] = [finding.severity for finding in findings]
    return (
        all(text.strip() for text in (viewpoint.id, *(finding.message for finding in findings)))
        and all(finding.line is None or finding.line > 0 for finding in findings)
        and level in (range(5) if findings else [4])
        and all(
            level <= cap for severity, least, cap in _CAPS if severities.count(severity) >= least
        )
    )


@step_invariant(
    "A category scores its mean level times 25, and a grade the weighted mean of those. Halves "
    "round up.",
    on=Report,
    costly=True,
)
def score_is_the_weighted_mean(before: State, command: Report, after: After) -> bool:
    if not (before.round and (grade := _new_grade(before, after))):
        return True
    levels = {viewpoint.id: viewpoint.level for viewpoint in command.viewpoints}
    groups = _groups(before.round.pipeline.rubric, command.viewpoints)
    scored = [*zip(groups, grade.category_scores, strict=False)]
    points = sum(weight * score for (weight, _), score in scored)
    return (
        (grade.viewpoints, len(grade.category_scores)) == (command.viewpoints, len(groups))
        and all(_rounds_to(25 * sum(levels[i] for i in ids), len(ids), s) for (_, ids), s in scored)
        and _rounds_to(points, sum(weight for weight, _ in groups), grade.score)
    )


def _rounds_to(total: int, count: int, mean: int) -> bool:
    """Whether total / count is from mean - 1/2 up to, but not with, mean + 1/2."""
    return -count <= 2 * (total - mean * count) < count


@step_invariant(
    "The verdict is fail with a blocker; else needs-work with a major finding or a score under "
    "pass_score; else pass.",
    on=Report,
    costly=True,
)
def verdict_follows_the_findings(before: State, command: Report, after: After) -> bool:
    if not (before.round and (grade := _new_grade(before, after))):
        return True
    severities = {finding.severity for finding in _findings(command.viewpoints)}
    is_enough = grade.score >= before.round.pipeline.rubric.pass_score
    return (grade.verdict == "fail", grade.verdict == "pass") == (
        "blocker" in severities,
        is_enough and severities <= {"minor", "note"},
    )


@step_invariant(
    "A grade completes its round just if no stage follows, or the next one's gate is closed.",
    on=Report,
    costly=True,
)
def gate_is_decided_with_the_grade(before: State, command: Report, after: After) -> bool:
    if not (before.round and (grade := _new_grade(before, after))):
        return not after.state.final
    findings = len(_findings(command.viewpoints))
    gates = [stage.when or Gate() for stage in before.round.pipeline.stages]
    is_open = any(
        (gate.verdict or grade.verdict) == grade.verdict
        and gate.min_score <= grade.score
        and (gate.max_findings is None or findings in range(gate.max_findings + 1))
        for gate in gates[len(after.state.grades) :][:1]
    )
    return after.state.final != is_open


def _new_grade(before: State, after: After) -> Grade | None:
    return next(iter(after.state.grades[len(before.grades) :]), None)


def _findings(viewpoints: Sequence[Viewpoint]) -> list[Finding]:
    return [finding for viewpoint in viewpoints for finding in viewpoint.findings]


def _groups(rubric: Rubric, viewpoints: Sequence[Viewpoint]) -> list[tuple[int, Sequence[str]]]:
    """Each category's weight and viewpoints."""
    categories: list[tuple[int, Sequence[str]]] = [
        (c.weight, c.viewpoints) for c in rubric.categories
    ]
    return categories or [(1, [viewpoint.id for viewpoint in viewpoints])]


OF_GRADES: Final = (
    only_valid_grades_pass,
    score_is_the_weighted_mean,
    verdict_follows_the_findings,
    gate_is_decided_with_the_grade,
)
