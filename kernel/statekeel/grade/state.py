"""All that is known about one document."""

from typing import Final, Literal

from attrs import frozen

from statekeel.core import Lease
from statekeel.grade.pipeline import Pipeline, Source
from statekeel.grade.scoring import Grade

Phase = Literal["ungraded", "ready", "running", "failed", "exhausted", "complete"]

MAX_FAILURES: Final = 3
REGRADES_KEPT: Final = 32


@frozen
class Round:
    number: int
    source: Source
    pipeline: Pipeline


@frozen
class Failure:
    """Why and when an attempt at a stage failed."""

    kind: Literal["error", "timeout", "invalid_output", "lease_lost", "imported"]
    reason: str
    at_ms: int


@frozen
class State:
    """One document: its round, the grades so far, and any attempt or failure."""

    phase: Phase = "ungraded"
    round: Round | None = None
    stage_completed: int = 0
    stage_failed: int | None = None
    stage_total: int = 0
    consecutive_failures: int = 0
    failure: Failure | None = None
    grades: tuple[Grade | None, ...] = ()
    """One for each completed stage. An imported stage's is unknown."""
    lease: Lease | None = None

    # The rest carries over from one round to the next.
    max_failures: int = MAX_FAILURES
    attempts: int = 0
    """How many were ever started, which is also the latest token."""
    attempted_ms: int | None = None
    ever_graded: bool = False
    regrades: tuple[str, ...] = ()
    """The latest run ids that regraded the document."""

    @property
    def grade(self) -> Grade | None:
        """The round's latest grade, which is provisional unless `final`."""
        return self.grades[-1] if self.grades else None

    @property
    def final(self) -> bool:
        """Whether the round is complete, so that its grade is no longer provisional."""
        return self.phase == "complete"

    def is_round_of(self, source: Source | None, pipeline: Pipeline) -> bool:
        """Whether the present round is for that content and that pipeline."""
        current = self.round
        return current is not None and current.source == source and current.pipeline == pipeline

    def awaits_attempt(self, began_ms: int) -> bool:
        """Whether a run that began then may claim the next stage."""
        return self.phase in ("ready", "failed") and not self.failed_since(began_ms)

    def failed_since(self, began_ms: int) -> bool:
        """Whether a run that began then must leave the retry to a later one.

        Otherwise rival runs would burn all the attempts in one outage. A lost lease says nothing
        about the grader, so it is retried at once.
        """
        failure = self.failure
        return failure is not None and failure.kind != "lease_lost" and failure.at_ms > began_ms
