"""`simulate`, as a user meets it."""

import asyncio
import json
import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import pytest
from attrs import evolve

from statekeel.check import Failure, replay, simulate
from statekeel.check.simulation import patches
from statekeel.check.simulation.faults import FAULTS
from statekeel.core import Stream, System, Timer, invariant
from statekeel.host import connect
from statekeel.inputs import InputError
from statekeel.worker import RateLimited, Worker
from tests.simulation.scenarios import DAY_MS, asks_only_once, one_quote, shop
from tests.work.machines import HANDLERS, ORDER, STOCK, Ask, Go, Note, Place, Quote, Reserve, due


def failure_of(scenario, **options):
    with pytest.raises(Failure) as caught:
        simulate(scenario, **options)
    return caught.value


def test_a_correct_service_meets_every_fault_and_comes_to_rest():
    report = simulate(shop, runs=40)
    assert report.faults.keys() == FAULTS
    assert min(report.jobs, report.timers, report.sends) > 10
    assert report.simulated_ms > 10 * DAY_MS
    assert "cancelled" in report.missed_phases["order"]


def test_only_the_allowed_faults_strike():
    assert simulate(shop, runs=5, faults=["pause"]).faults.keys() == {"pause"}
    assert not simulate(shop, runs=3, faults=[]).faults


def test_time_is_virtual_for_every_way_of_waiting_and_real_again_afterwards():
    async def handler(request, attempt):
        await asyncio.gather(asyncio.sleep(10), asyncio.to_thread(time.sleep, 20))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(asyncio.Event().wait(), 5)
        assert datetime.now(UTC).isoformat().startswith("2030-01-01T00:00:25")
        return Quote(5, world_ms[0] + DAY_MS)

    def scenario(world):
        world_ms[:] = [world.now_ms()]
        assert one_quote(world, handler).phase == "lapsed"
        assert 0 <= time.monotonic() - 86_400 < 1

    world_ms, real = [], (time.sleep, os.urandom, asyncio.run, socket.socket.connect)
    simulate(scenario, runs=1)
    assert (time.sleep, os.urandom, asyncio.run, socket.socket.connect) == real
    assert not datetime.now(UTC).isoformat().startswith("2030-01-0")


def test_a_handler_can_wait_to_be_cancelled():
    def scenario(world):
        heard = []
        world.start_workers(
            [ORDER], {Ask: lambda _, attempt: heard.append(attempt.cancelled.wait())}
        )
        world.execute(ORDER, "a", Place("tea"))
        world.sleep(seconds=5)
        assert not heard
        world.execute(ORDER, "a", Go("cancelled"))
        assert world.wait_until(lambda: heard == [True], seconds=1)
        assert not world.wait_until(lambda: False, days=9)

    simulate(scenario, runs=1)


def test_a_request_handler_drives_its_stream_to_rest_through_crashes():
    async def request(db):
        db.repository(ORDER).execute("a", Place("tea"), command_id="1")
        await Worker(db, [ORDER], HANDLERS).run_until_idle_async(["a"])
        return db.repository(ORDER).get("a").phase

    def scenario(world):
        async def look():
            assert (await world.async_db.repository(ORDER).get("a")).phase == phase

        phase = world.start_process(request).wait()
        assert phase in ("offered", "failed")
        world.start_client(look)

    assert simulate(scenario, runs=30).faults["crash"]


def test_a_failure_is_shrunk_to_one_fault_saved_and_replayed():
    failure = failure_of(asks_only_once)
    saved = json.loads(Path(failure.path).read_text())
    assert failure.path == ".statekeel/simulations/asks_only_once-assertion.json"
    assert "assert len(calls) <= 1" in failure.statement
    assert [line["kind"] for line in saved["story"]].count("fault") == 1
    again = failure_of(asks_only_once, replay=failure.path)
    see = f"see: statekeel inspect --trace {failure.path}"
    assert f"{again}\nsaved: {failure.path}\n{see}" == str(failure)
    with pytest.raises(InputError, match="a run of asks_only_once, not shop"):
        simulate(shop, replay=failure.path)


@pytest.mark.slow
def test_a_seed_gives_the_same_runs_in_any_process():
    program = """
from statekeel.check import simulate
from tests.simulation.scenarios import shop
simulate(lambda world: print(shop(world), [*world.db.follow()]), runs=8, seed=7)
"""
    root = str(Path(__file__).parents[2])
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program],
            env=os.environ | {"PYTHONHASHSEED": salt, "PYTHONPATH": root},
        )
        for salt in "12"
    )
    assert first == second
    assert len(set(first.splitlines())) == 8


def test_a_handler_that_is_not_deterministic_is_named():
    prices = count(1)

    def drifting(request, attempt):
        return Quote(next(prices))

    failure = failure_of(lambda world: one_quote(world, drifting))
    assert failure.name == "runs_are_deterministic"
    assert "The handler drifting isn't deterministic" in failure.statement
    simulate(lambda world: one_quote(world, lambda *_: Quote(1 + secrets.randbelow(10**9))), runs=2)


def limited(request, attempt):
    raise RateLimited(wait_ms=10)


def asserting(request, attempt):
    raise AssertionError(f"the fake was misused in {attempt.cancelled}")


@pytest.mark.parametrize(
    ("scenario", "name", "words"),
    [
        (lambda world: one_quote(world, lambda *_: Quote(-1)), "price_is_not_negative", "price"),
        (lambda world: one_quote(world, asserting), "assertion", "the fake was misused"),
        (lambda world: one_quote(world, lambda: Quote(5)), "no_TypeError", "2 were given"),
        (
            lambda world: (
                world.start_workers([ORDER]),
                world.settle(),
                world.execute(ORDER, "a", Place("tea")),
            ),
            "nothing_is_forgotten",
            "'quote' is due in order/a",
        ),
        (lambda world: world.start_client(lambda: 1 / 0), "no_ZeroDivisionError", "by zero"),
        (lambda world: asyncio.run(asyncio.Event().wait()), "the_scenario_ends", "never"),
        (
            lambda world: (world.start_workers([ORDER]), world.execute(ORDER, "a", Place("tea"))),
            "nothing_is_forgotten",
            "no handler takes Ask",
        ),
        (
            lambda world: (
                world.start_workers([ORDER], {Ask: limited}),
                world.execute(ORDER, "a", Place("tea")),
                world.settle(moves=20),
            ),
            "comes_to_rest",
            "order/a still has 'quote' due",
        ),
    ],
)
def test_each_kind_of_fault_in_a_service_is_named(scenario, name, words):
    failure = failure_of(scenario)
    assert failure.name == name
    assert words in failure.statement


def test_a_timer_that_recurs_comes_to_rest_within_a_horizon():
    def ticking(order):
        ticks = int(order.note or 0)
        return [Timer("tick", order.until_ms + ticks * 60_000, Note(str(ticks + 1)))]

    machine = evolve(ORDER, due=lambda o: ticking(o) if o.phase == "offered" else due(o))

    def scenario(world):
        world.start_workers([machine], {Ask: lambda *_: Quote(5, world.now_ms())})
        world.execute(machine, "a", Place("tea"))
        world.settle(minutes=9.5)
        assert world.db.repository(machine).get("a").note == "10"

    simulate(scenario, runs=1)


def test_a_system_s_clients_are_played_and_its_invariants_checked():
    @invariant("Only a finished order holds stock.")
    def stock_is_accounted_for(states):
        return states[ORDER]["a"].phase == "done" or not states[STOCK]["tea"].held

    def offered(order):
        return {"offered": [Go("reserving")], "done": [Go("cancelled")]}.get(order.phase, [])

    streams = [Stream(ORDER, "a", given=[Place("tea")], commands=offered), Stream(STOCK, "tea")]

    def scenario(world):
        world.start_workers([ORDER, STOCK], HANDLERS)
        world.play(System(name="shop", streams=streams, invariants=[stock_is_accounted_for]))

    failure = failure_of(scenario, faults=[])
    assert failure.name == "stock_is_accounted_for"
    assert "stock/tea: receives Reserve(amount=5) from order/a" in str(failure)


def test_a_real_store_must_be_empty_and_is_left_so(new_url):
    simulate(shop, runs=2, store=(url := new_url("sqlite")))
    with connect(url) as db:
        assert not list(db.repository(ORDER).streams())
        db.repository(ORDER).execute("mine", Place("tea"))
        with pytest.raises(InputError, match="needs an empty store"):
            simulate(shop, store=url)
        assert db.repository(ORDER).get("mine").item == "tea"


@pytest.mark.parametrize(
    "reach",
    [
        lambda address: socket.create_connection(address),
        lambda address: asyncio.open_connection(*address),
        lambda address: reach_by_hand(address),
    ],
)
def test_a_real_client_that_was_left_in_reaches_nothing(reach):
    with socket.create_server(("127.0.0.1", 0)) as server:
        with pytest.raises(InputError, match="no network"):
            simulate(lambda world: one_quote(world, lambda *_: reach(server.getsockname())))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def reach_by_hand(address):
    with socket.socket() as client:
        client.connect(address)


@pytest.mark.slow
def test_a_wait_on_a_real_lock_is_interrupted(monkeypatch):
    monkeypatch.setattr(patches, "BLOCKED_SECONDS", 2.0)
    with pytest.raises(InputError, match=r"test_simulate.py:\d+ held the simulation's one thread"):
        simulate(lambda world: one_quote(world, lambda *_: threading.Event().wait()))


@pytest.mark.parametrize(
    ("scenario", "options", "words"),
    [
        (ORDER, {}, "a scenario is a plain function"),
        (shop, {"faults": ["fire"]}, "some of clock_skew, crash"),
        (shop, {"runs": 0}, "runs is a whole number"),
        (shop, {"replay": __file__}, "not a saved simulation"),
        (shop, {"save": __file__}, "not a saved simulation"),
        (lambda world: None, {"runs": 2}, "nothing was checked"),
        (lambda world: world.sleep(weeks=1), {}, "not weeks"),
        (lambda world: world.start_client(world.settle), {}, "only the scenario"),
        (lambda world: world.start_workers([ORDER], concurrency=0), {}, "concurrency"),
        (lambda world: simulate(shop), {}, "one simulation at a time"),
    ],
)
def test_a_mistake_in_its_use_is_told_and_is_no_failure(scenario, options, words):
    with pytest.raises(InputError, match=words):
        simulate(scenario, **options)


def test_work_in_a_machine_that_no_worker_was_given_is_not_rest():
    def scenario(world):
        world.start_workers([STOCK], {})
        world.execute(ORDER, "a", Place("tea"))

    failure = failure_of(scenario, runs=1)
    assert failure.name == "nothing_is_forgotten"
    assert "no worker was given the machine order" in failure.statement


@pytest.mark.parametrize("result", [None, Reserve(1)])
def test_a_result_that_the_table_has_no_row_for_fails_the_run(result):
    failure = failure_of(lambda world: one_quote(world, lambda request, attempt: result), runs=1)
    assert failure.name == "results_fit_the_table"


def test_a_retry_by_the_scenario_ends_a_rate_limit():
    def scenario(world):
        errors = [RateLimited(wait_ms=DAY_MS)]

        def handler(request, attempt):
            if errors:
                raise errors.pop()
            return Quote(5)

        orders = world.db.repository(ORDER)
        world.start_workers([ORDER, STOCK], {**HANDLERS, Ask: handler})
        world.execute(ORDER, "o", Place("tea"))
        world.sleep(minutes=1)
        assert orders.retry("o")
        assert world.wait_until(lambda: orders.get("o").price == 5, minutes=1)

    assert simulate(scenario, runs=2, faults=[]).jobs >= 2


def test_a_saved_simulation_is_not_taken_for_a_trace():
    with pytest.raises(InputError, match="give it to `simulate --replay`"):
        replay(ORDER, failure_of(asks_only_once).path)


def test_a_played_system_s_invariants_see_the_streams_that_join():
    @invariant("No stock is held.")
    def none_is_held(states):
        return not any(stock.held for stock in states[STOCK].values())

    def offered(order):
        return [Go("reserving")] * (order.phase == "offered")

    def scenario(world):
        streams = [Stream(ORDER, "a", given=[Place("tea")], commands=offered)]
        world.start_workers([ORDER, STOCK], HANDLERS)
        world.play(System(name="shop", streams=streams, invariants=[none_is_held]))

    assert failure_of(scenario, faults=[]).name == "none_is_held"


def test_a_story_has_each_delivery_before_its_reply():
    def scenario(world):
        world.start_workers([ORDER, STOCK], HANDLERS)
        world.execute(ORDER, "a", Place("tea"))
        world.wait_until(lambda: world.db.repository(ORDER).get("a").phase == "offered")
        world.execute(ORDER, "a", Go("reserving"))
        world.settle()
        raise AssertionError

    story = str(failure_of(scenario, runs=1))
    assert story.index("receives Reserve") < story.index("gets the reply")
