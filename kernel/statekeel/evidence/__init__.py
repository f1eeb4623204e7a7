"""Weigh an agent's memories by what happens to them. Start reading at `machine`."""

from statekeel.evidence.attribution import attribute, named_in
from statekeel.evidence.commands import Command, Observe, Record, Retract, Succeed, Turn
from statekeel.evidence.detection import count_phrases, is_correction
from statekeel.evidence.events import Event, Noted, Observed, Opened, Retracted, Succeeded
from statekeel.evidence.machine import MACHINE
from statekeel.evidence.pieces import KINDS, Cause, Evidence
from statekeel.evidence.state import State
from statekeel.evidence.tally import Tally, aggregate, ranked, reweight
from statekeel.evidence.tally_machine import TALLY, Counted

__all__ = [
    "KINDS",
    "MACHINE",
    "TALLY",
    "Cause",
    "Command",
    "Counted",
    "Event",
    "Evidence",
    "Noted",
    "Observe",
    "Observed",
    "Opened",
    "Record",
    "Retract",
    "Retracted",
    "State",
    "Succeed",
    "Succeeded",
    "Tally",
    "Turn",
    "aggregate",
    "attribute",
    "count_phrases",
    "is_correction",
    "named_in",
    "ranked",
    "reweight",
]
