"""The things that can be checked. The checkers know them only through `Subject`."""

from typing import Any, TypeAlias

from statekeel.check.subjects.interface import Subject
from statekeel.check.subjects.machine import MachineSubject
from statekeel.core.machine import AnyMachine

AnySubject: TypeAlias = Subject[Any, Any]
Checkable: TypeAlias = AnyMachine
"""What a checker's caller passes."""


def subject_of(checked: Checkable) -> AnySubject:
    """A new subject, which has seen nothing yet."""
    return MachineSubject(checked)
