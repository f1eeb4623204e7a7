"""Define a state machine once, as pure values and functions.

A command is *decided* against a state, giving events or a rejection, and the events are *folded*
into the next state. Time, ids and the results of slow work all arrive inside commands, so the same
definition serves a store, a fuzzer and a port.
"""

from statekeel.core.due import Due, Job, JobFailure, Retry, Send, Timer
from statekeel.core.errors import DefinitionError, Violation
from statekeel.core.frozen import FrozenMap, JsonValue, freeze, thaw
from statekeel.core.goals import WorkerMove, eventually, goal, strongly_fair, weakly_fair
from statekeel.core.lease import Lease
from statekeel.core.machine import Machine
from statekeel.core.model import Bound, Model
from statekeel.core.outcome import Accepted, Decision, Rejected
from statekeel.core.properties import (
    history_invariant,
    invariant,
    must_accept,
    must_reject,
    step_invariant,
    witness,
)
from statekeel.core.shapes import OmitDefault, StoredAs
from statekeel.core.stepping import fold, step
from statekeel.core.system import Effect, States, Stream, System
from statekeel.core.table import SAME, on, row
from statekeel.core.trial import Trial

__all__ = [
    "SAME",
    "Accepted",
    "Bound",
    "Decision",
    "DefinitionError",
    "Due",
    "Effect",
    "FrozenMap",
    "Job",
    "JobFailure",
    "JsonValue",
    "Lease",
    "Machine",
    "Model",
    "OmitDefault",
    "Rejected",
    "Retry",
    "Send",
    "States",
    "StoredAs",
    "Stream",
    "System",
    "Timer",
    "Trial",
    "Violation",
    "WorkerMove",
    "eventually",
    "fold",
    "freeze",
    "goal",
    "history_invariant",
    "invariant",
    "must_accept",
    "must_reject",
    "on",
    "row",
    "step",
    "step_invariant",
    "strongly_fair",
    "thaw",
    "weakly_fair",
    "witness",
]
