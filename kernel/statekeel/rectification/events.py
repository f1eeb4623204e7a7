"""What can happen to a case."""

from attrs import frozen

from statekeel.rectification.evidence import LifeEvent
from statekeel.rectification.focus import Closure, Focus
from statekeel.rectification.inference import AnsweredProbe, Choice, RefreshAttempt
from statekeel.rectification.policy import Policy
from statekeel.rectification.scores import Probe, Scores
from statekeel.rectification.state import Adoption, Attempt, Birth, Failure, WorkKind
from statekeel.rectification.window import Window


@frozen
class CaseOpened:
    """The case has begun, with this birth and this policy."""

    birth: Birth
    policy: Policy


@frozen
class FocusOpened:
    """A question is put to the person."""

    focus: Focus


@frozen
class FocusClosed:
    """The question is no longer open, and `status` says why."""

    focus: int
    status: Closure


@frozen
class ProbeAnswered:
    """The person has answered a probe."""

    answer: AnsweredProbe


@frozen
class AnswerChanged:
    """The answer to a probe was changed or, with None, withdrawn."""

    semantic_key: str
    choice: Choice | None


@frozen
class TopicReopened:
    """A collecting question that was closed may be put again."""

    topic: str


@frozen
class EvidenceChanged:
    """Event `number` was added or corrected, or with None, withdrawn."""

    number: int
    event: LifeEvent | None


@frozen
class OccupationGiven:
    """The person has said what their occupation is."""

    occupation: str


@frozen
class OccupationWithdrawn:
    """The case no longer has an occupation."""


@frozen
class DomainDeclined:
    """The person won't be asked about that part of life."""

    domain: str


@frozen
class DomainReopened:
    """A domain is no longer declined."""

    domain: str


@frozen
class WindowChanged:
    """The birth time is now looked for in this window."""

    window: Window


@frozen
class RescoreRequested:
    """The scores are out of date, so the engine must be asked again."""


@frozen
class StopChanged:
    """The person asked to stop the questions, or to go on with them."""

    stopped: bool


@frozen
class PauseChanged:
    """The case was paused or resumed."""

    paused: bool


@frozen
class CaseAbandoned:
    """The case has ended with no result."""


@frozen
class WorkRequested:
    """Work for the engine is due."""

    work: WorkKind


@frozen
class WorkStarted:
    """An attempt at the engine's work has the lease."""

    attempt: Attempt


@frozen
class WorkDropped:
    """The engine's work is no longer wanted."""


@frozen
class Scored:
    """The engine's scores are in."""

    candidate_set_id: str
    scores: Scores


@frozen
class ScoringFailed:
    """An attempt at scoring ended with no result."""

    failure: Failure


@frozen
class RefreshEnded:
    """The engine's search for more probes is over, whether it found any or failed."""

    attempt: RefreshAttempt
    probes: tuple[Probe, ...] = ()
    failure: Failure | None = None


@frozen
class RefreshesCleared:
    """What the earlier refreshes were asked about no longer holds, so they can be made again."""


@frozen
class FailuresCleared:
    """The count of the engine's failures in a row is 0 again."""


@frozen
class CardDelivered:
    """The person is shown the candidates, and may adopt one."""


@frozen
class CardWithdrawn:
    """The card no longer stands, so nothing can be adopted from it."""


@frozen
class TimeAdopted:
    """The person has taken a minute of the card."""

    adoption: Adoption


@frozen
class AdoptionEnded:
    """Something that the adoption rested on was taken back."""


@frozen
class TimeConfirmed:
    """The adopted time is final."""


Event = (
    (CaseOpened | FocusOpened | FocusClosed | ProbeAnswered | EvidenceChanged | OccupationGiven)
    | (DomainDeclined | WindowChanged | RescoreRequested | StopChanged | PauseChanged)
    | (CaseAbandoned | WorkRequested | WorkStarted | WorkDropped | Scored | ScoringFailed)
    | (RefreshEnded | FailuresCleared | CardDelivered | CardWithdrawn | TimeAdopted | TimeConfirmed)
    | (AnswerChanged | TopicReopened | OccupationWithdrawn | DomainReopened | RefreshesCleared)
    | AdoptionEnded
)
