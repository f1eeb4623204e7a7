"""A saved simulation. Its file tells its story as text, so none of the user's code is run."""

import os
from typing import Final, Literal

from statekeel.check.sequences import Arrow, SequenceNote
from statekeel.check.simulation import saved
from statekeel.check.simulation.story import clock_text
from statekeel.inputs import opened
from statekeel.inspector.steps import BrokenRule, TimelineStep

_TONES: Final[dict[str, Literal["quiet", "warning"]]] = {
    "refusal": "warning",
    "error": "warning",
    "fault": "warning",
    "note": "quiet",
    "process": "quiet",
}


def is_simulation(path: str) -> bool:
    """A trace may come down a pipe, which can't be read twice."""
    if not os.path.isfile(path):
        return False
    with opened(path) as file:
        first_key = file.read(256).partition(b":")[0]
    # A tool that formats JSON may have sorted the keys.
    return b'"simulation"' in first_key or (path.endswith(".json") and b'"trace"' not in first_key)


class Simulation:
    def __init__(self, path: str) -> None:
        run = saved.read(path)
        self.file, self.scenario, self.seed = os.path.basename(path), run.scenario, run.seed
        self.broken = BrokenRule(run.broke, run.statement)
        self.steps = [TimelineStep(0, "Start", tone="quiet")]
        self.steps += (_step(*each) for each in enumerate(run.story, 1))
        self.steps[-1].broken, self.steps[-1].tone = self.broken, "fault"


def _step(number: int, line: saved.StoryLine) -> TimelineStep:
    stream = f"{line.machine}/{line.stream}" if line.stream else ""
    facts = {"time": clock_text(line.elapsed_ms), "who": line.who, "stream": stream}
    step = TimelineStep(number, line.who, line.text, facts["time"], _TONES.get(line.kind, ""))
    step.facts = {name: fact for name, fact in {**facts, "what": line.text}.items() if fact}
    step.told_changes = line.changes
    if stream and line.kind in ("commit", "refusal", "attempt"):
        moves = (each.removeprefix("phase: ") for each in line.changes if each.startswith("phase:"))
        step.marks = [
            Arrow(line.who, stream, line.text),
            *(SequenceNote(stream, each) for each in moves),
        ]
    else:
        step.marks = [SequenceNote(line.who, line.text)]
    return step
