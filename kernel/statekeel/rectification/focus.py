"""The one question now before the person."""

from typing import Final, Literal, get_args

from attrs import frozen

from statekeel.rectification.inference import Span
from statekeel.rectification.scores import Probe

Closure = Literal["resolved", "declined", "skipped", "superseded"]
Status = Literal["active", Closure]

TargetKind = Literal[
    "education_milestone",
    "relocation",
    "relationship_change",
    "career_change",
    "finance_gain",
    "self_health_event",
    "family_event",
]

TARGET_KINDS: Final[tuple[TargetKind, ...]] = get_args(TargetKind)
"""A closed list, which hosts may put in a SQL CHECK. Any other domain's target kind is null."""

TARGET_KIND_OF: Final[dict[str, TargetKind]] = {
    "education": "education_milestone",
    "relocation": "relocation",
    "relationship": "relationship_change",
    "career": "career_change",
    "finance": "finance_gain",
    "health": "self_health_event",
    "family": "family_event",
}


@frozen
class Focus:
    """A collecting focus has a `collect_kind`, and a distinguishing one a `probe`."""

    id: int
    intent: Literal["collect_method_evidence", "distinguish_candidates"]
    domain: str | None = None
    collect_kind: str | None = None
    """`generic`, `invite`, `anchor` or `targeted:<domain>`."""
    target_kind: TargetKind | None = None
    probe: Probe | None = None
    evidence: int | None = None
    """The number of the event whose date an anchor asks."""
    separates: tuple[Span, ...] = ()
    """The two stretches that a targeted question could tell apart."""
    status: Status = "active"

    @property
    def topic(self) -> str | None:
        """What a collecting focus is about. No topic is put twice, unless it was superseded."""
        if self.collect_kind == "invite":
            return f"invite:{self.domain}"
        return f"anchor:{self.evidence}" if self.collect_kind == "anchor" else self.collect_kind


@frozen
class ClosedTopic:
    topic: str
    status: Closure
