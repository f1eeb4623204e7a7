"""What the `task` commands print."""

from attrs import asdict

from statekeel import continuity
from statekeel.cli.output import counts_text, say, say_json, say_table, tell
from statekeel.continuity import State
from statekeel.drivers.continuity import Archived, Excerpt, Found
from statekeel.drivers.continuity.prompt import describe


def changed(name: str, state: State, done: str, as_json: bool) -> None:
    if as_json:
        status(name, state, as_json)
    else:
        say(f"{name}: {done}")


def archived(name: str, result: Archived, as_json: bool) -> None:
    counts = {
        "stored": result.stored,
        "evicted": result.evicted,
        "malformed": len(result.malformed),
    }
    told = f"{name}: {counts_text({'records': len(result.ids), **counts})}"
    tell(as_json, {"task": name, **counts, "ids": result.ids}, told)


def found(result: Found, as_json: bool) -> None:
    if as_json:
        say_json(result)
        return
    for hit in result.hits:
        say(_heading(hit))
        before, after = ("..." if more else "" for more in (hit.offset, hit.next_offset))
        say(f"  {before}{' '.join(hit.text.split())}{after}")
    counts = {"hits": len(result.hits), "left out": result.left_out, "tokens": result.tokens}
    say(f"{counts_text(counts)}, history: {result.status}")


def page(excerpt: Excerpt, as_json: bool) -> None:
    if as_json:
        say_json(excerpt)
        return
    say(_heading(excerpt))
    for line in excerpt.text.splitlines():
        say(line.expandtabs())
    if excerpt.next_offset:
        say(f"(more from --offset {excerpt.next_offset})")
        return
    if excerpt.cut:
        say(f"({excerpt.cut} more characters were not kept)")
    if excerpt.next_id:
        say(f"(more in {excerpt.next_id})")


def status(name: str, state: State, as_json: bool) -> None:
    archive, history = state.archive, continuity.status(state.archive)
    counts = {
        "batches": len(archive.batches),
        "records": len(archive.ids),
        "evicted": archive.evicted,
        "cut": archive.cut,
        "dropped": archive.dropped,
        "gaps": archive.gaps,
    }
    if as_json:
        say_json(
            {
                "task": name,
                "phase": state.phase,
                "consent": state.consent,
                "parent": state.parent,
                "limits": asdict(state.limits),
                "history": history,
                **counts,
                "notes": [describe(state, note) for note in state.notes],
                "runs": [asdict(run) for run in state.runs],
                "outcomes": [asdict(outcome) for outcome in state.outcomes],
            }
        )
        return
    origin = f", branched from {state.parent}" if state.parent else ""
    say(f"{name}: {state.consent.replace('_', ' ')}, {state.phase}{origin}")
    say(f"history: {history}, {counts_text(counts)}")
    for note in state.notes:
        cited = "".join(f" [{s}: {continuity.citation(state, note, s)}]" for s in note.sources)
        say(f"note {note.key}: {note.content}{cited}")
    say_table(
        ("run", "steps", "tokens", "overrun", "ended"),
        (
            (
                number,
                f"{run.spent.steps}/{run.grant.steps}",
                f"{run.spent.tokens}/{run.grant.tokens}",
                run.overrun_tokens,
                run.ended,
            )
            for number, run in enumerate(state.runs, 1)
        ),
    )
    say_table(
        ("outcome", "run", "result", "score", "annotations"),
        (
            (each.name, each.run, each.cause or "passed", each.score, "; ".join(each.annotations))
            for each in state.outcomes
        ),
    )


def _heading(excerpt: Excerpt) -> str:
    parts = (excerpt.id, excerpt.date, excerpt.role, excerpt.name, "(failed)" * excerpt.failed)
    return " ".join(filter(None, parts))
