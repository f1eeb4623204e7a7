"""Rival workers on each store, through faults, erasures, operators, clock jumps and deploys.

The simulator's monitor holds every commit that lands, and every call that a handler really gets, to
the worker's promises. The faults planted below show that it would notice.
"""

import asyncio
import time
from collections import Counter
from functools import partial

import pytest
from attrs import evolve, frozen

from statekeel.check import Failure, simulate
from statekeel.check.simulation import searching
from statekeel.check.simulation.faults import FAULTS
from statekeel.core import Job, Retry, Timer
from statekeel.core.agenda import Agenda, Move
from statekeel.core.attempts import Attempts, Moment
from statekeel.core.limits import Usage
from statekeel.worker import DontRetry, Limit, Worker
from statekeel.worker.claims import HeldClaim
from statekeel.worker.engine import WorkerEngine
from statekeel.worker.scanning import DeployScan
from tests.work.machines import ORDER, STOCK, Ask, Go, Note, Place, Quote, due

HOUR_MS = 3_600_000


@frozen
class Log:
    item: str


def old_due(order):
    if order.item == "poison":
        raise LookupError("this stream is bad")
    yield from due(order) if order.item else ()
    if order.phase == "quoting" and not order.note:
        retry = Retry(2, first_ms=100)
        yield Job(
            "log", Log(order.item), gave_up=lambda why: Note("lost"), retry=retry, timeout_ms=900
        )


def new_due(order):
    yield from old_due(order)
    if order.phase == "offered" and order.note != "reminded":
        yield Timer("remind", order.until_ms - HOUR_MS, Note("reminded"))


OLD, NEW = evolve(ORDER, due=old_due), evolve(ORDER, due=new_due)
REVISED = evolve(NEW, revision=2)
LIMITS = [
    None,
    {Ask: Limit(at_once=1)},
    {Ask: Limit(starts=2, per_ms=5_000), Log: Limit(at_once=2)},
]


class Shop:
    def __init__(self, world, seen):
        self.world, self.seen, self.machine, self.phases = world, seen, OLD, {}
        self.handlers = {Ask: self.ask, Log: self.log}
        self.options = {
            "concurrency": world.choose([16, 1, 2]),
            "lease_ms": world.choose([3_000, 30_000]),
            "limits": world.choose(LIMITS),
            "grace_ms": world.choose([1_000, 0]),
        }
        self.workers = self.start()

    def start(self):
        return self.world.start_workers([self.machine, STOCK], self.handlers, **self.options)

    async def ask(self, request, attempt):
        self.seen["doubt"] += attempt.in_doubt
        fate = self.world.choose(["works"] * 5 + ["slow", "slow", "hangs", "refuses", "nonsense"])
        await asyncio.sleep({"slow": 4, "hangs": 999}.get(fate, 0))
        if fate == "refuses":
            raise DontRetry("not sold here")
        return Quote(0 if fate == "nonsense" else 40, self.world.now_ms() + 2 * HOUR_MS)

    def log(self, request, attempt):
        time.sleep(self.world.choose([0, 0, 0.5, 2]))
        self.seen["asked to stop"] += attempt.cancelled.is_set()
        return Note("logged")

    def client(self, name):
        self.world.execute(self.machine, name, Place("tea"))
        for _ in range(self.world.choose([0, 1, 2, 3])):
            self.world.sleep_up_to(seconds=self.world.choose([10, 10, 10_000]))
            acts = [
                self.sends,
                self.sends,
                self.comes_back,
                self.erases,
                self.operates,
                self.drives,
            ]
            act = self.world.choose(acts)
            self.seen[act.__name__] += 1
            act(name)

    def sends(self, name):
        commands = [Go("reserving"), Go("cancelled"), Place("rice"), Note("hurry")]
        self.world.execute(self.machine, name, self.world.choose(commands))

    def comes_back(self, name):
        self.world.execute(self.machine, name, Go("cancelled"))
        self.world.execute(self.machine, name, Place("tea"))

    def erases(self, name):
        self.world.db.repository(self.machine).erase(name)
        if self.world.choose([True, False]):
            self.world.execute(self.machine, name, Place("tea"))

    def operates(self, name):
        orders = self.world.db.repository(self.machine)
        self.world.choose([orders.retry, orders.give_up])(name, "quote")

    def drives(self, name):
        worker = partial(Worker, machines=[self.machine, STOCK], handlers=self.handlers)
        self.world.start_process(lambda db: worker(db, **self.options).run_until_idle([name]))

    def deploys(self, machine):
        old, self.machine = self.workers, machine
        self.workers = self.start()
        self.world.sleep_up_to(seconds=20)
        for worker in old:
            worker.stop()

    def goes_down(self):
        for worker in self.workers:
            worker.stop()
        self.world.sleep_up_to(hours=3)
        self.workers = self.start()

    def clocks_jump(self):
        ms = self.world.choose([HOUR_MS, -HOUR_MS])
        for worker in self.workers:
            if worker._process:
                worker._process.set_skew(ms)
        self.world.sleep_up_to(seconds=20)
        for worker in self.workers:
            worker._heal()

    def poisons(self):
        self.world._monitor.excused.add(("order", "bad"))
        self.world.db.repository(self.machine).execute("bad", Place("poison"))


def rivals(world, seen):
    shop = Shop(world, seen)
    for name in "abc"[: world.choose([1, 2, 3])]:
        world.start_client(shop.client, name)
    world.sleep_up_to(seconds=world.choose([10, 1_000]))
    upsets = {
        "nothing": lambda: None,
        "deploy": partial(shop.deploys, NEW),
        "revision": partial(shop.deploys, REVISED),
        "downtime": shop.goes_down,
        "jump": shop.clocks_jump,
        "poison": shop.poisons,
    }
    upsets[upset := world.choose([*upsets])]()
    seen[upset] += 1
    world.settle()
    orders = world.db.repository(shop.machine)
    assert {each.stream for each in orders.due()} <= {"bad"}
    # The delay doubles from a second to an hour, and begins again for each worker that races.
    hours = world._stage.loop.elapsed_ms / HOUR_MS
    assert sum(each.stream == "bad" for each in world._monitor.problems) < 4 * (15 + hours)


REACHED = {
    *("deploy", "revision", "downtime", "jump", "poison"),
    *("comes_back", "erases", "operates", "drives", "doubt", "asked to stop"),
}


def exercise(tmp_path, **options):
    seen = Counter()
    report = simulate(partial(rivals, seen=seen), save=tmp_path / "failure.json", **options)
    return report, set(+seen)


def test_the_promises_hold_on_each_store(url, tmp_path):
    report, _ = exercise(tmp_path, runs=4, store=url)
    assert min(report.jobs, report.timers, len(report.faults)) > 0


@pytest.mark.slow
def test_the_promises_hold_through_every_fault_and_upset(url, tmp_path):
    report, seen = exercise(tmp_path, runs=100 if url == "memory:" else 20, seed=100, store=url)
    assert min(report.jobs, report.timers, report.sends) > 0
    assert seen >= (REACHED if url == "memory:" else {"erases", "doubt"})
    assert url != "memory:" or report.faults.keys() == FAULTS


def unfenced(real, claim, life, agenda):
    if not claim.started:
        return real(claim, life, agenda)
    work = agenda.work(claim.attempt.job, Moment(0, ""))
    return work if work and work.progress().lease else None


def a_second_early(real, agenda, moment):
    """Only a turn in the timer's last second shows it, so the index wakes the worker early too."""
    timer = real(agenda, moment._replace(at_ms=moment.at_ms + 1_000)).next
    outlook = real(agenda, moment)
    return evolve(outlook, next=timer) if isinstance(timer, Timer) else outlook


def waking_early(real, agenda):
    at_ms, busy = real(agenda)
    return at_ms if busy or at_ms is None else at_ms - 1_000, busy


def forgetting_retries(real, agenda):
    is_retrying = any(job.status == "waiting" and job.failures for job in agenda.jobs.values())
    return (None, False) if is_retrying else real(agenda)


def then(**changes):
    return lambda real, *args: real(*args)._replace(**changes)


PLANTED = {
    "no fence": (
        "only_the_current_attempt_reports or only_failures_count",
        (HeldClaim, "current", unfenced),
    ),
    "an early timer": (
        "timers_are_never_early",
        (Agenda, "outlook", a_second_early),
        (Agenda, "wake", waking_early),
    ),
    "a forgotten wake-up": ("nothing_is_forgotten", (Agenda, "wake", forgetting_retries)),
    "a deploy that passes sleepers by": (
        "timers_are_prompt",
        (DeployScan, "_page", lambda real, *args: ([], real(*args)[1])),
    ),
    "a new key for each attempt": (
        "keys_are_stable_and_unique",
        (Attempts, "fail", then(occurrence="new")),
    ),
    "doubt that isn't told": ("doubt_is_told", (Attempts, "fail", then(in_doubt=False))),
    "no backoff": ("retries_back_off", (Retry, "wait_ms", lambda *_: 1)),
    "a lost lease that doesn't count": (
        "retries_end",
        (Attempts, "expire", lambda _, work, at_ms: work.hurry()),
    ),
    "a send with no reply": (
        "only_what_is_due_is_done",
        (Agenda, "reply", lambda _, agenda, *args: Move(agenda, [])),
    ),
    "a limit for each worker": (
        "limits_hold",
        (Usage, "room", lambda real, usage, *args: real(Usage(), *args)),
    ),
    "a handler that isn't asked to stop": (
        "unwanted_attempts_are_cancelled",
        (WorkerEngine, "turn", then(cancel=[])),
    ),
    "no grace": (
        "stopping_is_graceful",
        (WorkerEngine, "stop", lambda real, engine, _: real(engine, 0)),
    ),
}
QUICK = ("no fence", "an early timer", "a forgotten wake-up")


@pytest.mark.parametrize(
    "fault", [f if f in QUICK else pytest.param(f, marks=pytest.mark.slow) for f in PLANTED]
)
def test_a_fault_planted_in_the_worker_is_caught(fault, monkeypatch, tmp_path):
    promise, *patches = PLANTED[fault]
    for kind, name, planted in patches:
        monkeypatch.setattr(kind, name, calling(planted, getattr(kind, name)))
    monkeypatch.setattr(searching, "_SHRINKING_STEPS", -1)
    with pytest.raises(Failure) as caught:
        exercise(tmp_path, runs=500)
    assert caught.value.name in promise.split(" or ")


def calling(planted, real):
    return lambda *args: planted(real, *args)
