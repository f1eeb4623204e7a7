"""What nobody tuned for: each store and interface, many callers, and large data."""

from collections.abc import Sequence

from benchmarks.case import Case, Contender, call
from benchmarks.target_cases import STORES

_DURABLE = ("sqlite", "postgres", "file")
GROWTH = 1.5
"""The most that ten times the data may multiply a cost by."""


def _callers(store: str) -> Case:
    contenders = [
        Contender(f"{interface}, {count}", call(function, store=store, callers=count))
        for interface, function in (("threads", "ours:stored"), ("asyncio", "ours:stored_async"))
        for count in (1, 8, 64)
    ]
    return Case(f"{STORES[store]}, by callers", "commands", 192, contenders, rounds=3)


def tenfold(noun: str, sizes: Sequence[int], function: str, fixture: str | None, store: str):
    names = [f"{size:,} {noun}" for size in sizes]
    return [
        Contender(
            name,
            call(function, store=store),
            documents=size,
            fixture=fixture and call(fixture, store=store),
            against=smaller,
            at_most=smaller and GROWTH,
        )
        for size, name, smaller in zip(sizes, names, [None, *names], strict=False)
    ]


def _growth(store: str) -> list[Case]:
    """A memory store can't be kept between trials, so it stops short of a million streams."""
    sizes, kept = (1_000, 10_000, 100_000, 1_000_000), store != "memory"
    wide = tenfold(
        "streams", sizes[: 3 + kept], "growth:wide", "growth:widen" if kept else None, store
    )
    deep = tenfold("commits", sizes[:3], "growth:deep", "growth:deepen" if kept else None, store)
    return [
        Case(f"{STORES[store]}, growth in {noun}", "results", 0, contenders, rounds=3)
        for noun, contenders in (("streams", wide), ("history", deep))
    ]


def _command(title: str, unit: str, function: str, *, graded: bool = True) -> Case:
    contenders = [
        Contender(
            STORES[store],
            call(f"commands:{function}", store=store),
            fixture=call("grading:graded", store=store) if graded else None,
        )
        for store in _DURABLE
    ]
    return Case(title, unit, 10_000 if graded else 1_000, contenders, rounds=2)


def _idle(title: str, function: str) -> Case:
    sizes = (10_000, 100_000)
    contenders = tenfold("documents", sizes, f"commands:{function}", "grading:graded", "sqlite")
    return Case(title, "documents", 0, contenders, rounds=2)


def _values(items: int, commands: int) -> Case:
    contenders = [
        Contender(interface, call("values:pay", items=items, interface=interface))
        for interface in ("library", "asyncio", "command line")
    ]
    title = f"SQLite, commands with money, an id, a time and {items:,} JSON objects"
    return Case(title, "commands", commands, contenders, rounds=2)


def _reads(reads: int, batches: int) -> Case:
    contenders = [
        Contender(name, call("values:read_and_write", store=store, reads=reads, use_async=form))
        for store in ("sqlite", "postgres")
        for name, form in ((STORES[store], False), (f"{STORES[store]}, asyncio", True))
    ]
    title = f"Batches that read {reads:,} streams and write one"
    return Case(title, "batches", batches, contenders, rounds=2)


CASES = [
    _values(3, 2_000),
    _values(3_000, 30),
    _reads(2, 500),
    _reads(200, 50),
    *map(_callers, STORES),
    Case(
        "PostgreSQL, the server's share",
        "commands",
        640,
        [
            Contender("one caller", call("capacity:server", store="postgres", callers=1)),
            Contender("64 callers", call("capacity:server", store="postgres", callers=64)),
        ],
        rounds=3,
    ),
    *(case for store in STORES for case in _growth(store)),
    Case(
        "SQLite, loading every stream in one host",
        "streams",
        0,
        [
            Contender(
                f"{size:,} streams",
                call("growth:load_all", store="sqlite"),
                documents=size,
                fixture=call("growth:widen", store="sqlite"),
                max_mib=64,
            )
            for size in (100_000, 1_000_000)
        ],
        rounds=1,
    ),
    Case(
        "File store, opening",
        "commits",
        0,
        tenfold("commits", (100_000, 1_000_000), "growth:opening", "growth:widen", "file"),
        rounds=1,
    ),
    Case(
        "The grade driver on SQLite, with graders that answer at once",
        "stages",
        200,
        [
            Contender("library", call("grading:library")),
            Contender("library, 64 jobs", call("grading:library", jobs=64)),
            Contender("asyncio", call("grading:library", use_async=True)),
            Contender("command line", call("commands:grade_run")),
        ],
        rounds=3,
    ),
    _idle("`grade list` with one document due, on SQLite", "grade_list"),
    _idle("`grade run` with nothing due, on SQLite", "grade_idle"),
    _command("`grade run` with nothing due, 10,000 documents", "documents", "grade_idle"),
    _command("`grade report`, 10,000 documents", "documents", "grade_report"),
    _command("`apply`, 10,000 commands", "commands", "apply", graded=False),
    _command("`list`, 10,000 streams", "streams", "list_streams"),
    _command("`store copy` to SQLite, 70,000 commits", "commits", "copy"),
    _command("`store verify`, 70,000 commits", "commits", "verify"),
    _command("`audit`, 70,000 commits", "commits", "audit"),
]
