"""A user's program, with all four machines. It must pass `mypy --strict` when installed."""

import asyncio
from typing import assert_never

from statekeel import check, evidence, grade
from statekeel import rectification as r
from statekeel.core import Rejected
from statekeel.drivers.continuity import Continuity
from statekeel.drivers.evidence import Memories
from statekeel.drivers.grade import Grading, Stage, Task
from statekeel.drivers.rectification import Rectifying
from statekeel.host import connect


def grader(task: Task) -> list[grade.Viewpoint]:
    return [grade.Viewpoint("clarity", 4)]


class Engine:
    async def score(self, request: r.Request) -> r.Scores:
        size = request.window.minutes
        return r.Scores("1", (10,) * size, (), ((),) * size)

    def refresh(self, request: r.Request) -> list[r.Probe]:
        return []


def describe(shown: r.View | Rejected) -> str:
    match shown:
        case r.Delivery():
            return f"{shown.cards[0].share}%"
        case r.Question() | r.Waiting() | r.Unavailable() | r.Inactive():
            return shown.kind
        case Rejected():
            return shown.code
        case _:
            assert_never(shown)


with connect("sqlite:///state.db") as db:
    assert Grading(db, [Stage("draft", grader)]).run({"a.md": "# A"}).complete == ("a.md",)

    cases = Rectifying(db, Engine())
    cases.send("ada", r.Open(r.Window.of_block(r.Date(1990, 4, 3), "morning", 0), r.Place(0, 0)))
    assert describe(asyncio.run(cases.send_async("ada", r.Stop()))) == "100%"

    chat = Memories(db).session("chat")
    chat.record(turn="1", cited=["port"])
    assert asyncio.run(chat.observe_async("That's wrong.", turn="2")).corrected == "port"

    task = Continuity(db).task("migration")
    task.enable()
    task.archive([{"role": "user", "content": "Use batches of 17."}])
    found = task.search("batch")
    assert not isinstance(found, Rejected)
    assert "17" in found.hits[0].text

assert check.fuzz(evidence.MACHINE, runs=5).ok
