"""Faults in a machine. A command that is merely not allowed is a `Rejected` value instead."""

from attrs import define


class DefinitionError(Exception):
    """A machine's definition contradicts itself."""


@define
class Violation(Exception):
    """Deciding `command` in `state` gave `events`, which broke the rule called `name`."""

    name: str
    statement: str
    state: object
    command: object
    events: tuple[object, ...]

    def __str__(self) -> str:
        # Only the type is named: messages reach logs, and values may be private.
        return f"{type(self.command).__name__} broke {self.name}: {self.statement}"
