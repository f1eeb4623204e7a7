"""All that is known about one task. Its messages' text is never here: only their ids are."""

from typing import Final, Literal

from attrs import frozen

Phase = Literal["open", "working", "stepping", "interrupted", "stalled", "complete"]
Purpose = Literal["exploring", "finishing"]
Interruption = Literal["budget", "operational"]
Stall = Literal["repeated_action", "no_new_evidence"]
Status = Literal["available", "partially_expired", "unavailable"]
Cause = Literal[
    "operational", "budget", "not_archived", "not_retrieved", "packed_out", "misread", "unknown"
]

MAX_NOTES: Final = 8
MAX_NOTE_CHARS: Final = 750
MAX_SOURCES: Final = 4
MAX_HITS: Final = 1024
MAX_AMOUNT: Final = 10**12
"""Of steps or tokens. No sum that the machine makes of them can leave the exact integers."""
FINISHING_STEPS: Final = 4
"""Write, validate, repair, and validate again."""
STALL_AT: Final = 4
EVIDENCE_KEPT: Final = 16
TRAIL_KEPT: Final = 8192


@frozen
class Limits:
    """The archive's size. The defaults for a batch are also the most that one attachment holds."""

    batches: int = 32
    batch_records: int = 256
    record_chars: int = 16_000

    @property
    def capacity(self) -> int:
        """How many records the archive holds, however many batches they came in."""
        return self.batches * self.batch_records


MAX_LIMITS: Final = Limits(batches=256)


@frozen
class Note:
    """A claim of the model's own. The sources of an `inherited` one are another task's records."""

    key: str
    content: str
    sources: tuple[str, ...] = ()
    inherited: bool = False


@frozen
class Batch:
    """Records that were archived together."""

    number: int
    ids: tuple[str, ...]
    digest: str
    """Of its records' digests, so that the text can be checked against the ledger."""


@frozen
class Archive:
    """The ledger of a task's archived messages. Their text is kept beside the state."""

    batches: tuple[Batch, ...] = ()
    stored: int = 0
    """How many batches were ever stored, which is also the latest one's number."""
    evicted: int = 0
    cut: int = 0
    """How many messages had some of their text left out."""
    dropped: int = 0
    gaps: int = 0
    """How many compactions failed, or had malformed history."""
    expired: tuple[str, ...] = ()
    """The cited records that were evicted or lost, as opposed to being still live."""

    @property
    def ids(self) -> list[str]:
        """Of every record that is still held, oldest first."""
        return [each for batch in self.batches for each in batch.ids]

    def batch_of(self, record: str) -> Batch | None:
        """The batch that holds the record with that id, or None if none does."""
        return next((batch for batch in self.batches if record in batch.ids), None)


@frozen
class Trail:
    """The records that searches found, and those that reached the model."""

    retrieved: tuple[str, ...] = ()
    delivered: tuple[str, ...] = ()


@frozen
class Grant:
    """The limits of one run. Each includes its reserve, which only finishing steps may spend."""

    steps: int
    tokens: int
    reserve_tokens: int
    reserve_steps: int = FINISHING_STEPS


@frozen
class Cost:
    """An amount of a budget."""

    steps: int = 0
    tokens: int = 0


@frozen
class Run:
    """One stretch of work on a task: its budget, what it has spent, and why it ended."""

    grant: Grant
    spent: Cost = Cost()
    overrun_tokens: int = 0
    """What its steps cost beyond what each was authorized. It is part of `spent`."""
    ended: Interruption | Stall | None = None


@frozen
class Step:
    """A step that the budget has allowed, and the tokens set aside for it."""

    number: int
    purpose: Purpose
    tokens: int


@frozen
class Progress:
    """How far the work has come, over all runs."""

    settled: int = 0
    trace: str = ""
    """A digest of the settled steps, in order."""
    action: str | None = None
    repeats: int = 0
    """How many steps in a row have had that action, and the same result."""
    artifact: str | None = None
    validated: bool = False
    failures: int = 0
    evidence: tuple[str, ...] = ()
    earlier_trace: str = ""
    """`trace` as it was before the latest step, by which a repeat of that step is known."""


@frozen
class Outcome:
    """A score, with the number and cost that its run had then. Only `annotations` ever changes."""

    name: str
    run: int
    passed: bool
    score: int
    cost: Cost
    cause: Cause | None
    annotations: tuple[str, ...] = ()


@frozen
class State:
    """The phase is the budget's. Memory works in every phase, if there is `consent`."""

    phase: Phase = "open"
    consent: Literal["unasked", "enabled", "opted_out"] = "unasked"
    limits: Limits = Limits()
    parent: str | None = None
    notes: tuple[Note, ...] = ()
    archive: Archive = Archive()
    trail: Trail = Trail()
    runs: tuple[Run, ...] = ()
    step: Step | None = None
    progress: Progress = Progress()
    outcomes: tuple[Outcome, ...] = ()

    @property
    def enabled(self) -> bool:
        """Whether the task may be recorded."""
        return self.consent == "enabled"

    def outcome(self, name: str, run: int) -> Outcome | None:
        """The score with that name in that run, or None if there is none."""
        return next((each for each in self.outcomes if (each.name, each.run) == (name, run)), None)
