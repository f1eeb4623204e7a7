"""The worker beside a durable-execution library and a bare queue."""

from benchmarks.case import Case, Contender, call
from benchmarks.target_cases import STORES, peer


def _jobs(store: str, times_dbos: int, *others: Contender) -> Case:
    contenders = [
        Contender("statekeel", call("work:jobs", store=store)),
        Contender("statekeel, threads", call("work:jobs", store=store, threads=True)),
        peer("DBOS, called directly", "dbos_work:jobs", times_dbos, 300, store=store, queued=False),
        peer("DBOS, from a queue", "dbos_work:jobs", times_dbos, 200, store=store, queued=True),
        *others,
    ]
    return Case(f"{STORES[store]}, runs of three jobs", "jobs", 5_000, contenders, rounds=3)


def _starts(store: str, *others: Contender) -> Case:
    contenders = [
        Contender("statekeel", call("work:starts", store=store)),
        peer("DBOS, polling every 10 ms", "dbos_work:starts", 2, store=store),
        *others,
    ]
    title = f"{STORES[store]}, from a commit to a job in another process"
    return Case(title, "starts", 40, contenders, rounds=3)


def _sleepers(store: str) -> Case:
    def among(name: str, count: int, **target: float) -> Contender:
        fixture = call("work:sleepers", store=store, count=count)
        return Contender(name, call("work:jobs", store=store), fixture=fixture, **target)

    contenders = [among("no timers", 0), among("1,000,000 timers", 1_000_000, at_most=1.25)]
    return Case(f"{STORES[store]}, jobs among sleeping timers", "jobs", 5_000, contenders, rounds=3)


def _simulated() -> Case:
    def of(streams: int, workers: int, runs: int) -> Contender:
        name = f"{streams} streams, {workers} workers".replace("1 workers", "1 worker")
        action = call("simulating:jobs", streams=streams, workers=workers)
        return Contender(name, action, documents=runs)

    contenders = [of(100, 2, 20), of(100, 1, 20), of(10, 2, 60), of(2, 2, 200)]
    return Case("Simulation with every fault, runs of three jobs", "jobs", 20, contenders, rounds=3)


CASES = [
    _jobs("sqlite", 20),
    _jobs("postgres", 8, peer("pgqueuer", "pgqueuer:jobs", 0.7, store="postgres")),
    _starts("sqlite"),
    _starts("postgres", peer("pgqueuer", "pgqueuer:starts", None, store="postgres")),
    _sleepers("sqlite"),
    _sleepers("postgres"),
    _simulated(),
]
