"""Stored history, decided again by today's code."""

from collections.abc import Iterator

from attrs import frozen

from statekeel.check.failures import brief, diagnose
from statekeel.core import Rejected, Trial
from statekeel.core.machine import C, E, Machine, S
from statekeel.host import Database, Repository
from statekeel.store import Damaged
from statekeel.store.interface import all_heads


@frozen
class Audited:
    """A stream. If `name` is set, commit `version` is the first to break that rule."""

    stream: str
    version: int
    name: str | None = None
    statement: str | None = None


def audit(machine: Machine[S, C, E], db: Database) -> Iterator[Audited]:
    """Every invariant is checked, the costly and historical ones too. Nothing is written."""
    repository = db.repository(machine)
    for head in all_heads(db._store, machine.name):
        yield _audit_stream(machine, repository, head.stream)


def _audit_stream(
    machine: Machine[S, C, E], repository: Repository[S, C, E], stream: str
) -> Audited:
    trial, version = Trial.of(machine), 0
    try:
        for commit in repository.history(stream):
            version = commit.version
            try:
                trial, outcome = trial.step(commit.command)
            except Exception as error:
                return Audited(stream, version, *diagnose(error))
            now = outcome if isinstance(outcome, Rejected) else outcome.events
            if now != commit.events:
                was = f"{type(commit.command).__name__} gave {brief(commit.events)}"
                return Audited(stream, version, "decided_alike", f"{was}, and now {brief(now)}.")
    except Damaged as error:
        return Audited(stream, version + 1, "history_is_readable", str(error))
    return Audited(stream, version)
