"""What a document's stored grades say of it as it is now, and whether that meets a bar."""

from typing import Final, Literal

from attrs import frozen

from statekeel.grade.pipeline import Pipeline, Source
from statekeel.grade.scoring import Grade, Severity, Verdict, assess
from statekeel.grade.state import State

Status = Literal["final", "provisional", "stale", "exhausted", "missing"]
Staleness = Literal["content changed", "pipeline changed"]

_BEST_FIRST: Final[tuple[Verdict, ...]] = ("pass", "needs-work", "fail")


@frozen
class StageFinding:
    """A finding, with the stage that made it and its viewpoint."""

    stage: str
    viewpoint: str
    severity: Severity
    line: int | None
    message: str


@frozen
class Standing:
    """A document's grade and findings. Unless `status` is `final`, `reason` says what is lacking.

    A stale grade is of another text or rubric, so it gives no verdict and no findings.
    """

    status: Status
    reason: str | None = None
    verdict: Verdict | None = None
    score: int | None = None
    findings: tuple[StageFinding, ...] = ()

    def fails(self, fail_on: Verdict) -> bool:
        """Whether the grade isn't final, or its verdict is `fail_on` or worse."""
        if self.status != "final" or self.verdict is None:
            return True
        return _BEST_FIRST.index(self.verdict) >= _BEST_FIRST.index(fail_on)


def staleness(state: State, source: Source, pipeline: Pipeline) -> Staleness | None:
    """Why the stored round isn't one of `source` under `pipeline`. None if it is, or is absent."""
    if state.round is None or state.is_round_of(source, pipeline):
        return None
    return "content changed" if state.round.source.content != source.content else "pipeline changed"


def standing(state: State, source: Source, pipeline: Pipeline) -> Standing:
    """The standing of a document that has `state`, and is now `source` under `pipeline`.

    A later stage overrules an earlier one only on the viewpoints that it grades too. So the
    findings are those of the last stage to grade each viewpoint, and the verdict is the worst that
    they give. With a rubric, every stage grades every viewpoint, and this is the latest grade.
    """
    if stale := staleness(state, source, pipeline):
        return Standing("stale", stale)
    status, reason = _progress(state, pipeline)
    in_force = _grades_in_force(state, pipeline)
    if not in_force:
        return Standing(status, reason)
    worst = max((each for _, each in in_force), key=lambda g: _BEST_FIRST.index(g.verdict))
    findings = (
        StageFinding(stage, viewpoint.id, finding.severity, finding.line, finding.message)
        for stage, each in reversed(in_force)
        for viewpoint in each.viewpoints
        for finding in viewpoint.findings
    )
    by_line = tuple(sorted(findings, key=lambda finding: finding.line or 0))
    return Standing(status, reason, worst.verdict, worst.score, by_line)


def _progress(state: State, pipeline: Pipeline) -> tuple[Status, str | None]:
    if state.round is None:
        return "missing", "never graded"
    if state.final:
        return ("final", None) if state.grade else ("missing", "imported without its grade")
    stage = f"stage {state.stage_completed + 1} ({pipeline.stages[state.stage_completed].name})"
    reason = f"{stage} failed: {state.failure.reason}" if state.failure else f"{stage} is not done"
    if state.phase == "exhausted":
        return "exhausted", reason
    return "provisional" if state.grade else "missing", reason


def _grades_in_force(state: State, pipeline: Pipeline) -> list[tuple[str, Grade]]:
    """Each stage's name and its grade on the viewpoints that no later one grades, last first."""
    in_force: list[tuple[str, Grade]] = []
    overruled: set[str] = set()
    for stage, grade in reversed(list(zip(pipeline.stages, state.grades, strict=False))):
        left = [v for v in (grade.viewpoints if grade else ()) if v.id.casefold() not in overruled]
        overruled.update(viewpoint.id.casefold() for viewpoint in left)
        if isinstance(rest := assess(left, pipeline.rubric), Grade):
            in_force.append((stage.name, rest))
    return in_force
