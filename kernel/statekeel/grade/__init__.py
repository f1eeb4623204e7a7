"""Grade documents in stages, and resume at the one that failed. Start reading at `machine`."""

from statekeel.grade.answers import parse_answer, parse_markers
from statekeel.grade.commands import (
    Begin,
    Claim,
    Command,
    Expire,
    Fail,
    Import,
    Release,
    Renew,
    Report,
    Reset,
    SetCap,
)
from statekeel.grade.events import (
    CapChanged,
    Event,
    FailuresCleared,
    LeaseRenewed,
    ProgressImported,
    RoundCompleted,
    RoundStarted,
    StageAbandoned,
    StageFailed,
    StagePassed,
    StageStarted,
)
from statekeel.grade.fidelity import check_fidelity
from statekeel.grade.machine import MACHINE
from statekeel.grade.pipeline import Gate, Pipeline, Source, StageSpec, content_hash
from statekeel.grade.queries import Plan, Selection, due, select
from statekeel.grade.scoring import Category, Finding, Grade, Rubric, Viewpoint, assess
from statekeel.grade.standing import Standing, standing
from statekeel.grade.state import State

__all__ = [
    "MACHINE",
    "Begin",
    "CapChanged",
    "Category",
    "Claim",
    "Command",
    "Event",
    "Expire",
    "Fail",
    "FailuresCleared",
    "Finding",
    "Gate",
    "Grade",
    "Import",
    "LeaseRenewed",
    "Pipeline",
    "Plan",
    "ProgressImported",
    "Release",
    "Renew",
    "Report",
    "Reset",
    "RoundCompleted",
    "RoundStarted",
    "Rubric",
    "Selection",
    "SetCap",
    "Source",
    "StageAbandoned",
    "StageFailed",
    "StagePassed",
    "StageSpec",
    "StageStarted",
    "Standing",
    "State",
    "Viewpoint",
    "assess",
    "check_fidelity",
    "content_hash",
    "due",
    "parse_answer",
    "parse_markers",
    "select",
    "standing",
]
