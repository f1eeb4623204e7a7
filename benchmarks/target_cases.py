"""statekeel beside its peers and the floors, with a target for each."""

from benchmarks.case import Case, Contender, call
from statekeel.cli.lookup import BUILT_IN

STORES = {
    "memory": "Memory store",
    "file": "File store",
    "sqlite": "SQLite",
    "postgres": "PostgreSQL",
}


def peer(name: str, function: str, at_least: float | None, documents: int = 0, **options: object):
    action = call(f"peers.{function}", **options)
    return Contender(name, action, peer=True, at_least=at_least, documents=documents)


def _tuned(store: str, at_least: float | None, callers: int = 1) -> Contender:
    options = {"store": store, "tuned": True, "callers": callers}
    return peer("eventsourcing, tuned", "eventsourcing:stored", at_least, **options)


def _one_by_one(store: str, documents: int, *others: Contender) -> Case:
    ours = [
        Contender("statekeel", call("ours:stored", store=store)),
        Contender("statekeel, asyncio", call("ours:stored_async", store=store)),
        Contender("statekeel, grade machine", call("ours:stored", store=store, real=True)),
    ]
    return Case(f"{STORES[store]}, one commit a command", "commands", documents, [*ours, *others])


def _batches(store: str) -> Case:
    contenders = [
        Contender("statekeel", call("ours:batched", store=store)),
        Contender("statekeel, grade machine", call("ours:batched", store=store, real=True)),
        peer("eventsourcing, tuned", "eventsourcing:batched", 3, store=store),
        Contender("floor: bare rows", call(f"floors:{store}", store=store, rows_a_commit=1_000)),
    ]
    return Case(f"{STORES[store]}, batches of 1,000", "commands", 3_000, contenders)


def _together(store: str, *others: Contender) -> Case:
    contenders = [
        Contender("statekeel", call("ours:stored", store=store, callers=64)),
        Contender("statekeel, asyncio", call("ours:stored_async", store=store, callers=64)),
        _tuned(store, 5, callers=64),
        peer("DBOS", "dbos:stored", 5, 64, store=store, callers=64),
        *others,
    ]
    return Case(f"{STORES[store]}, 64 callers", "commands", 640, contenders)


def _checkers(machine: str) -> list[Case]:
    fuzzers = [
        Contender("the walk", call("checkers:walk", machine=machine), documents=1_000),
        Contender(
            "Hypothesis", call("checkers:hypothesis", machine=machine), peer=True, at_least=30
        ),
    ]
    search = [Contender("explore", call("checkers:search", machine=machine))]
    return [
        Case(f"Fuzzing the {machine} machine", "steps", 60, fuzzers, rounds=3),
        Case(f"Searching the {machine} machine", "states", 20_000, search, rounds=1),
    ]


def _start_up(
    title: str, ours: str, name: str, theirs: str, at_least: float, *, is_peer: bool
) -> Case:
    contenders = [
        Contender("statekeel", call("commands:start_up", code=ours)),
        Contender(name, call("commands:start_up", code=theirs), at_least=at_least, peer=is_peer),
    ]
    return Case(f"Start-up, {title}", "starts", 5, contenders)


CASES = [
    Case(
        "Steps in memory",
        "steps",
        10_000,
        [
            Contender("statekeel", call("ours:steps"), documents=30_000),
            Contender("statekeel, grade machine", call("ours:steps", real=True), documents=5_000),
            peer("automat", "automat:steps", 1, 30_000),
            peer("eventsourcing", "eventsourcing:steps", 3, 5_000),
            peer("transitions", "transitions:steps", 3, 5_000),
            peer("python-statemachine", "statemachine:steps", 3, 500),
        ],
    ),
    _one_by_one(
        "memory",
        1_000,
        peer("eventsourcing", "eventsourcing:stored", None, 400, store="memory"),
        _tuned("memory", None),
    ),
    _one_by_one(
        "sqlite",
        300,
        peer("eventsourcing", "eventsourcing:stored", 2, 150, store="sqlite"),
        _tuned("sqlite", 1),
        peer("Burr", "burr:stored", 1),
        peer("DBOS", "dbos:stored", 1, 50, store="sqlite"),
        peer("LangGraph", "langgraph:stored", 1, 50),
        Contender("floor: a bare row", call("floors:sqlite", store="sqlite"), at_least=0.75),
    ),
    _batches("sqlite"),
    _together(
        "sqlite",
        peer("Burr", "burr:stored", 5, callers=64),
        peer("LangGraph", "langgraph:stored", 5, 64, callers=64),
    ),
    _one_by_one(
        "postgres",
        250,
        peer("eventsourcing", "eventsourcing:stored", None, 100, store="postgres"),
        _tuned("postgres", 1.5),
        peer("DBOS", "dbos:stored", None, 50, store="postgres"),
        Contender("floor: a bare row", call("floors:postgres", store="postgres")),
    ),
    _batches("postgres"),
    _together("postgres"),
    _one_by_one(
        "file", 400, Contender("floor: append and sync", call("floors:file"), at_least=0.6)
    ),
    Case(
        "Replay of 100,000 events from SQLite",
        "events",
        100_000,
        [
            Contender("statekeel", call("ours:replay"), fixture=call("ours:long_stream")),
            Contender(
                "eventsourcing, orjson",
                call("peers.eventsourcing:replay"),
                fixture=call("peers.eventsourcing:long_stream"),
                peer=True,
                at_least=8,
            ),
            Contender(
                "floor: read, parse", call("floors:replay"), fixture=call("ours:long_stream")
            ),
        ],
    ),
    *(case for machine in BUILT_IN for case in _checkers(machine)),
    _start_up(
        "importing a machine and the host",
        "import statekeel.grade, statekeel.host",
        "eventsourcing",
        "import eventsourcing.application",
        1 / 2,
        is_peer=True,
    ),
    _start_up(
        "--help",
        "import sys, statekeel.cli; sys.argv[1:] = ['--help']; statekeel.cli.main()",
        "floor: importing click",
        "import click",
        1 / 3,
        is_peer=False,
    ),
]
