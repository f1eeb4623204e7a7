"""`statekeel due`."""

from collections.abc import Iterator, Sequence

from attrs import asdict

from statekeel.cli.lookup import open_database
from statekeel.cli.output import say_json, say_table
from statekeel.cli.work.modules import find_work
from statekeel.drivers.text import timestamp
from statekeel.host import Pending

_HEADER = ("machine", "stream", "key", "what", "status", "since", "next", "attempt", "error")


def list_due(
    names: Sequence[str], stream: str | None, overdue: bool, store: str | None, as_json: bool
) -> None:
    machines = find_work(names).machines if names else []
    with open_database(store) as db:
        found: Iterator[Pending] = (
            (each for m in machines for each in db.repository(m).due(stream, overdue=overdue))
            if machines
            else db.due(stream, overdue=overdue)
        )
        if as_json:
            for each in found:
                say_json(asdict(each))
        else:
            nothing = f"nothing is {'overdue' if overdue else 'due'}"
            say_table(_HEADER, map(_row, found), if_empty=nothing)


def _row(each: Pending) -> tuple[object, ...]:
    since, next_ = (None if ms is None else timestamp(ms) for ms in (each.since_ms, each.next_ms))
    what, status = f"{each.kind} {each.what}".strip(), each.status.replace("_", " ")
    return (
        each.machine,
        each.stream,
        each.key,
        what,
        status,
        since,
        next_,
        each.attempt,
        each.error,
    )
