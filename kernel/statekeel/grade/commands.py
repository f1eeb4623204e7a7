"""What can be asked of a document."""

from typing import Literal

from attrs import frozen

from statekeel.grade.pipeline import Pipeline, Source
from statekeel.grade.scoring import Viewpoint


@frozen
class Begin:
    """Start a round, unless this is the current one. `regrade`, a run id, forces one, once."""

    source: Source
    pipeline: Pipeline
    regrade: str | None = None


@frozen
class Import:
    """Start a round from another tool's progress, which counts only if `unchanged` is vouched."""

    source: Source
    pipeline: Pipeline
    unchanged: bool
    stage_completed: int
    stage_failed: int | None
    stage_total: int
    consecutive_failures: int
    attempted_ms: int


@frozen
class Claim:
    """Take the next stage of round number `round`, for a run that began at `began_ms`."""

    round: int
    run_id: str
    began_ms: int
    lease_ms: int
    at_ms: int


@frozen
class Renew:
    """Extend the lease of the attempt with that token to `lease_ms` from `at_ms`."""

    token: int
    lease_ms: int
    at_ms: int


@frozen
class Report:
    """The grader answered. `source` is the document as it is now; none if it has gone."""

    token: int
    source: Source | None
    viewpoints: tuple[Viewpoint, ...]
    at_ms: int


@frozen
class Fail:
    """The grader gave no answer. `source` is as in `Report`."""

    token: int
    source: Source | None
    kind: Literal["error", "timeout", "invalid_output"]
    reason: str
    at_ms: int


@frozen
class Release:
    """Give up the claim, through no fault of the document."""

    token: int
    cause: Literal["rate_limited", "interrupted"]


@frozen
class Expire:
    """End a claim that has run out, or one that an earlier process of `run_id` left behind."""

    token: int
    run_id: str
    at_ms: int


@frozen
class SetCap:
    """Set how many failures in a row exhaust the document."""

    max_failures: int


@frozen
class Reset:
    """Forget the failures, and keep the progress."""


Command = Begin | Import | Claim | Renew | Report | Fail | Release | Expire | SetCap | Reset
