"""Four worker processes through `kill -9` and a server restart. Run `make soak`.

The machines here accept any command in any phase, so that a result, a timer or a send that landed
twice would show in the history instead of being refused.
"""

import argparse
import itertools
import logging
import multiprocessing
import os
import random
import time
from collections import Counter, defaultdict
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from attrs import evolve, frozen

from statekeel.core import Job, Machine, Retry, Send, Timer, on, row
from statekeel.host import connect
from statekeel.store import Busy, StoreError
from statekeel.worker import Worker
from tests.postgres import Cluster

STEPS = ("begin", "first", "timer", "send", "second")
TIMEOUT_MS, LEASE_MS, WORKERS, LEDGERS = 60_000, 1_000, 4, 8


@frozen
class Step:
    name: str
    call: str = ""
    wake_ms: int = 0


@frozen
class Run:
    phase: Literal["open"] = "open"
    number: str = ""
    done: int = 0
    wake_ms: int = 0


@frozen
class Ask:
    step: str


def took(run, step):
    number = run.number or step.call
    return evolve(run, number=number, done=run.done + 1, wake_ms=step.wake_ms)


def machine(name, due=None):
    table = [row("open", Step, lambda _, step: [step])]
    reducers = [on(Step, took)]
    return Machine(
        name=name,
        initial=Run(),
        commands=Step,
        events=Step,
        table=table,
        reducers=reducers,
        due=due,
    )


def due(run):
    step = STEPS[run.done] if run.done < len(STEPS) else None
    if step in ("first", "second"):
        retry, gave_up = Retry(1_000, first_ms=10, max_ms=200), lambda _: Step("gave up")
        yield Job(step, Ask(step), gave_up=gave_up, retry=retry, timeout_ms=TIMEOUT_MS)
    if step == "timer":
        yield Timer(step, run.wake_ms, Step(step))
    if step == "send":
        ledger = str(int(run.number) % LEDGERS)
        yield Send(step, LEDGER, ledger, Step(step, run.number), replied=lambda _: Step("send"))


LEDGER, RUNS = machine("ledger"), machine("run", due)


def work(url, calls):
    logging.disable()
    log = os.open(calls, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def handle(request, attempt):
        call, claimed_ms = os.urandom(8).hex(), attempt.deadline_ms - TIMEOUT_MS
        key = attempt.key.replace(" ", "_")
        os.write(log, f"{attempt.stream} {request.step} {key} {call} {claimed_ms}\n".encode())
        time.sleep(random.random() / 10)
        if random.random() < 0.05:
            raise ConnectionError("the provider is down")
        return Step(request.step, call, time.time_ns() // 10**6 + random.randrange(500))

    with suppress(Busy), connect(url) as db:  # The server may be down just as this one starts.
        Worker(db, [RUNS, LEDGER], {Ask: handle}, lease_ms=LEASE_MS).serve()


def begin_runs(url, stop, begun):
    logging.disable()
    with connect(url) as db:
        runs = db.repository(RUNS)
        for number in map(str, itertools.count()):
            while begun.value == int(number):
                with suppress(StoreError):
                    runs.execute(number, Step("begin", number), command_id="begin")
                    begun.value += 1
            if stop.wait(0.04):
                return


def soak(url, folder, kills, seed, server=None):
    """Returns some counts, having checked the store against the calls that handlers received."""
    chance, forks, calls = (
        random.Random(seed),
        multiprocessing.get_context("fork"),
        folder / "calls",
    )

    def start(target, *arguments):
        (process := forks.Process(target=target, args=(url, *arguments), daemon=True)).start()
        return process

    stop, begun = forks.Event(), forks.Value("i")
    client, workers = start(begin_runs, stop, begun), [start(work, calls) for _ in range(WORKERS)]
    try:
        for kill in range(kills):
            time.sleep(chance.random() * 0.4)
            victim = workers.pop(chance.randrange(WORKERS))
            assert not victim.exitcode, "a worker died by itself"
            victim.kill()
            victim.join()
            if server and kill == kills // 2:
                server.crash_and_restart()
            workers.append(start(work, calls))
        stop.set()
        client.join()
        with connect(url) as db:
            deadline = time.monotonic() + 120
            while left := list(db.due()):
                assert time.monotonic() < deadline, f"these never ended: {left[:3]}"
                time.sleep(0.2)
            return judge(db, begun.value, calls.read_text().splitlines())
    finally:
        for process in (client, *workers):
            process.kill()
            process.join()


def judge(db, count, lines):
    calls, numbers = defaultdict(dict), [str(number) for number in range(count)]
    keys = defaultdict(set)
    for stream, step, key, call, claimed_ms in map(str.split, lines):
        calls[stream, step][call] = int(claimed_ms)
        keys[key].add((stream, step))
    assert sorted(job for (job,) in keys.values()) == sorted(calls), "a job has one key, its own"
    for number in numbers:
        commits = {}
        for commit in db.repository(RUNS).history(number):
            assert commits.setdefault(commit.command.name, commit) is commit, (number, commit)
        assert tuple(commits) == STEPS, (number, commits)
        assert commits["timer"].at_ms >= commits["first"].command.wake_ms, number
        for step in ("first", "second"):
            made = calls[number, step]
            assert commits[step].command.call == max(made, key=made.get), (number, step, made)
    ledgers = db.repository(LEDGER)
    landed = [each.command.call for name in range(LEDGERS) for each in ledgers.history(str(name))]
    assert Counter(landed) == Counter(numbers)
    return {"runs": count, "jobs": len(calls), "calls": len(lines)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="*", default=["sqlite", "postgres"])
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.makedirs("build", exist_ok=True)
    for kind in options.stores:
        cluster = Cluster() if kind == "postgres" else nullcontext()
        with TemporaryDirectory(dir="build") as name, cluster as server:
            folder = Path(name).resolve()
            url = server.url if server else f"sqlite:///{folder}/store"
            print(
                f"{kind}: ok;", soak(url, folder, options.kills, options.seed, server), flush=True
            )
