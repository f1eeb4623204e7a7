"""What the `evidence` commands do and print."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from typing import Final, TypeVar

from statekeel.cli.lookup import open_database
from statekeel.cli.output import counts_text, say, say_json, say_table, tell, warn
from statekeel.cli.progress import is_watched, progress_bar
from statekeel.drivers.evidence import Logs, Memories, Skipped
from statekeel.drivers.evidence.logs import EvidenceLine
from statekeel.drivers.text import printable, timestamp
from statekeel.evidence import KINDS, Evidence, Tally, aggregate, ranked
from statekeel.evidence.tally import NEUTRAL, ONE, SESSIONS_COUNTED, USES_COUNTED
from statekeel.inputs import InputError, name_of
from statekeel.store.waiting import now_ms

P = TypeVar("P", Evidence, EvidenceLine)

# Every id stays in memory, to catch a repeat.
MAX_EVENTS: Final = 2_000_000
MAX_MEMORIES: Final = 100_000
_PAGE: Final = 256
_DAY_MS: Final = 86_400_000


def import_logs(files: Sequence[str], store: str | None, as_json: bool) -> None:
    logs = Logs(files, _report_as_json if as_json else _report)
    log = _within_limits(iter(logs), files)  # Before a store is made for it.
    with open_database(store, create=True) as db, ExitStack() as stack:
        if is_watched(as_json):
            log = stack.enter_context(progress_bar()).track(log, description="Importing")
        added = Memories(db).add(log)
    totals = {"imported": added.new, "repeated": added.repeated, "skipped": logs.skipped}
    tell(as_json, totals, counts_text(totals))


def rank(
    files: Sequence[str], top: int | None, days: int | None, store: str | None, as_json: bool
) -> None:
    if files:
        tallies = _tally_logs(files, _since_ms(days))
    else:
        with open_database(store) as db:
            tallies = Memories(db).tallies(since_ms=_since_ms(days))
    best = ranked(tallies)[:top]
    if as_json:
        for memory, tally in best:
            say_json(_summary(memory, tally))
    else:
        say_table(
            ("memory", "importance", "sessions", *KINDS),
            ((m, _decimal(t.importance), len(t.sessions), *t.counts.values()) for m, t in best),
            if_empty="there is no evidence to rank",
        )


def explain(memory: str, days: int | None, store: str | None, as_json: bool) -> None:
    corrections: list[Evidence] = []

    def noting_corrections(history: Iterable[Evidence]) -> Iterator[Evidence]:
        for piece in history:
            if piece.kind == "correction":
                corrections.append(piece)
            yield piece

    with open_database(store) as db:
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
            ("corrected", "id", "session", "attributed to"),
            ((timestamp(c.at_ms), c.id, c.session, _attribution(c)) for c in corrections),
        )


def retract(memory: str, evidence_id: str, store: str | None, as_json: bool) -> None:
    with open_database(store) as db:
        memories = Memories(db)
        is_new = memories.retract(memory, evidence_id)
        tally = memories.tallies([memory])[memory]
    done = "retracted" if is_new else "had already retracted"
    told = f"{memory}: {done} {evidence_id}, importance: {_decimal(tally.importance)}"
    tell(as_json, {**_summary(memory, tally), "retracted": is_new}, told)


def _tally_logs(files: Sequence[str], since_ms: int | None) -> dict[str, Tally]:
    logs = Logs(files, _report)
    lines = _within_limits(logs.lines(), files)
    if since_ms is not None:
        lines = (line for line in lines if line.event.at_ms >= since_ms)
    tallies = aggregate(lines)
    if logs.skipped:
        warn(f"skipped: {logs.skipped}")
    return tallies


def _within_limits(log: Iterator[P], files: Sequence[str]) -> Iterable[P]:
    """Refuses at once logs that have no event, and later those that prove to have too many."""
    place = name_of(files[0]) if len(files) == 1 else f"{len(files)} files"

    def pages() -> Iterator[list[P]]:
        events, memories = 0, set[str]()
        while page := list(islice(log, _PAGE)):
            events += len(page)
            memories.update([each.memory for each in page])
            if events > MAX_EVENTS or len(memories) > MAX_MEMORIES:
                limit = f"{MAX_EVENTS:,} events about {MAX_MEMORIES:,} memories"
                raise InputError(f"{place}: more than the limit of {limit}; import them in parts")
            yield page

    if (first := next(rest := pages(), None)) is None:
        raise InputError(f"{place}: no line is evidence in dsh-auto-memory's JSON Lines, in UTF-8")
    return chain(first, chain.from_iterable(rest))


def _summary(memory: str, tally: Tally) -> dict[str, object]:
    return {
        "memory_id": memory,
        "counts": tally.counts,
        "sessions": len(tally.sessions),
        "importance": tally.importance / ONE,
    }


def _terms(tally: Tally) -> list[tuple[str, int, str]]:
    sessions, uses, corrections = tally.terms
    return [
        ("base", NEUTRAL, ""),
        ("sessions", sessions, f"0.15 * {len(tally.sessions)}/{SESSIONS_COUNTED}"),
        ("uses", uses, f"0.15 * {tally.uses}/{USES_COUNTED}"),
        ("corrections", corrections, f"-0.5 * {tally.correction}/{tally.tested or 1}"),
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
    warn(f"{name_of(skip.file)}:{skip.line}: skipped: {skip.cause}")


def _report_as_json(skip: Skipped) -> None:
    say_json({"file": printable(skip.file), "line": skip.line, "cause": skip.cause})
