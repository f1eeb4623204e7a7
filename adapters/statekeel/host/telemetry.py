"""Whether the application uses OpenTelemetry. Until it does, nothing of that is imported."""

import logging
import sys
from functools import lru_cache
from types import TracebackType
from typing import TYPE_CHECKING, Final, Self

if TYPE_CHECKING:
    from statekeel.host.otel import Instruments

_logger: Final = logging.getLogger("statekeel")


def instruments() -> "Instruments | None":
    """Ours, if the application has set a global provider of tracers or of meters."""
    if "opentelemetry" not in sys.modules:
        return None
    # Many libraries import the API and leave it unused. Its public way to ask would cost every
    # command a tenth more. If these names change, it counts as in use, which is only slower.
    traces = sys.modules.get("opentelemetry.trace")
    metrics = sys.modules.get("opentelemetry.metrics._internal")
    tracers = traces and getattr(traces, "_TRACER_PROVIDER", True)
    meters = metrics and getattr(metrics, "_METER_PROVIDER", True)
    return _instruments(tracers, meters) if tracers or meters else None


@lru_cache(1)
def _instruments(*providers: object) -> "Instruments | None":
    try:
        from statekeel.host.otel import Instruments

        return Instruments()
    except (ImportError, TypeError):
        _logger.warning("this OpenTelemetry is too old to use: install statekeel[opentelemetry]")
        return None


class AttemptSpan:
    """A `with` block around a job's handler. This one records nothing."""

    outcome = ""
    """Set it to say more than `done`, `error` or `cancelled`."""

    def __init__(self, trace: str) -> None:
        self.trace = trace
        """The trace for the commit of the attempt's result to carry."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, at: TracebackType | None) -> None:
        pass


def attempt_span(trace: str, machine: str, request: type, number: int) -> AttemptSpan:
    """The span of attempt `number` at a job that remembers `trace`, which may be empty.

    Enter it in the handler's own thread or task, so that the handler's spans are its children.
    """
    found = instruments()
    return found.attempt(trace, machine, request.__name__, number) if found else AttemptSpan(trace)
