"""What a check reached."""

from attrs import Factory, define

from statekeel.check.failures import Failure, brief
from statekeel.core import Accepted, DefinitionError, Model, Rejected
from statekeel.core.machine import C, E, Machine, S


@define
class Report:
    """`rows` has each phase and command that was decided, rather than refused by the table."""

    steps: int = 0
    rows: set[tuple[str, str]] = Factory(set)
    rejections: set[str] = Factory(set)
    witnesses: set[str] = Factory(set)
    failure: Failure | None = None
    states: int | None = None
    at_bound: int | None = None
    complete: bool | None = None
    """For a search: whether it saw every state within the bounds."""

    @property
    def ok(self) -> bool:
        """A check that decided no command, or was cut short, has proved nothing."""
        return self.failure is None and self.complete is not False and bool(self.rows)

    def note(
        self, machine: Machine[S, C, E], before: S, command: C, outcome: Accepted[S, E] | Rejected
    ) -> None:
        if (kind := type(command)) in machine.cells[before.phase]:
            self.rows.add((before.phase, kind.__name__))
        if isinstance(outcome, Rejected):
            self.rejections.add(outcome.code)
        elif len(self.witnesses) < len(machine.witnesses):
            for witness in machine.witnesses:
                if witness.name not in self.witnesses and witness.happens(before, command, outcome):
                    self.witnesses.add(witness.name)

    def absorb(self, other: "Report") -> None:
        self.steps += other.steps
        self.rows |= other.rows
        self.rejections |= other.rejections
        self.witnesses |= other.witnesses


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
