"""Metadata, and OpenTelemetry's spans and metrics, which go only to exporters in memory."""

import asyncio
import subprocess
import sys
from contextlib import suppress

import pytest
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from statekeel.core import Retry
from statekeel.host import aio, connect
from statekeel.host.telemetry import instruments
from statekeel.memory import MemoryStore
from statekeel.store import InvalidValue
from statekeel.worker import Worker
from tests.bank import BANK, Add
from tests.work.machines import ORDER, Ask, Place, Quote, order_with

PARENT = f"00-{'a' * 32}-{'b' * 16}-01"


class Recorded:
    def __init__(self, monkeypatch):
        self._exporter, self._reader = InMemorySpanExporter(), InMemoryMetricReader()
        tracers = TracerProvider(shutdown_on_exit=False)
        tracers.add_span_processor(SimpleSpanProcessor(self._exporter))
        meters = MeterProvider([self._reader], shutdown_on_exit=False)
        # The public setters work only once in a process.
        monkeypatch.setattr("opentelemetry.trace._TRACER_PROVIDER", tracers)
        monkeypatch.setattr("opentelemetry.metrics._internal._METER_PROVIDER", meters)
        self.span = tracers.get_tracer("test").start_as_current_span

    @property
    def spans(self):
        return self._exporter.get_finished_spans()

    def outcomes(self):
        return [(span.name, span.attributes["statekeel.outcome"]) for span in self.spans]

    def points(self, name):
        (scope,) = self._reader.get_metrics_data().resource_metrics[0].scope_metrics
        return next(metric.data.data_points for metric in scope.metrics if metric.name == name)

    def everything(self):
        return str([span.to_json() for span in self.spans]) + str(self._reader.get_metrics_data())


@pytest.fixture
def recorded(monkeypatch):
    return Recorded(monkeypatch)


def traceparent(span):
    context = span.get_span_context()
    return f"00-{context.trace_id:032x}-{context.span_id:016x}-{context.trace_flags:02x}"


def test_metadata_is_stored_with_the_first_commit_and_no_retry_compares_it(url, open_again):
    accounts = connect(open_again(url)).repository(BANK)
    about = {"who": "Zoë\n\0", "why": "", "traceparent": "not one"}
    assert not accounts.execute("a", Add(1), command_id="id", metadata=about).repeated
    assert accounts.execute("a", Add(1), command_id="id", metadata={"who": "other"}).repeated
    accounts.execute("a", Add(2))
    with connect(open_again(url)) as db:
        assert [commit.metadata for commit in db.repository(BANK).history("a")] == [about, {}]


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"who": None}, "only strings, not NoneType"),
        ({7: "x"}, "only strings, not int"),
        ([("who", "ada")], "mapping of strings, not list"),
        ("", "mapping of strings, not str"),
        ({"who": "\ud800"}, "valid Unicode"),
        ({"why": "x" * 9_000}, "limited to 8 KiB"),
    ],
)
def test_bad_metadata_is_refused_and_spends_no_id(metadata, cause):
    accounts = connect("memory:").repository(BANK)
    for amount in (1, -1):
        with pytest.raises(InvalidValue, match=cause):
            accounts.execute("a", Add(amount), command_id="id", metadata=metadata)
    assert not accounts.spent("a", "id")


@pytest.mark.parametrize(
    ("metadata", "kept"),
    [
        ({"traceparent": PARENT}, PARENT),
        ({"traceparent": PARENT, "tracestate": "a=1, b=2"}, f"{PARENT} a=1, b=2"),
        ({"traceparent": "00-aa-01-01"}, ""),
    ],
)
def test_a_job_remembers_the_callers_trace(metadata, kept):
    orders = connect("memory:").repository(ORDER)
    orders.execute("a", Place("tea"), metadata=metadata)
    assert [change.job.trace for change in orders.attempts("a")] == [kept]


def test_a_command_is_a_child_of_the_current_span_and_its_commit_names_it(recorded):
    async def place():
        async with aio.connect(store) as db:
            await db.repository(ORDER).execute("a", Place("tea"), metadata={"who": "ada"})

    store = MemoryStore()
    with recorded.span("request"):
        asyncio.run(place())
    command, request = recorded.spans
    assert (command.name, command.parent) == ("order Place", request.get_span_context())
    orders = connect(store).repository(ORDER)
    assert next(orders.history("a")).metadata == {"who": "ada", "traceparent": traceparent(command)}
    assert next(orders.attempts("a")).job.trace == traceparent(command)


def test_the_callers_own_trace_is_the_parent_and_is_stored_as_it_is(recorded):
    accounts = connect("memory:").repository(BANK)
    accounts.execute("a", Add(1), metadata={"traceparent": PARENT})
    assert f"{recorded.spans[0].parent.span_id:x}" in PARENT
    assert next(accounts.history("a")).metadata == {"traceparent": PARENT}


def test_every_outcome_is_measured_with_none_of_the_users_values(recorded):
    def fail(batch):
        batch.execute(BANK, "secret", Add(1, "secret"))
        raise KeyError("secret")

    db = connect("memory:")
    for amount, id_ in ((1, "secret"), (1, "secret"), (0, None), (-5, None)):
        command = Add(amount, "secret")
        db.repository(BANK).execute(
            "secret", command, command_id=id_, metadata={"secret": "secret"}
        )
    with suppress(KeyError):
        db.atomically(fail)
    outcomes = ["committed", "repeated", "no_op", "overdrawn", "error"]
    assert recorded.outcomes() == [("bank Add", outcome) for outcome in outcomes]
    assert [span.status.is_ok for span in recorded.spans] == [True] * 4 + [False]
    assert recorded.spans[-1].attributes["error.type"] == "KeyError"
    points = recorded.points("statekeel.command.duration")
    assert [(p.attributes["statekeel.outcome"], p.count) for p in points] == [
        (outcome, 1) for outcome in outcomes
    ]
    assert "secret" not in recorded.everything()


def test_a_command_that_is_decided_again_keeps_its_span(recorded):
    def work(batch):
        batch.execute(BANK, "a", Add(1))
        if batch.get(BANK, "a").balance == 1:
            batch.execute(ORDER, "a", Place("tea"))
            connect(store, telemetry=False).repository(BANK).execute("a", Add(5))

    store = MemoryStore()
    connect(store).atomically(work)
    assert recorded.outcomes() == [("bank Add", "committed"), ("order Place", "abandoned")]
    assert [point.value for point in recorded.points("statekeel.command.conflicts")] == [1]
    assert [commit.metadata for commit in connect(store).repository(BANK).history("a")] == [
        {},
        {"traceparent": traceparent(recorded.spans[0])},
    ]


@pytest.mark.parametrize("form", ["plain", "async", "lambda"])
def test_a_trace_goes_on_through_an_attempt_to_the_next_job(recorded, form):
    def plain(request, attempt):
        with recorded.span("model"):
            return Place("coffee") if request.item == "tea" else Quote(5)

    async def later(request, attempt):
        return plain(request, attempt)

    db = connect("memory:")
    (orders := db.repository(ORDER)).execute("a", Place("tea"))
    handler = {"plain": plain, "async": later, "lambda": lambda *given: later(*given)}[form]
    with recorded.span("worker"):
        Worker(db, [ORDER], {Ask: handler}).run_until_idle()
    by_id = {span.context.span_id: span for span in recorded.spans}

    def ancestry(span):
        return [span.name, *(ancestry(by_id[span.parent.span_id]) if span.parent else ())]

    first = ["order Ask", "order Place"]
    assert [ancestry(span) for span in recorded.spans if span.name in ("model", "order Quote")] == [
        ["model", *first],
        ["model", "order Ask", *first],
        ["order Quote", "order Ask", *first],
    ]
    assert "traceparent" in [*orders.history("a")][-1].metadata


def test_an_attempt_that_fails_is_measured_without_its_message(recorded):
    def fail(request, attempt):
        raise ValueError("secret") if attempt.number == 1 else asyncio.CancelledError()

    db, machine = connect("memory:"), order_with(retry=Retry(2, first_ms=1))
    db.repository(machine).execute("a", Place("tea"))
    Worker(db, [machine], {Ask: fail}).run_until_idle()
    points = recorded.points("statekeel.attempt.duration")
    assert [point.attributes["statekeel.outcome"] for point in points] == ["error", "cancelled"]
    assert "secret" not in recorded.everything()


def test_a_caller_s_trace_reaches_a_job_s_result_with_no_provider():
    assert instruments() is None
    db = connect("memory:")
    (orders := db.repository(ORDER)).execute("a", Place("tea"), metadata={"traceparent": PARENT})
    Worker(db, [ORDER], {Ask: lambda *_: Quote(5, until_ms=0)}).run_until_idle()
    traced = {"traceparent": PARENT}
    assert [commit.metadata for commit in orders.history("a")] == [traced, traced, {}]


def test_it_is_imported_only_by_an_application_that_sets_it_up_even_after_connecting():
    program = """if True:
        import sys
        from statekeel.host import connect
        from tests.bank import BANK, Add
        accounts = connect("memory:").repository(BANK)
        accounts.execute("a", Add(1))
        assert "opentelemetry" not in sys.modules
        from opentelemetry import sdk, trace
        import opentelemetry.sdk.trace
        trace.set_tracer_provider(sdk.trace.TracerProvider())
        accounts.execute("a", Add(1))
        assert [list(commit.metadata) for commit in accounts.history("a")] == [[], ["traceparent"]]
    """
    subprocess.run([sys.executable, "-c", program], check=True)
