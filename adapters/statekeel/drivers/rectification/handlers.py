"""An engine as a worker's handlers."""

from collections.abc import Awaitable, Sequence
from functools import partial
from typing import Protocol, runtime_checkable

from statekeel import rectification as r
from statekeel.core.due import Failed
from statekeel.drivers.runtime import then
from statekeel.host.redaction import storable
from statekeel.inputs import InputError
from statekeel.rectification.scores import probes_problem, scores_problem
from statekeel.store import Codec, InvalidValue
from statekeel.worker import Attempt, Handlers


@runtime_checkable
class Engine(Protocol):
    """Either method may be async. Both are called outside any transaction."""

    def score(self, request: r.Request) -> r.Scores | Awaitable[r.Scores]:
        """A prior and a signature for each minute of the window, and probes."""

    def refresh(self, request: r.Request) -> Sequence[r.Probe] | Awaitable[Sequence[r.Probe]]:
        """New probes, which tell `request.minutes` apart."""


def engine_handlers(engine: Engine) -> Handlers[object]:
    """The handlers with which a `Worker` serves `rectification.MACHINE` from `engine`.

    The worker's `lease_ms` is the engine's time-out. Raises `InputError` if it isn't an engine.
    """
    if not isinstance(engine, Engine):
        raise InputError("an engine needs the methods score and refresh")

    def handle(asked: r.ScoreRequest | r.RefreshRequest, attempt: Attempt) -> object:
        call = engine.score if isinstance(asked, r.ScoreRequest) else engine.refresh
        return then(call(asked.request), partial(_report, asked))

    return {r.ScoreRequest: handle, r.RefreshRequest: handle}


def _report(asked: r.ScoreRequest | r.RefreshRequest, answer: object) -> r.Command | Failed:
    """The machine would refuse a bad answer too, but then the worker couldn't tell of it."""
    is_scoring, size = isinstance(asked, r.ScoreRequest), asked.request.window.minutes
    report: r.Command
    try:
        if is_scoring and isinstance(answer, r.Scores):
            Codec(r.MACHINE).command.encode(report := r.ReportScores(0, answer, 0))
            problem = scores_problem(answer, size)
        elif not is_scoring and isinstance(answer, list | tuple):
            Codec(r.MACHINE).command.encode(report := r.ReportProbes(0, tuple(answer), 0))
            problem = probes_problem(answer, size)
        else:
            wanted = "Scores" if is_scoring else "a list of probes"
            raise InvalidValue(f"the engine returned {type(answer).__name__}, and not {wanted}")
    except InvalidValue as invalid:
        problem = str(invalid)
    return Failed("invalid_output", storable(problem)) if problem else report
