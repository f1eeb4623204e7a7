"""Spans and metrics, through OpenTelemetry's API.

They name machines, classes and outcomes. They never have a stream's name, a command's values or an
error's message, which are users' data.
"""

import time
from collections.abc import Sequence
from typing import Final

from opentelemetry import context, metrics
from opentelemetry import trace as tracing
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from statekeel.host.metadata import headers_of, trace_in
from statekeel.host.results import Measurement

_W3C: Final = TraceContextTextMapPropagator()
# The usual buckets are meant for milliseconds.
_SECONDS: Final = [step * 10.0**power for power in range(-4, 3) for step in (1, 2.5, 5)]


class Instruments:
    def __init__(self) -> None:
        self.tracer, meter = tracing.get_tracer("statekeel"), metrics.get_meter("statekeel")
        self.commands, self.attempts = (
            meter.create_histogram(name, "s", about, explicit_bucket_boundaries_advisory=_SECONDS)
            for name, about in (
                ("statekeel.command.duration", "The time to decide a command and to commit it"),
                ("statekeel.attempt.duration", "The time that a job's handler ran for"),
            )
        )
        self.conflicts = meter.create_counter(
            "statekeel.command.conflicts", "{conflict}", "How often a command was decided again"
        )

    def batch(self) -> "CommandSpans":
        return CommandSpans(self)

    def attempt(self, trace: str, machine: str, request: str, number: int) -> "AttemptSpan":
        return AttemptSpan(self, trace, machine, request, number)


class CommandSpans:
    """The spans of one batch's commands. One that is decided again keeps its span."""

    def __init__(self, instruments: Instruments) -> None:
        self._instruments, self._began_ns = instruments, time.time_ns()
        self._spans: dict[tuple[int, str, str], Span] = {}

    def begin(self, place: int, machine: str, command: str, trace: str) -> str:
        """Begin the span of the command at that place in the batch, and return its own trace.

        `trace` is the caller's, if it gave one. Otherwise the current span is the parent.
        """
        if machine.startswith("statekeel."):  # The workers' own bookkeeping.
            return ""
        if (key := (place, machine, command)) not in self._spans:
            self._spans[key] = self._instruments.tracer.start_span(
                f"{machine} {command}",
                _W3C.extract(headers_of(trace)) if trace else None,
                attributes={"statekeel.machine": machine, "statekeel.command": command},
                start_time=self._began_ns,
            )
        return _trace_of(self._spans[key])

    def end(self, measurements: Sequence[Measurement], error: BaseException | None) -> None:
        """End them all. `measurements` are of the batch's last call, in order."""
        for place, each in enumerate(measurements):
            if span := self._spans.pop((place, each.machine, each.command), None):
                about = {"statekeel.machine": each.machine, "statekeel.command": each.command}
                span.set_attribute("statekeel.conflicts", each.conflicts)
                ending = _end(span, each.outcome, error)
                self._instruments.commands.record(each.seconds, about | ending)
                if each.conflicts:
                    self._instruments.conflicts.add(each.conflicts, about)
        while self._spans:  # After a conflict, the batch chose other commands.
            _end(self._spans.popitem()[1], "error" if error else "abandoned", error)


class AttemptSpan:
    """The span of attempt `number` at a job that remembers `trace`, which may be empty."""

    def __init__(
        self, instruments: Instruments, trace: str, machine: str, request: str, number: int
    ) -> None:
        self._instruments, self._began = instruments, time.perf_counter()
        self._about = {"statekeel.machine": machine, "statekeel.request": request}
        # A job with no trace begins one, and doesn't join whatever its worker was started in.
        self._span = instruments.tracer.start_span(
            f"{machine} {request}",
            _W3C.extract(headers_of(trace)),
            SpanKind.CONSUMER,
            {**self._about, "statekeel.attempt": number},
        )
        self.trace = _trace_of(self._span) or trace
        """For the commit of the attempt's result to carry."""

    def activate(self) -> None:
        """Make it the parent of the handler's spans. Each handler has a context of its own."""
        context.attach(tracing.set_span_in_context(self._span))

    def end(self, error: BaseException | None) -> None:
        seconds = time.perf_counter() - self._began
        failure = "error" if isinstance(error, Exception) else "cancelled"
        ending = _end(self._span, "done" if error is None else failure, error)
        self._instruments.attempts.record(seconds, self._about | ending)


def _trace_of(span: Span) -> str:
    headers: dict[str, str] = {}
    _W3C.inject(headers, tracing.set_span_in_context(span))
    return trace_in(headers)


def _end(span: Span, outcome: str, error: BaseException | None) -> dict[str, str]:
    """Returns the attributes that say how it ended."""
    ending = {"statekeel.outcome": outcome}
    if outcome == "error":
        span.set_status(StatusCode.ERROR)
        ending["error.type"] = type(error).__qualname__ if error else "_OTHER"
    span.set_attributes(ending)
    span.end()
    return ending
