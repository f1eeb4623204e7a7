"""A document's next stage as a worker sees it: when it may be claimed, and each move's command.

The machine has no `due` of its own. What is due depends on the run, on its id, its pipeline and
when it began, and on the document's text, which the state doesn't hold.
"""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from attrs import define, frozen

from statekeel.core import Lease
from statekeel.core.due import AT_ONCE, Claimable, Failed, Progress, Released
from statekeel.grade import commands as c
from statekeel.grade import deciders
from statekeel.grade.commands import Command
from statekeel.grade.pipeline import Pipeline, Source
from statekeel.grade.state import State

References: TypeAlias = Sequence[Mapping[str, str]]
"""The texts of each stage's reference documents, by name."""


@frozen
class Terms:
    """What is the same for every document of one run."""

    run_id: str
    began_ms: int
    pipeline: Pipeline
    max_failures: int
    timeouts_ms: Sequence[int]
    """One for each stage."""


@define
class Reading:
    """A document and its references at one moment, with their hashes."""

    content: str
    references: References
    source: Source


@define
class StageRequest:
    """Asks for the grade of the stage at `index`, counted from 0."""

    index: int
    reading: Reading
    refusal: str | None
    """Why the last attempt's answer was refused, if it was."""


def opening(state: State, begin: c.Begin, max_failures: int) -> c.Begin | c.SetCap | None:
    """The next command that readies a document for a run, until it has that round and that cap."""
    if deciders.begin(state, begin):
        return begin
    return None if state.max_failures == max_failures else c.SetCap(max_failures)


def is_rival_alive(watched: Lease | None, now: Lease) -> bool:
    """Whether another run is at work on a document: its lease has changed since it was watched.

    A lease that stays the same proves nothing until it expires, since its holder may be dead.
    """
    return watched is not None and watched != now


@define
class NextStage(Claimable[Command]):
    """The stage that a document is at, for a run with those `terms`.

    A handler's result is a `Report`, of which only the viewpoints count.
    """

    state: State
    terms: Terms
    reading: Reading | None
    """The document as the run last read it. None, if it has gone."""
    may_start: bool
    """Whether the run wants another attempt, and has only just read the document."""
    lost: Lease | None = None
    """A lease that the run has found it may end without waiting, as `queries.due` says."""

    @property
    def key(self) -> str:
        return "stage"

    @property
    def timeout_ms(self) -> int:
        return self.terms.timeouts_ms[self.state.stage_completed]

    def progress(self) -> Progress:
        state, terms = self.state, self.terms
        if lease := state.lease:
            return Progress(
                StageRequest, AT_ONCE if lease == self.lost else lease.expires_ms, lease
            )
        is_ready = (
            self.may_start
            and state.awaits_attempt(terms.began_ms)
            and state.is_round_of(self._source, terms.pipeline)
        )
        return Progress(StageRequest, AT_ONCE if is_ready else None, None)

    def request(self) -> StageRequest:
        assert self.reading is not None, "only a document that was read is claimed"
        failure = self.state.failure
        refusal = failure.reason if failure and failure.kind == "invalid_output" else None
        return StageRequest(self.state.stage_completed, self.reading, refusal)

    def claim(self, holder: str, lease_ms: int, at_ms: int) -> Command:
        assert self.state.round is not None, "only a document with a round is claimed"
        return c.Claim(self.state.round.number, holder, self.terms.began_ms, lease_ms, at_ms)

    def renew(self, lease_ms: int, at_ms: int) -> Command:
        return c.Renew(self.state.attempts, lease_ms, at_ms)

    def report(self, result: object, at_ms: int) -> Command:
        assert isinstance(result, c.Report), "the result must be a report"
        return c.Report(self.state.attempts, self._source, result.viewpoints, at_ms)

    def fail(self, failed: Failed, at_ms: int) -> Command:
        return c.Fail(self.state.attempts, self._source, failed.kind, failed.reason, at_ms)

    def release(self, released: Released, at_ms: int) -> Command:
        return c.Release(self.state.attempts, released.cause)

    def expire(self, at_ms: int) -> Command:
        return c.Expire(self.state.attempts, self.terms.run_id, at_ms)

    @property
    def _source(self) -> Source | None:
        return self.reading.source if self.reading else None
