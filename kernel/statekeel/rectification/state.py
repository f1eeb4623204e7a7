"""All that is known about one case."""

from typing import Literal

from attrs import frozen

from statekeel.core import Lease
from statekeel.rectification.evidence import Interval, LifeEvent
from statekeel.rectification.focus import ClosedTopic, Focus
from statekeel.rectification.inference import AnsweredProbe, Inference
from statekeel.rectification.policy import Policy, Quorum
from statekeel.rectification.window import LocalTime, Place, Window

Phase = Literal[
    "unopened",
    "asking",
    "scoring",
    "refreshing",
    "engine_unavailable",
    "delivered",
    "adopted",
    "confirmed",
    "paused",
    "abandoned",
]
WorkKind = Literal["scoring", "refreshing"]


@frozen
class Birth:
    window: Window
    place: Place
    reported: LocalTime | None = None
    """The time that the person gave, which nothing overwrites."""


@frozen
class Transition:
    """The latest change to the inference, noted apart from it so that adoption can compare them."""

    cause: Literal["scoring", "answer"]
    revision: int
    candidate_set_id: str


@frozen
class Attempt:
    lease: Lease
    at_ms: int
    minutes: tuple[int, ...] | None
    """Those that a refresh is about. Scoring is about them all."""


@frozen
class Failure:
    kind: Literal["error", "timeout", "invalid_output", "lease_lost"]
    reason: str
    at_ms: int


@frozen
class Adoption:
    """The minute of the window that the person took, and its time on the clock."""

    minute: int
    time: LocalTime
    utc_offset_minutes: int


@frozen
class State:
    """One case: what the person has said, what the engine made of it, and what is under way."""

    phase: Phase = "unopened"
    birth: Birth | None = None
    policy: Policy = Policy()

    # What the person has said.
    evidence: tuple[LifeEvent | None, ...] = ()
    """Numbered from 1. A withdrawn event leaves None, so that no number changes its meaning."""
    occupation: str | None = None
    declined_domains: tuple[str, ...] = ()
    closed_topics: tuple[ClosedTopic, ...] = ()
    stopped: bool = False
    adoption: Adoption | None = None

    # What has been made of it.
    inference_state: Inference | None = None
    transition: Transition | None = None
    stale: bool = True
    rescore_due: bool = False
    """Whether scoring comes before any further question."""

    # What is going on: a focus, or work, or a delivered card, or an engine that is unavailable.
    focus: Focus | None = None
    """The latest, whatever its status."""
    work: WorkKind | None = None
    attempt: Attempt | None = None
    delivered: bool = False
    consecutive_failures: int = 0
    failure: Failure | None = None
    attempts: int = 0
    """How many were ever started, which is also the latest token."""

    @property
    def active_focus(self) -> Focus | None:
        """The open question, if there is one."""
        return self.focus if self.focus and self.focus.status == "active" else None

    @property
    def engine_unavailable(self) -> bool:
        """Whether the engine has failed as often in a row as the policy allows."""
        return self.consecutive_failures >= self.policy.max_failures

    @property
    def answers(self) -> tuple[AnsweredProbe, ...]:
        """The answers to probes that were given in the present window, oldest first."""
        inference = self.inference_state
        is_current = inference is not None and inference.window == birth_of(self).window
        return inference.answered_probes if inference and is_current else ()

    def dated_events(self) -> list[LifeEvent]:
        """The events whose date isn't before the birth, each of them once.

        Two events of one domain are taken for the same if one's date is or holds the other's, as
        2015 holds June 2015. The more exact one is kept, or else the first.
        """
        distinct: dict[tuple[str, Interval], LifeEvent] = {}
        for event in self.evidence:
            if event and event.when and event.when.last >= birth_of(self).window.start.date:
                distinct.setdefault((event.domain, event.when), event)
        vaguer = {(domain, longer) for domain, when in distinct for longer in when.enclosing()}
        return [event for key, event in distinct.items() if key not in vaguer]

    def scored_events(self) -> list[LifeEvent]:
        """What the engine is told and a quorum counts: the dated events, but for the holdout's."""
        return [event for event in self.dated_events() if event.domain != self.policy.holdout]

    def has(self, quorum: Quorum) -> bool:
        """Whether the scored events are as many as `quorum` asks, in as many domains."""
        events = self.scored_events()
        return len(events) >= quorum.events and len({e.domain for e in events}) >= quorum.domains


def birth_of(state: State) -> Birth:
    assert state.birth is not None, "only an unopened case has no birth"
    return state.birth


def inference_of(state: State) -> Inference:
    assert state.inference_state is not None, "this comes only after scoring"
    return state.inference_state
