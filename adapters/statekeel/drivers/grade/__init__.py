"""Grade documents with Python callables as stages, from a sync or an async host."""

from statekeel.drivers.grade.grading import Grading
from statekeel.drivers.grade.model import ModelGrader
from statekeel.drivers.grade.notices import Notice, Summary
from statekeel.drivers.grade.stages import GraderUnavailable, RateLimited, Stage, Task

__all__ = [
    "GraderUnavailable",
    "Grading",
    "ModelGrader",
    "Notice",
    "RateLimited",
    "Stage",
    "Summary",
    "Task",
]
