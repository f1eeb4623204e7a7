"""Grade documents with Python callables as stages, from a sync or an async host."""

from statekeel.drivers.grade.grading import Grading
from statekeel.drivers.grade.model import ModelGrader
from statekeel.drivers.grade.notices import Notice, Summary
from statekeel.drivers.grade.stages import GraderUnavailable, Stage, Task
from statekeel.worker import RateLimited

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
