"""`python -m benchmarks [WORD]` runs the cases whose titles have WORD."""

import sys
from functools import partial

from benchmarks import interfaces, ours, peers
from benchmarks.harness import compare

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
    **{
        title: (
            documents,
            {
                "statekeel": partial(ours.stored, durable=durable),
                "eventsourcing": partial(peers.eventsourcing_stored, durable=durable),
                "eventsourcing, tuned": partial(
                    peers.eventsourcing_stored, durable=durable, tuned=True
                ),
                **({"floor: one bare insert": peers.sqlite_floor} if durable else {}),
                "statekeel, grade machine": partial(ours.stored, durable=durable, real=True),
            },
        )
        for title, documents, durable in (
            ("Commands on the memory store", 1_000, False),
            ("Commands on SQLite, one commit each", 400, True),
        )
    },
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
    if "".join(sys.argv[1:2]).lower() in title.lower():
        compare(title, documents, contenders)
