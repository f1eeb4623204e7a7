"""The common workload: ten commands take a document through three stages and two retries."""

from dataclasses import dataclass
from typing import Protocol

SCRIPT = (
    ("start",), ("succeed", 98),
    ("start",), ("fail", "timeout"), ("retry",), ("succeed", 97),
    ("start",), ("fail", "error"), ("retry",), ("succeed", 96),
)  # fmt: skip
STAGES = 3
CAP = 3
DOCUMENTS_A_BATCH = 100

EXPECTED = (STAGES, 0, 96)
"""Stages completed, consecutive failures and score, which every contender must end with."""


@dataclass
class Progress:
    completed: int = 0
    failures: int = 0
    score: int = 0


class Model(Progress):
    """With guards and actions, for the libraries that bind a machine to an object."""

    def is_last(self, score: int) -> bool:
        return self.completed + 1 == STAGES

    def below_cap(self) -> bool:
        return self.failures < CAP

    def passed(self, score: int) -> None:
        self.completed += 1
        self.failures, self.score = 0, score

    def broke(self, reason: str) -> None:
        self.failures += 1


def check(progress: Progress) -> None:
    assert (progress.completed, progress.failures, progress.score) == EXPECTED


class Inputs(Protocol):
    def start(self) -> None: ...
    def succeed(self, score: int) -> None: ...
    def fail(self, reason: str) -> None: ...
    def retry(self) -> None: ...


def play(document: Inputs) -> None:
    """`SCRIPT` as plain calls, which is quicker for a peer than looking up names."""
    document.start()
    document.succeed(98)
    document.start()
    document.fail("timeout")
    document.retry()
    document.succeed(97)
    document.start()
    document.fail("error")
    document.retry()
    document.succeed(96)


def after(progress: dict, name: str, *arguments: object) -> dict:
    """One command, for the workflow engines, whose steps are functions of a plain state."""
    completed, failures = progress["completed"], progress["failures"]
    if name == "succeed":
        return {"completed": completed + 1, "failures": 0, "score": arguments[0]}
    assert name != "retry" or failures < CAP
    return {
        "completed": completed,
        "failures": failures + (name == "fail"),
        "score": progress["score"],
    }
