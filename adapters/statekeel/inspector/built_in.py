"""The views of the built-in machines."""

from collections.abc import Iterator
from typing import Final

from statekeel import continuity, evidence, grade, rectification
from statekeel.evidence.tally import NEUTRAL, ONE, Tally
from statekeel.inspector.panels import Chart, Meter, Panel, Table, Views
from statekeel.rectification.queries import span_text


def document(state: grade.State) -> Iterator[Panel]:
    if state.round is None:
        return
    names = [stage.name for stage in state.round.pipeline.stages]
    grades = list(zip(names, state.grades, strict=False))
    stages: list[tuple[object, ...]] = [
        (name, each.verdict, each.score, len(each.findings)) if each else (name, "imported")
        for name, each in grades
    ]
    for number, name in enumerate(names[len(grades) :], len(grades) + 1):
        stages.append((name, "failed" if number == state.stage_failed else "not run"))
    yield Table("Stages", stages, ("Stage", "Verdict", "Score", "Findings"))
    for name, each in grades:
        if each and each.findings:
            rows = [
                (finding.severity, viewpoint.id, finding.line, finding.message)
                for viewpoint in each.viewpoints
                for finding in viewpoint.findings
            ]
            yield Table(f"Findings of {name}", rows, ("Severity", "Viewpoint", "Line", "Finding"))


def case(state: rectification.State) -> Iterator[Panel]:
    if (inference := state.inference_state) is None:
        return
    window, span, total = inference.window, inference.credible_range, sum(inference.posterior)
    yield Chart(
        f"Posterior, with the credible range {span_text(window, span.first, span.last)}",
        [
            (window.time_of(minute).clock, weight / (total or 1))
            for minute, weight in enumerate(inference.posterior)
        ],
        marked=range(span.first, span.last + 1),
    )
    if answers := [(each.choice_frame or each.semantic_key, each.choice) for each in state.answers]:
        yield Table("Answers", answers, ("Question", "Answer"))


def memory(tally: Tally) -> Iterator[Panel]:
    sessions, uses, corrections = (f"{term / ONE:+.4f}" for term in tally.terms)
    yield Meter("Importance", tally.importance / ONE, 1)
    terms = [
        ("Neutral", None, f"{NEUTRAL / ONE:.4f}"),
        ("Sessions", len(tally.sessions), sessions),
        ("Uses", tally.uses, uses),
        ("Corrections", f"{tally.correction} of {tally.tested} tested", corrections),
    ]
    yield Table("Terms", terms, ("Term", "Count", "Adds"))


def task(state: continuity.State) -> Iterator[Panel]:
    if state.runs:
        grant, spent = state.runs[-1].grant, state.runs[-1].spent
        yield Meter(f"Steps ({grant.reserve_steps:,} in reserve)", spent.steps, grant.steps)
        yield Meter(f"Tokens ({grant.reserve_tokens:,} in reserve)", spent.tokens, grant.tokens)
    if notes := [(note.key, note.content, len(note.sources)) for note in state.notes]:
        yield Table("Notes", notes, ("Key", "Note", "Sources"))


MACHINES: Final = (
    grade.MACHINE,
    rectification.MACHINE,
    evidence.MACHINE,
    evidence.TALLY,
    continuity.MACHINE,
)
VIEWS: Final[Views] = {
    grade.State: document,
    rectification.State: case,
    Tally: memory,
    continuity.State: task,
}
