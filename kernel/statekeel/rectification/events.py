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
    birth: Birth
    policy: Policy


@frozen
class FocusOpened:
    focus: Focus


@frozen
class FocusClosed:
    focus: int
    status: Closure


@frozen
class ProbeAnswered:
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
    occupation: str


@frozen
class OccupationWithdrawn:
    """The case no longer has an occupation."""


@frozen
class DomainDeclined:
    domain: str


@frozen
class DomainReopened:
    """A domain is no longer declined."""

    domain: str


@frozen
class WindowChanged:
    window: Window


@frozen
class RescoreRequested:
    pass


@frozen
class StopChanged:
    stopped: bool


@frozen
class PauseChanged:
    paused: bool


@frozen
class CaseAbandoned:
    pass


@frozen
class WorkRequested:
    work: WorkKind


@frozen
class WorkStarted:
    attempt: Attempt


@frozen
class WorkDropped:
    pass


@frozen
class Scored:
    candidate_set_id: str
    scores: Scores


@frozen
class ScoringFailed:
    failure: Failure


@frozen
class RefreshEnded:
    attempt: RefreshAttempt
    probes: tuple[Probe, ...] = ()
    failure: Failure | None = None


@frozen
class RefreshesCleared:
    """What the earlier refreshes were asked about no longer holds, so they can be made again."""


@frozen
class FailuresCleared:
    pass


@frozen
class CardDelivered:
    pass


@frozen
class CardWithdrawn:
    pass


@frozen
class TimeAdopted:
    adoption: Adoption


@frozen
class AdoptionEnded:
    """Something that the adoption rested on was taken back."""


@frozen
class TimeConfirmed:
    pass


Event = (
    (CaseOpened | FocusOpened | FocusClosed | ProbeAnswered | EvidenceChanged | OccupationGiven)
    | (DomainDeclined | WindowChanged | RescoreRequested | StopChanged | PauseChanged)
    | (CaseAbandoned | WorkRequested | WorkStarted | WorkDropped | Scored | ScoringFailed)
    | (RefreshEnded | FailuresCleared | CardDelivered | CardWithdrawn | TimeAdopted | TimeConfirmed)
    | (AnswerChanged | TopicReopened | OccupationWithdrawn | DomainReopened | RefreshesCleared)
    | AdoptionEnded
)
