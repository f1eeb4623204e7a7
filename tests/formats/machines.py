"""`python -m tests.formats.machines N` keeps a store with what each built-in machine writes.

Add one whenever a machine's revision rises, or a driver stores something new.
"""

import sys
from pathlib import Path

from statekeel.check.porting.vectors import Vectors
from statekeel.drivers.continuity import Continuity
from statekeel.drivers.evidence import Memories
from statekeel.host import connect
from tests.docs.specs import MACHINES

MESSAGES = [
    {"role": "user", "content": "Use batches of 17. 最多重试三次。"},
    {"role": "assistant", "content": "Agreed."},
]


def keep_every_event(repository, machine):
    """From the vectors, the path to the first step that gives each kind of event."""
    unseen = set(machine.reducer_of)
    for number, case in enumerate(Vectors(machine, ())):
        if unseen & {*map(type, getattr(case.outcome, "events", ()))}:
            path = []
            while case:
                path, case = [case.command, *path], case.before
            for command in path:
                unseen -= {*map(type, repository.execute(f"vector {number}", command).events)}
    assert not unseen


def use_drivers(db):
    chat = Memories(db).session("chat")
    chat.record(turn="1", cited=["port"])
    chat.observe("That's wrong.", turn="2")
    task = Continuity(db).task("task")
    task.enable()
    task.note("plan", "Batches of 17.", task.archive(MESSAGES).ids[:1])


if __name__ == "__main__":
    folder = Path(__file__).with_name(f"machines-{sys.argv[1]}")
    assert not folder.exists(), "a kept store is never made again"
    with connect(folder.as_uri()) as db:
        for machine in MACHINES.values():
            keep_every_event(db.repository(machine), machine)
        use_drivers(db)
