"""The things that can be checked. The checkers know them only through `Subject`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from statekeel.check.subjects.interface import Subject
from statekeel.check.subjects.machine import MachineSubject
from statekeel.check.systems.alone import has_work
from statekeel.core import System
from statekeel.core.machine import AnyMachine

if TYPE_CHECKING:
    from statekeel.check.subjects.system import SystemSubject

AnySubject: TypeAlias = Subject[Any, Any]
Checkable: TypeAlias = AnyMachine | System
"""What a checker's caller passes."""


def subject_of(checked: Checkable) -> AnySubject:
    """A new subject, which has seen nothing yet."""
    if isinstance(checked, System) or has_work(checked):
        return system_of(checked)
    return MachineSubject(checked)


def machines_of(subject: AnySubject) -> Mapping[str, AnyMachine]:
    """By name, those whose commands it takes."""
    if isinstance(subject, MachineSubject):
        return {subject.name: subject.machine}
    return cast("SystemSubject", subject).machines


def system_of(checked: Checkable) -> "SystemSubject":
    """A new subject for a system, or for a machine as a system of one."""
    # These import the worker, which a machine with nothing due has no need of.
    from statekeel.check.subjects.system import SystemSubject
    from statekeel.check.systems.world import SystemRules

    return SystemSubject(SystemRules(checked))
