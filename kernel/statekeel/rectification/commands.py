"""What can be asked of a case: by the person, by the host, and by a worker for the engine."""

from typing import Literal

from attrs import frozen

from statekeel.rectification.evidence import Interval, LifeEvent
from statekeel.rectification.inference import Choice
from statekeel.rectification.policy import Policy
from statekeel.rectification.scores import Probe, Scores
from statekeel.rectification.window import LocalTime, Place, Window


@frozen
class Open:
    """Begin a case. `reported` is the time that the person was told, if there is one."""

    window: Window
    place: Place
    reported: LocalTime | None = None
    policy: Policy = Policy()


@frozen
class Answer:
    """To a probe. To a collecting question, "no" is "nothing more", and "yes" isn't an answer."""

    focus: int
    choice: Choice


@frozen
class AddEvidence:
    """Answer the collecting question `focus` with events or, with no focus, volunteer them."""

    events: tuple[LifeEvent, ...]
    focus: int | None = None


@frozen
class GiveDate:
    """Answer the open question with when an event happened."""

    focus: int
    when: Interval


@frozen
class GiveOccupation:
    """Answer the open question with the person's occupation."""

    focus: int
    occupation: str


@frozen
class CannotPresent:
    """The host can't show the question of that focus, so another must be chosen."""

    focus: int


@frozen
class CorrectEvidence:
    """Replace the life event with that number."""

    number: int
    event: LifeEvent


@frozen
class WithdrawEvidence:
    """Take back the life event with that number."""

    number: int


@frozen
class DeclineDomain:
    """The person doesn't want to be asked about that part of life."""

    domain: str


@frozen
class ReopenDomain:
    """Take back the declining of a domain, so that it can be asked about again."""

    domain: str


@frozen
class ReopenTopic:
    """Take back the answer to a collecting question, which is named by its focus's `topic`."""

    topic: str


@frozen
class ChangeAnswer:
    """Give another answer to a probe that was answered in this window."""

    semantic_key: str
    choice: Choice


@frozen
class WithdrawAnswer:
    """Take back the answer to a probe, which can then be asked again."""

    semantic_key: str


@frozen
class ChangeOccupation:
    """Give or correct the occupation, whatever is being asked."""

    occupation: str


@frozen
class WithdrawOccupation:
    """Take back the occupation."""


@frozen
class ChangeWindow:
    """Look for the birth time in another window."""

    window: Window


@frozen
class Rescore:
    """Score the same window again: when the person is idle, or after an engine upgrade."""


@frozen
class Stop:
    """Ask no more, and deliver."""


@frozen
class Continue:
    """Take back a `Stop`."""


@frozen
class Pause:
    """Ask nothing more until `Resume`."""


@frozen
class Resume:
    """Go on after `Pause`."""


@frozen
class Abandon:
    """End the case for good, with no result."""


@frozen
class Claim:
    """Take the engine's work that is due, for `lease_ms`."""

    worker: str
    lease_ms: int
    at_ms: int


@frozen
class ReportScores:
    """The result of the scoring with that token."""

    token: int
    scores: Scores
    at_ms: int


@frozen
class ReportProbes:
    """The result of the refresh with that token."""

    token: int
    probes: tuple[Probe, ...]
    at_ms: int


@frozen
class Fail:
    """The attempt with that token ended with no result."""

    token: int
    kind: Literal["error", "timeout", "invalid_output"]
    reason: str
    at_ms: int


@frozen
class Release:
    """Give up the claim, through no fault of the engine. A refresh is spent all the same."""

    token: int


@frozen
class Expire:
    """End the attempt with that token, whose lease has run out."""

    token: int
    at_ms: int


@frozen
class Retry:
    """Try an unavailable engine again."""


@frozen
class Adopt:
    """Take a minute of the card. `Delivery.adopt` fills in the fields that name the card."""

    minute: int
    revision: int
    candidate_set_id: str


@frozen
class Confirm:
    """Make the adoption final. The host vouches for the outside validation and the consent."""

    minute: int
    revision: int
    candidate_set_id: str
    validated: bool
    consent: bool


Command = (
    (Open | Answer | AddEvidence | GiveDate | GiveOccupation | CannotPresent)
    | (CorrectEvidence | WithdrawEvidence | DeclineDomain | ChangeWindow | Rescore)
    | (ChangeAnswer | WithdrawAnswer | ChangeOccupation | WithdrawOccupation)
    | (ReopenDomain | ReopenTopic)
    | (Stop | Continue | Pause | Resume | Abandon)
    | (Claim | ReportScores | ReportProbes | Fail | Release | Expire | Retry)
    | (Adopt | Confirm)
)
