"""From viewpoints to a grade. All arithmetic is on integers, and halves round up."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Final, Literal

from attrs import frozen

from statekeel.core import Rejected

Severity = Literal["blocker", "major", "minor", "note"]
Verdict = Literal["pass", "needs-work", "fail"]

TOP_LEVEL: Final = 4


@frozen
class Finding:
    """One thing that a grader objects to, and its line if it has one."""

    severity: Severity
    message: str
    line: int | None = None


@frozen
class Viewpoint:
    """What a grader made of one aspect of a document: a level from 0 to 4, and why."""

    id: str
    level: int
    findings: tuple[Finding, ...] = ()


@frozen
class Category:
    """A part of a rubric: viewpoints that are scored together, and their weight in the total."""

    name: str
    weight: int
    viewpoints: tuple[str, ...]


@frozen
class Rubric:
    """With no categories, whichever viewpoints are given form a single one."""

    categories: tuple[Category, ...] = ()
    pass_score: int = 70

    def problem(self) -> str | None:
        """Why it can't score a grade, or None if it can."""
        if not 0 <= self.pass_score <= 100:
            return f"pass_score is {self.pass_score}, and must be from 0 to 100"
        for category in self.categories:
            if category.weight < 1 or not category.viewpoints:
                return f"category {category.name!r} needs a positive weight and a viewpoint"
        ids = (each for category in self.categories for each in category.viewpoints)
        if (twice := repeated(ids)) is not None:
            return f"the rubric has viewpoint {twice!r} twice"
        return None


@frozen
class Grade:
    """One stage's viewpoints, with the score and the verdict that the rubric gives them."""

    verdict: Verdict
    score: int
    category_scores: tuple[int, ...]
    viewpoints: tuple[Viewpoint, ...]

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Those of every viewpoint, in order."""
        return tuple(finding for viewpoint in self.viewpoints for finding in viewpoint.findings)


def assess(viewpoints: Sequence[Viewpoint], rubric: Rubric) -> Grade | Rejected:
    """The grade that `viewpoints` earn, or why they aren't a valid grade.

    An `invalid_grade` message is stored as a failure's reason, so ports must word it alike.
    """
    if problem := rubric.problem():
        return Rejected("invalid_rubric", problem)
    levels = {viewpoint.id: viewpoint.level for viewpoint in viewpoints}
    categories = rubric.categories or (Category("", 1, tuple(levels)),)
    if problem := _coverage_problem(viewpoints, categories):
        return Rejected("invalid_grade", problem)
    for viewpoint in viewpoints:
        if problem := _viewpoint_problem(viewpoint):
            return Rejected("invalid_grade", f"viewpoint '{viewpoint.id}': {problem}")

    scores = tuple(
        _divide(25 * sum(levels[each] for each in category.viewpoints), len(category.viewpoints))
        for category in categories
    )
    weighted = sum(c.weight * points for c, points in zip(categories, scores, strict=True))
    score = _divide(weighted, sum(category.weight for category in categories))

    severities = {finding.severity for viewpoint in viewpoints for finding in viewpoint.findings}
    verdict: Verdict = "pass"
    if "blocker" in severities:
        verdict = "fail"
    elif "major" in severities or score < rubric.pass_score:
        verdict = "needs-work"
    return Grade(verdict, score, scores, tuple(viewpoints))


def repeated(names: Iterable[str]) -> str | None:
    """The first name that comes more than once."""
    listed = list(names)
    if len(set(listed)) == len(listed):  # It is the usual case, and counting is slow.
        return None
    return next(name for name, count in Counter(listed).items() if count > 1)


def _divide(dividend: int, divisor: int) -> int:
    return (2 * dividend + divisor) // (2 * divisor)


def _level_cap(findings: Sequence[Finding]) -> int:
    severities = [finding.severity for finding in findings]
    if "blocker" in severities:
        return 0
    if "major" in severities:
        return 2 if severities.count("major") == 1 else 1
    return 3 if "minor" in severities else TOP_LEVEL


def _coverage_problem(given: Sequence[Viewpoint], categories: Sequence[Category]) -> str | None:
    ids = [viewpoint.id for viewpoint in given]
    wanted = [each for category in categories for each in category.viewpoints]
    if not ids:
        return "there is no viewpoint"
    if (twice := repeated(ids)) is not None:
        return f"viewpoint '{twice}' is given twice"
    if extra := set(ids) - set(wanted):
        return f"viewpoint '{min(extra)}' is not in the rubric"
    if absent := set(wanted) - set(ids):
        return f"viewpoint '{min(absent)}' is missing"
    return None


def _viewpoint_problem(viewpoint: Viewpoint) -> str | None:
    if not viewpoint.id.strip():
        return "it needs a name"
    if not 0 <= viewpoint.level <= TOP_LEVEL:
        return f"level {viewpoint.level} is not from 0 to {TOP_LEVEL}"
    for finding in viewpoint.findings:
        if not finding.message.strip() or (finding.line is not None and finding.line < 1):
            return "a finding needs a message, and its line counts from 1"
    if viewpoint.level > (cap := _level_cap(viewpoint.findings)):
        return f"finding severity caps level at {cap}"
    if viewpoint.level < TOP_LEVEL and not viewpoint.findings:
        return f"a level below {TOP_LEVEL} needs a finding"
    return None
