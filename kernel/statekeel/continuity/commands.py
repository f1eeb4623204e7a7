"""What can be asked of a task."""

from typing import Literal

from attrs import frozen

from statekeel.continuity.state import Grant, Limits, Note, Purpose

Kind = Literal[
    "user", "assistant", "tool", "clarification", "system", "reasoning", "media", "malformed"
]


@frozen
class Entry:
    """One piece of a departing message. `digest` stands for what would be stored of it.

    It is `cut` if some of the message's text is left out after it.
    """

    kind: Kind
    id: str = ""
    digest: str = ""
    hidden: bool = False
    cut: bool = False


@frozen
class Hit:
    """A ranked record, and what it would cost to deliver."""

    id: str
    tokens: int


@frozen
class Enable:
    """Opt in. A host's default, as opposed to a user's choice, says `unless_opted_out`."""

    limits: Limits | None = None
    unless_opted_out: bool = False


@frozen
class OptOut:
    """Keep and recall nothing more. What is kept already stays."""


@frozen
class Branch:
    """Begin as a branch of `parent`, with its notes."""

    parent: str
    limits: Limits
    notes: tuple[Note, ...]


@frozen
class WriteNote:
    """`live` has the sources that are still in context, and `damaged` the unreadable batches."""

    key: str
    content: str
    sources: tuple[str, ...] = ()
    live: tuple[str, ...] = ()
    damaged: tuple[int, ...] = ()


@frozen
class Capture:
    """A compaction, with all that departs, oldest first."""

    entries: tuple[Entry, ...]


@frozen
class FailCapture:
    """A compaction went ahead, but these records couldn't be stored."""

    ids: tuple[str, ...] = ()


@frozen
class Recall:
    """Pack two rankings, each best first, into `tokens`. `damaged` is as in `WriteNote`.

    `live_is_whole` is false if some of the live messages couldn't be read, and so weren't searched.
    """

    keyword: tuple[Hit, ...]
    dense: tuple[Hit, ...]
    tokens: int
    damaged: tuple[int, ...] = ()
    live_is_whole: bool = True


@frozen
class Read:
    """Deliver one record."""

    id: str
    live: bool = False
    damaged: tuple[int, ...] = ()


@frozen
class NewQuestion:
    """What was recalled so far has no bearing on the next score."""


@frozen
class Start:
    """Begin a run with that budget."""

    grant: Grant


@frozen
class Authorize:
    """Ask for a step that is to cost at most `tokens`."""

    purpose: Purpose
    tokens: int


@frozen
class Settle:
    """What the step really cost, with digests of what it did and of what came back."""

    step: int
    tokens: int
    action: str
    result: str


@frozen
class RecordArtifact:
    """Say what digest the task's work now has."""

    digest: str


@frozen
class RecordValidation:
    """`evidence` is a digest of what the validator said about `artifact`."""

    artifact: str
    passed: bool
    evidence: str


@frozen
class Complete:
    """The work is done."""


@frozen
class Interrupt:
    """The host has had to stop, or has found that an earlier process did."""


@frozen
class Resume:
    """Go on under a new grant. `trace` is the digest of the steps that the host will go on from."""

    grant: Grant
    trace: str


@frozen
class Score:
    """Judge the latest run. `evidence` has the records that a right answer needed."""

    name: str
    passed: bool
    score: int
    evidence: tuple[str, ...] = ()
    operational: bool = False


@frozen
class Annotate:
    """Keep a finding with the score that has that name, in that run."""

    name: str
    run: int
    text: str


Command = (
    Enable
    | OptOut
    | Branch
    | WriteNote
    | Capture
    | FailCapture
    | Recall
    | Read
    | NewQuestion
    | Start
    | Authorize
    | Settle
    | RecordArtifact
    | RecordValidation
    | Complete
    | Interrupt
    | Resume
    | Score
    | Annotate
)
