"""A trace for each planted incident, which ships with the package and becomes a vector."""

import re
from importlib import import_module

from statekeel import check
from statekeel.check.porting.protocol import Reference
from statekeel.check.porting.survey import survey
from statekeel.check.porting.vectors import REGRESSIONS
from statekeel.check.traces import read, save
from statekeel.cli.lookup import BUILT_IN
from statekeel.core import step
from tests.docs.specs import MACHINES


def _incidents():
    for name in BUILT_IN:
        for title, (faulty, _) in import_module(
            f"tests.stateful.{name}_incidents"
        ).INCIDENTS.items():
            words = re.findall(r"[a-z0-9]+", title.lower().replace("'", ""))
            yield REGRESSIONS / faulty.name / f"incident-{'-'.join(words)}.jsonl", faulty


INCIDENTS = dict(_incidents())


def tells_apart(faulty, commands):
    """Whether a port with this fault would fail on `commands`."""
    right = [case.reply for case in Reference(MACHINES[faulty.name]).play(commands)]
    try:
        return [case.reply for case in Reference(faulty).play(commands)] != right
    except Exception:  # Its own invariants have noticed.
        return True


def is_current(path, faulty):
    try:
        return tells_apart(faulty, read(MACHINES[faulty.name], str(path))[1])
    except ValueError:  # It is missing, or a command has changed shape.
        return False


def find(faulty):
    """The shortest way to the harm; or, if that is an omission, to where the two first differ."""
    failure = check.explore(faulty).failure
    if failure and tells_apart(faulty, failure.commands):
        return failure.commands, failure.name
    machine = MACHINES[faulty.name]
    for place, road in survey(machine).roads(survey(machine).start):
        for command in machine.model.commands(place.state):
            if _outcome(faulty, place.state, command) != _outcome(machine, place.state, command):
                return [*road, command], None
    raise AssertionError("no step tells this incident from the real machine")


def _outcome(machine, state, command):
    try:
        return step(machine, state, command)
    except Exception as error:
        return error


def rewrite():
    """A search may take a minute, so a trace is kept for as long as it still shows its fault."""
    for path in set(REGRESSIONS.glob("*/incident-*.jsonl")) - set(INCIDENTS):
        path.unlink()
    for path, faulty in INCIDENTS.items():
        if not is_current(path, faulty):
            print(f"finding {path.parent.name}/{path.name}", flush=True)
            save(faulty, *find(faulty), str(path))
