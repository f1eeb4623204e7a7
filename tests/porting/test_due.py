"""What is due, in specs, replies and diagrams."""

import json
import sys
from pathlib import Path

import pytest
from attrs import frozen

from statekeel import check
from statekeel.check.porting.protocol import Reference
from statekeel.check.traces import save
from statekeel.core import Job, Rejected, Retry, Send, Timer
from tests.check.steps import Ask, Go, never, with_due

PORT = [sys.executable, "-ES", str(Path(__file__).with_name("due_port.py"))]
OTHER = with_due("other")


def gave_up(why):
    return Go("d" if why.in_doubt else "a")


def replied(outcome):
    return Go("a", 1) if isinstance(outcome, Rejected) else Go("d")


def machine(**options):
    return with_due(
        b=lambda state: [Job("ask", Ask(), gave_up=gave_up, retry=Retry(2))],
        c=lambda state: [
            Timer("lapse", state.at_ms + 5, Go("a")),
            Send("tell", OTHER, "s", Go("d"), replied=replied),
        ],
        model={"answers": lambda request: [Go("c")]},
        **options,
    )


MACHINE = machine()


def steps_in(spec):
    return [json.loads(line) for line in spec.files["vectors.jsonl"].splitlines()]


def reply_in_b(machine):
    request = b'{"state": null, "command": {"type": "Go", "phase": "b"}}'
    return json.loads(Reference(machine).answer(request))


def test_a_spec_reaches_what_only_a_worker_does_and_says_what_is_due():
    spec = check.spec(MACHINE)
    assert spec.missed == ["row d Go"]
    assert json.loads(spec.files["machine.json"])["due"] == {
        "b": ["job Ask"],
        "c": ["send Go to other", "timer Go"],
    }
    replies = [step["reply"] for step in steps_in(spec)]
    assert {(r["state"]["phase"], *r["due"]) for r in replies} == {
        ("a",),
        ("b", "ask"),
        ("c", "lapse", "tell"),
        ("d",),
    }
    assert b"readonly due: DueByKey" in spec.files["types.ts"]


def test_a_true_port_conforms_whatever_the_order_of_its_keys_and_sets():
    result = check.conform(MACHINE, [*PORT, "none"], steps=1_000, seconds=120, timeout=60)
    assert (result.mismatch, result.machine_fault, result.fuzzed_steps) == (None, None, 1_000)


@pytest.mark.parametrize(
    ("mistake", "field"),
    [
        ("request", "due.ask.request.about[1]"),
        ("doubt", "due.ask.gave_up.in_doubt.phase"),
        ("time", "due.lapse.at_ms"),
        ("forgets", "due.lapse"),
    ],
)
def test_a_mistake_in_what_is_due_is_named(mistake, field):
    mismatch = check.conform(MACHINE, [*PORT, mistake], steps=0, seconds=120, timeout=60).mismatch
    assert mismatch.differences[0].field == field


def test_a_trace_of_a_worker_s_moves_becomes_a_vector(tmp_path):
    failure = check.explore(machine(invariants=never("d"))).failure
    path = save(MACHINE, failure.commands, None, str(tmp_path / "doubt.jsonl"))
    steps = steps_in(check.spec(MACHINE, traces=[path]))
    assert [each["command"]["phase"] for each in steps if each["vector"] == "doubt"] == ["b", "d"]


def test_a_request_with_no_json_gets_an_error_that_names_it():
    @frozen
    class Odd:
        thing: object

    reply = reply_in_b(with_due(b=lambda state: [Job("ask", Odd(1), gave_up=gave_up)]))
    assert reply["error"] == "step_failed"
    assert "Odd.thing" in reply["message"]


def test_a_model_that_stands_in_for_the_worker_keeps_its_replies_plain():
    plain = with_due(b=lambda state: [Timer("t", 1, Go("a"))], model={"worker": False})
    assert reply_in_b(plain).keys() == {"events", "state"}


def test_diagrams_show_jobs_timers_and_sends_even_of_a_faulty_machine():
    faulty = machine(invariants=never("d"))
    assert "p1: job Ask\n    p2: send Go to other\n    p2: timer Go\n" in check.diagram(faulty)
    assert r'p2 [label="c\nsend Go to other\ntimer Go"]' in check.diagram(faulty, "dot")
    assert "| c | send Go to other, timer Go |" in check.diagram(faulty, "markdown")
