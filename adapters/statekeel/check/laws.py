"""The laws of every machine, whatever its own invariants."""

from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Final, Generic, TypeVar

from statekeel.check.source.purity import Elsewhere
from statekeel.core import Accepted, Rejected, Violation, fold
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.stepping import transition
from statekeel.store import Codec, InvalidValue

N = TypeVar("N")
T = TypeVar("T")

STORE_LAWS: Final = {
    "store_agrees": "A store gives the outcome and the state that the pure machine does.",
    "repeats_change_nothing": "A repeated id gives its first outcome, and writes nothing.",
}
LAWS: Final = {
    "deciding_is_deterministic": "The same state and command give the same outcome.",
    "a_step_leaves_its_state_alone": "No command, even if rejected, alters the state it is given.",
    "replay_equals_live": "Folding the stored events gives the live state.",
    "values_survive_the_codec": "States, commands and events read back as themselves.",
    "canonical_form_keeps_behaviour": "States with the same canonical form behave alike.",
    "due_is_accepted": "The command of a timer, a reply or a job that is given up is accepted.",
    "due_ends": "Such a command ends what was due.",
    "results_fit_the_table": "The table has a row for a job's result wherever the job is due.",
    "work_comes_to_rest": "Left alone, the worker finishes all but what is meant to recur.",
    **STORE_LAWS,
}


def broken(law: str, detail: object = "") -> Violation:
    return Violation(law, f"{LAWS[law]} {detail}".strip(), None, None, ())


class Laws(Generic[S, C, E]):
    """Values are compared by their JSON, since `==` takes 1 for True.

    The codec itself refuses to write a value that would read back as another.
    """

    def __init__(
        self, machine: Machine[S, C, E], codec: Codec[S, C, E], functions: Iterable[FunctionType]
    ) -> None:
        self._machine, self._codec, self._elsewhere = machine, codec, Elsewhere(functions)

    def around(self, state: S, command: C, step: Callable[[], tuple[N, T]]) -> tuple[N, T]:
        """What `step` gives: a node, and the outcome of `command`. Raises if a law is broken."""
        codec = self._codec
        try:
            stored, sent = codec.state.encode(state), codec.command.encode(command)
            node, outcome = step()
            if codec.state.encode(state) != stored:
                raise broken("a_step_leaves_its_state_alone")
            read, _ = codec.state.decode(stored), codec.command.decode(sent)
            reply = self._reply(outcome)
            self._check_repeatable(state, command, reply)
            if isinstance(outcome, Accepted):
                events = codec.events.decode(reply[0])
                if codec.state.encode(fold(self._machine, read, events)) != reply[1]:
                    raise broken("replay_equals_live")
        except InvalidValue as error:
            raise broken("values_survive_the_codec", f"({error})") from error
        return node, outcome

    def _check_repeatable(self, state: S, command: C, reply: tuple[bytes, ...]) -> None:
        machine = self._machine
        if cell := machine.cells[state.phase].get(type(command)):
            again, used = self._elsewhere.call(lambda: transition(machine, cell, state, command))
            if used:
                raise broken("deciding_is_deterministic", f"This step uses {used}.")
            if self._reply(again) != reply:
                is_stable = self._reply(transition(machine, cell, state, command)) == reply
                cause = "This step depends on the order of a set, or on a hash." * is_stable
                raise broken("deciding_is_deterministic", cause)

    def _reply(self, outcome: object) -> tuple[bytes, ...]:
        if isinstance(outcome, Rejected):
            return (outcome.code.encode(),)
        assert isinstance(outcome, Accepted)
        return self._codec.events.encode(outcome.events), self._codec.state.encode(outcome.state)
