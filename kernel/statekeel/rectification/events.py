"""What can happen to a case."""

from attrs import frozen

from statekeel.rectification.evidence import LifeEvent
from statekeel.rectification.focus import Closure, Focus
from statekeel.rectification.inference import AnsweredProbe, RefreshAttempt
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
class EvidenceChanged:
    """Event `number` was added or corrected, or with None, withdrawn."""

    number: int
    event: LifeEvent | None


@frozen
class OccupationGiven:
    occupation: str


@frozen
class DomainDeclined:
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
class TimeConfirmed:
    pass


Event = (
    (CaseOpened | FocusOpened | FocusClosed | ProbeAnswered | EvidenceChanged | OccupationGiven)
    | (DomainDeclined | WindowChanged | RescoreRequested | StopChanged | PauseChanged)
    | (CaseAbandoned | WorkRequested | WorkStarted | WorkDropped | Scored | ScoringFailed)
    | (RefreshEnded | FailuresCleared | CardDelivered | CardWithdrawn | TimeAdopted | TimeConfirmed)
)
