"""What the `evidence` commands do and print."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Final

import attrs

from statekeel.cli.lookup import open_database, store_url
from statekeel.cli.output import say, say_json, say_table, warn
from statekeel.drivers import InputError
from statekeel.drivers.evidence import Logs, Memories, Skipped
from statekeel.drivers.text import timestamp
from statekeel.evidence import KINDS, Evidence, Tally, aggregate, ranked
from statekeel.evidence.tally import NEUTRAL, ONE, SESSIONS_COUNTED, USES_COUNTED
from statekeel.host.database import now_ms

_DAY_MS: Final = 86_400_000


def import_logs(files: Sequence[str], store: str | None, as_json: bool) -> None:
    logs = Logs(files, (lambda skip: say_json(attrs.asdict(skip))) if as_json else _report)
    log = iter(logs)
    if (first := next(log, None)) is None:  # Before a store is made for it.
        raise _unreadable(files)
    with open_database(store_url(store), create=True) as db:
        added = Memories(db).add(_with_progress(chain([first], log), as_json))
    totals = {"imported": added.new, "repeated": added.repeated, "skipped": logs.skipped}
    if as_json:
        say_json(totals)
    else:
        say(", ".join(f"{name}: {count}" for name, count in totals.items()))


def rank(
    files: Sequence[str], top: int | None, days: int | None, store: str | None, as_json: bool
) -> None:
    if files:
        tallies = _tally_logs(files, _since_ms(days))
    else:
        with open_database(store_url(store)) as db:
            tallies = Memories(db).tallies(since_ms=_since_ms(days))
    best = ranked(tallies)[:top]
    if as_json:
        for memory, tally in best:
            say_json(_summary(memory, tally))
    elif best:
        say_table(
            ("memory", "importance", "sessions", *KINDS),
            ((m, _decimal(t.importance), len(t.sessions), *t.counts.values()) for m, t in best),
        )
    else:
        warn("there is no evidence to rank")


def explain(memory: str, days: int | None, store: str | None, as_json: bool) -> None:
    corrections: list[Evidence] = []

    def noting_corrections(history: Iterable[Evidence]) -> Iterator[Evidence]:
        for piece in history:
            if piece.kind == "correction":
                corrections.append(piece)
            yield piece

    with open_database(store_url(store)) as db:
        memories = Memories(db)
        if not memories.tallies([memory])[memory].total:
            raise InputError(
                f"there is no evidence about {memory!r}; see `statekeel evidence rank`"
            )
        # One reading gives both, so that they agree even while a host is writing.
        history = noting_corrections(memories.history(memory, since_ms=_since_ms(days)))
        tally = aggregate(history).get(memory, Tally())
    corrections.sort(key=lambda piece: piece.at_ms)
    terms = _terms(tally)
    if as_json:
        values = {name: value / ONE for name, value, _ in terms}
        say_json({**_summary(memory, tally), "terms": values, "corrections": corrections})
        return
    say(f"{memory}: {', '.join(f'{kind} {count}' for kind, count in tally.counts.items())}")
    rows = [(name, _decimal(value, "+"), formula) for name, value, formula in terms]
    say_table(
        ("term", "value", "from"), [*rows, ("importance", f" {_decimal(tally.importance)}", "")]
    )
    if corrections:
        say("")
        say_table(
            ("corrected", "session", "attributed to"),
            ((timestamp(each.at_ms), each.session, _attribution(each)) for each in corrections),
        )


def _tally_logs(files: Sequence[str], since_ms: int | None) -> dict[str, Tally]:
    logs = Logs(files, _report)
    lines = logs.lines()
    if (first := next(lines, None)) is None:
        raise _unreadable(files)
    lines = chain([first], lines)
    tallies = aggregate(
        lines if since_ms is None else (line for line in lines if line.event.at_ms >= since_ms)
    )
    if logs.skipped:
        warn(f"skipped: {logs.skipped}")
    return tallies


def _with_progress(log: Iterable[Evidence], as_json: bool) -> Iterable[Evidence]:
    if as_json or not sys.stderr.isatty():
        return log
    from rich.console import Console
    from rich.progress import track

    return track(log, "Importing", console=Console(stderr=True), transient=True)


def _summary(memory: str, tally: Tally) -> dict[str, object]:
    return {
        "memory_id": memory,
        "counts": tally.counts,
        "sessions": len(tally.sessions),
        "importance": tally.importance / ONE,
    }


def _terms(tally: Tally) -> list[tuple[str, int, str]]:
    return [
        ("base", NEUTRAL, ""),
        ("sessions", tally.for_sessions, f"0.15 * {len(tally.sessions)}/{SESSIONS_COUNTED}"),
        ("uses", tally.for_uses, f"0.15 * {tally.uses}/{USES_COUNTED}"),
        ("corrections", -tally.for_corrections, f"-0.5 * {tally.correction}/{tally.total or 1}"),
    ]


def _attribution(correction: Evidence) -> str:
    cause = correction.cause
    if cause is None:
        return "not recorded (imported)"
    if cause.at_ms is None:
        return "its id in the message"
    return (
        f"a {cause.by} {(correction.at_ms - cause.at_ms) / 1000:g} s before ({cause.evidence_id})"
    )


def _decimal(millionths: int, sign: str = "") -> str:
    return f"{millionths / ONE:{sign}.6f}"


def _since_ms(days: int | None) -> int | None:
    return None if days is None else now_ms() - days * _DAY_MS


def _report(skip: Skipped) -> None:
    warn(f"{skip.file}:{skip.line}: skipped: {skip.cause}")


def _unreadable(files: Sequence[str]) -> InputError:
    place = files[0] if len(files) == 1 else f"{len(files)} files"
    return InputError(f"{place}: no line is evidence in dsh-auto-memory's JSON Lines, in UTF-8")
