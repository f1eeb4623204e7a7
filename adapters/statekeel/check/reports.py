"""What a check reached."""

from attrs import Factory, define

from statekeel.check.failures import Failure, brief
from statekeel.core import DefinitionError, Model
from statekeel.core.machine import C, E, Machine, S


@define
class Report:
    """What a check reached, and what it didn't."""

    failure: Failure | None = None
    steps: int = 0
    rows: set[tuple[str, str]] = Factory(set)
    """Each phase and command that was decided, rather than refused by the table."""
    missed_rows: list[tuple[str, str]] = Factory(list)
    accepted: set[str] = Factory(set)
    never_accepted: list[str] = Factory(list)
    rejections: set[str] = Factory(set)
    witnesses: set[str] = Factory(set)
    missed_witnesses: list[str] = Factory(list)
    invariants: int = 0
    goals: int = 0
    untested: list[str] = Factory(list)
    """The parts of invariants that no step put to the test."""
    steps_outside: int = 0
    """How many more steps were tried with commands that the model didn't offer there."""

    # Only a search has the rest.
    states: int | None = None
    bounds: dict[str, int] = Factory(dict)
    at_bound: int | None = None
    complete: bool | None = None
    """Whether it saw every state within the bounds."""
    unproved: dict[str, int] = Factory(dict)
    """For each goal that a bound has cut off, the number of states at which it did."""
    merged: int | None = None
    """With a canonical form, how many states were compared with the one that stands for them."""
    growing: list[str] = Factory(list)
    """If it was cut short, the numbers and collections in the state that were still growing."""

    @property
    def ok(self) -> bool:
        """A check that had no command accepted, or was cut short, has proved nothing."""
        return self.failure is None and self.complete is not False and bool(self.accepted)


def model_of(machine: Machine[S, C, E]) -> Model[S, C]:
    offered = list(machine.model.commands(machine.initial)) if machine.model else []
    if machine.model is None or not offered:
        raise DefinitionError(f"{machine.name} needs a model, to say which commands to try")
    for command in offered:
        if not any(type(command) is row.command for row in machine.table):
            raise DefinitionError(f"the model offers {brief(command)}, which is not a command")
    if machine.model.at_bound(machine.initial):
        raise DefinitionError("the initial state is at a bound; a bound's measure must count up")
    return machine.model
