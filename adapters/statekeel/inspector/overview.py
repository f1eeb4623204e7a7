"""The pages about many streams. Neither takes longer as the store grows."""

from collections import Counter
from collections.abc import Iterator
from typing import Final, NamedTuple

from statekeel.core import System
from statekeel.core.machine import AnyMachine
from statekeel.core.values import MAX_INT
from statekeel.host import Pending
from statekeel.host.operating import pending_at, stored_pending_at
from statekeel.host.redaction import describe
from statekeel.inspector.counting import Counts
from statekeel.inspector.site import Site
from statekeel.store import Head, StoreError

STREAMS_A_PAGE: Final = 50
_LOOKED_AT: Final = 100


class MachineSummary(NamedTuple):
    name: str
    machine: AnyMachine | None
    counts: Counter[str] | None
    """None if there is no store, or it is still being counted."""
    error: str


def overview(site: Site) -> dict[str, object]:
    # The worker keeps its own bookkeeping in machines whose names start so.
    stored = [n for n in site.store.machines() if not n.startswith("statekeel.")] if site.db else []
    stuck, is_cut, errors = list[Pending](), False, dict[str, str]()
    for name in stored:
        try:
            heads, has_more = _suspects(site, name)
            stuck += (each for each in _due(site, name, heads) if each.overdue or each.error)
            is_cut |= has_more
        except StoreError as error:
            errors[name] = describe(error)
    stuck.sort(key=lambda each: (each.status != "set_aside", not each.error, each.since_ms or 0))
    counts = site.census.take(site.store, stored) if site.db else None
    names = dict.fromkeys([*site.own, *stored]) or site.machines
    return {
        "stuck": stuck[:_LOOKED_AT],
        "is_cut": is_cut or len(stuck) > _LOOKED_AT,
        "is_counting": site.db is not None and counts is None,
        "systems": [each for each in site.given.values() if isinstance(each, System)],
        "summaries": [_summary(site, name, counts, errors.get(name, "")) for name in names],
    }


def _summary(site: Site, name: str, counts: Counts | None, error: str) -> MachineSummary:
    machine, found = site.machines.get(name), None if counts is None else counts.get(name, {})
    if not isinstance(found, dict):
        return MachineSummary(name, machine, None, describe(found) if found else error)
    phases = Counter[str]()
    for phase, count in found.items():
        phases[_renamed(site, name, phase)] += count
    return MachineSummary(name, machine, phases, error)


def listing(site: Site, name: str, phase: str, prefix: str, after: str) -> dict[str, object]:
    machine = site.machines.get(name)
    former = machine.renamed_phases if machine else {}
    filed = [phase or None, *(old for old, new in former.items() if new == phase)]
    found = sorted(
        head._replace(phase=_renamed(site, name, head.phase))
        for each in filed
        for head in site.store.heads(name, each, after, STREAMS_A_PAGE + 1, prefix=prefix)
    )
    stored = (_renamed(site, name, each) for each in site.store.phases(name))
    return {
        "name": name,
        "machine": machine,
        "phases": [*dict.fromkeys([*(map(str, machine.phases) if machine else ()), *stored])],
        "phase": phase,
        "prefix": prefix,
        "after": after,
        "heads": found[:STREAMS_A_PAGE],
        "has_more": len(found) > STREAMS_A_PAGE,
    }


def _renamed(site: Site, name: str, phase: str) -> str:
    machine = site.machines.get(name)
    return str(machine.renamed_phases.get(phase, phase)) if machine else phase


def _suspects(site: Site, name: str) -> tuple[list[Head], bool]:
    """The first streams that are set aside, have jobs or have a late timer, and if more follow."""
    assert site.db
    kinds = [
        site.store.heads(name, None, "", _LOOKED_AT, noted=True),
        site.store.waking(name, True, MAX_INT, None, _LOOKED_AT).heads,
        site.store.waking(name, False, site.db.now_ms(), None, _LOOKED_AT).heads,
    ]
    heads = {head.stream: head for kind in kinds for head in kind}
    return [*heads.values()], any(len(kind) >= _LOOKED_AT for kind in kinds)


def _due(site: Site, name: str, heads: list[Head]) -> Iterator[Pending]:
    assert site.db
    if (replayer := site.replayer(name)) and replayer.loader.machine.due:
        return pending_at(replayer.loader, heads, site.db.now_ms())
    return stored_pending_at(site.store, name, heads, site.db.now_ms())
