"""How a run looks."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from statekeel.cli.output import say, say_json, warn
from statekeel.cli.progress import progress_bar
from statekeel.drivers.grade import Notice, Summary
from statekeel.drivers.text import printable
from statekeel.grade import Pipeline
from statekeel.grade.breaker import STREAK


class Narrator:
    """One line for each thing that happens, and one to sum up."""

    def __init__(self, pipeline: Pipeline, as_json: bool) -> None:
        self._names = {number: stage.name for number, stage in enumerate(pipeline.stages, 1)}
        self._pipeline, self._as_json, self._warned = pipeline, as_json, False

    def tell(self, notice: Notice) -> None:
        earlier = notice.state.round if notice.status == "selected" else None
        if earlier and earlier.pipeline != self._pipeline and not self._warned:
            self._warned = True
            warn(
                "the pipeline has changed, so rounds start again; two pipelines each need a `name`"
            )
        if notice.status in ("selected", "started", "finished"):
            return
        state, grade = notice.state, notice.grade
        if self._as_json:
            fields = {
                "document": notice.document,
                "stage": notice.stage,
                "status": notice.status,
                "phase": state.phase,
                "verdict": grade and grade.verdict,
                "score": grade and grade.score,
                "final": state.final,
                "consecutive_failures": state.consecutive_failures,
                "duration_ms": notice.duration_ms,
                "reason": notice.reason or None,
            }
            say_json(fields, flush=True)
        elif notice.status == "missing":
            say(f"{notice.document}: missing", flush=True)
        else:
            stage = f"stage {notice.stage}/{state.stage_total} {self._names.get(notice.stage, '')}"
            say(f"{notice.document}: {stage}: {_describe(notice)}", flush=True)

    def conclude(self, summary: Summary, found: int) -> None:
        names = ("selected", "complete", "failed", "exhausted", "missing")
        counts = {name: len(getattr(summary, name)) for name in names}
        if self._as_json:
            stops = {"rate_limited": summary.rate_limited, "outage": summary.outage}
            say_json({"run_id": summary.run_id, **counts, **stops})
            return
        told = [f"{count} {name}" for name, count in counts.items() if count]
        if not summary.selected:
            told.insert(0, "nothing to do" if found else "nothing to do: no file matches `include`")
        if summary.rate_limited:
            told.append("stopped by a rate limit")
        if outage := summary.outage:
            stage = f"stage {outage.stage} ({self._names[outage.stage]})"
            told.append(f"stopped after {STREAK} failures in a row at {stage}: {outage.reason}")
        say(", ".join(told))


def _describe(notice: Notice) -> str:
    state, grade = notice.state, notice.grade
    failures = f"{state.consecutive_failures} of {state.max_failures} failures"
    match notice.status:
        case "passed" if grade:
            return f"{grade.verdict} {grade.score} ({'final' if state.final else 'provisional'})"
        case "failed" if state.phase != "exhausted":
            return f"failed ({failures}): {notice.reason}"
        case "failed" | "retry_exhausted":
            return f"exhausted ({failures}; see `grade reset`): {notice.reason}"
        case "lease_lost":
            return f"taking over a lost lease ({failures})"
        case "skipped_condition":
            return "skipped, its gate is closed"
        case "resumed_completed":
            return "done in an earlier run"
        case _:
            return ": ".join(filter(None, (notice.status.replace("_", " "), notice.reason)))


@contextmanager
def run_progress() -> Iterator[Callable[[Notice], None]]:
    with progress_bar() as bar:
        task, total = bar.add_task("", total=None), 0

        def update(notice: Notice) -> None:
            nonlocal total
            if notice.status == "selected":
                bar.update(task, total=(total := total + 1))
            elif notice.status == "started":
                bar.update(task, description=printable(f"{notice.document}: stage {notice.stage}"))
            elif notice.status == "finished":
                bar.advance(task)

        yield update
