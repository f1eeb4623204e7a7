"""The laws of every machine, whatever its own invariants."""

from typing import Final, Generic

from statekeel.core import Accepted, Rejected, Trial, Violation, fold, step
from statekeel.core.machine import C, E, Machine, S
from statekeel.store import Codec, InvalidValue

LAWS: Final = {
    "deciding_is_deterministic": "The same state and command give the same outcome.",
    "a_step_leaves_its_state_alone": "No command, even if rejected, alters the state it is given.",
    "replay_equals_live": "Folding the stored events gives the live state.",
    "values_survive_the_codec": "States, commands and events read back as themselves.",
    "runs_are_repeatable": "A run that has failed fails again with the same commands.",
    "store_agrees": "A store gives the outcome and the state that the pure machine does.",
    "repeats_change_nothing": "A repeated id gives its first outcome, and writes nothing.",
}


def broken(law: str, detail: object = "") -> Violation:
    return Violation(law, f"{LAWS[law]} {detail}".strip(), None, None, ())


class Laws(Generic[S, C, E]):
    def __init__(self, machine: Machine[S, C, E]) -> None:
        self._machine, self._codec = machine, Codec(machine)
        self._latest: tuple[S, bytes, S] | None = None

    def step(
        self, trial: Trial[S, C, E], command: C
    ) -> tuple[Trial[S, C, E], Accepted[S, E] | Rejected]:
        """As `Trial.step`, with the laws checked too."""
        machine, codec = self._machine, self._codec
        try:
            (stored, state), sent = self._round_trip(trial.state), codec.command.encode(command)
            after, outcome = trial.step(command)
            if codec.state.encode(trial.state) != stored:
                raise broken("a_step_leaves_its_state_alone")
            if codec.command.decode(sent) != command:
                raise broken("values_survive_the_codec")
            if step(machine, trial.state, command) != outcome:
                raise broken("deciding_is_deterministic")
            if isinstance(outcome, Accepted):
                events = codec.events.decode(codec.events.encode(outcome.events))
                if events != outcome.events:
                    raise broken("values_survive_the_codec")
                self._round_trip(after.state)
                if fold(machine, state, events) != after.state:
                    raise broken("replay_equals_live")
        except InvalidValue as error:
            raise broken("values_survive_the_codec", f"({error})") from error
        return after, outcome

    def _round_trip(self, state: S) -> tuple[bytes, S]:
        """The latest is kept, since most steps begin with the state that the last one gave."""
        # Every run shares the initial state, and one that failed may have altered it.
        if self._latest is None or self._latest[0] is not state or state is self._machine.initial:
            stored = self._codec.state.encode(state)
            if (read := self._codec.state.decode(stored)) != state:
                raise broken("values_survive_the_codec")
            self._latest = (state, stored, read)
        return self._latest[1:]
