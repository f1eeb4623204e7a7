"""`python -m benchmarks [WORD]` runs the cases whose titles have WORD."""

import sys
from functools import partial

from benchmarks import checkers, interfaces, ours, peers
from benchmarks.harness import compare
from tests.postgres import Cluster


def one_by_one(store: str) -> dict:
    return {
        "statekeel": partial(ours.stored, store=store),
        "eventsourcing": partial(peers.eventsourcing_stored, store=store),
        "eventsourcing, tuned": partial(peers.eventsourcing_stored, store=store, tuned=True),
        "statekeel, async": partial(ours.stored_async, store=store),
        "statekeel, grade machine": partial(ours.stored, store=store, real=True),
    }


def in_batches(store: str) -> dict:
    return {
        "statekeel": partial(ours.batched, store=store),
        "eventsourcing, tuned": partial(peers.eventsourcing_batched, store=store),
    }


def together(store: str) -> dict:
    return {
        "statekeel": partial(ours.stored, store=store, callers=64),
        "eventsourcing, tuned": partial(
            peers.eventsourcing_stored, store=store, tuned=True, callers=64
        ),
        "statekeel, async": partial(ours.stored_async, store=store, callers=64),
    }


CASES = {
    "Steps in memory": (
        3_000,
        {
            "statekeel": ours.steps,
            "automat": peers.automat_steps,
            "eventsourcing": peers.eventsourcing_steps,
            "transitions": peers.transitions_steps,
            "statekeel, grade machine": partial(ours.steps, real=True),
        },
    ),
    "Commands on the memory store": (1_000, one_by_one("memory")),
    "SQLite, one commit a command": (
        400,
        one_by_one("sqlite") | {"floor: one bare insert": peers.sqlite_floor},
    ),
    "SQLite, batches of 1,000": (3_000, in_batches("sqlite")),
    "SQLite, 64 callers": (640, together("sqlite")),
    "PostgreSQL, one commit a command": (200, one_by_one("postgres")),
    "PostgreSQL, batches of 1,000": (2_000, in_batches("postgres")),
    "PostgreSQL, 64 callers": (640, together("postgres")),
    "File store, one commit a command": (
        400,
        {
            "statekeel": partial(ours.stored, store="file"),
            "floor: append and sync": peers.file_floor,
        },
    ),
    "Fuzzing steps on the grade machine": (
        100,
        {"the walk": checkers.walk, "Hypothesis": checkers.hypothesis},
    ),
    "States in a search of the grade machine": (1, {"explore": checkers.search}),
    "Stages through the driver, on SQLite": (
        200,
        {
            "library": interfaces.library,
            "library, async": partial(interfaces.library, use_async=True),
            "command line": interfaces.command_line,
            "command line, nothing to do": partial(interfaces.command_line, idle=True),
        },
    ),
    "Start-up: import a machine and the host": (
        3,
        {
            "statekeel": partial(
                interfaces.start_up, code="import statekeel.grade, statekeel.host"
            ),
            "eventsourcing": partial(interfaces.start_up, code="import eventsourcing.application"),
        },
    ),
    "Start-up: --help": (
        3,
        {
            "statekeel": partial(
                interfaces.start_up,
                code="import sys, statekeel.cli; sys.argv[1:] = ['--help']; statekeel.cli.main()",
            ),
            "importing click": partial(interfaces.start_up, code="import click"),
        },
    ),
}

for title, (documents, contenders) in CASES.items():
    if "PostgreSQL" in title and not Cluster.binaries():
        print(f"\n{title}: skipped, since PostgreSQL isn't installed")
    elif "".join(sys.argv[1:2]).lower() in title.lower():
        compare(title, documents, contenders)
