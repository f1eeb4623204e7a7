"""A worker's hold on one stream of a batch. The kernel decides each move, and this records it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeAlias

from attrs import define

from statekeel.core.agenda import Agenda, Move
from statekeel.core.attempts import Moment
from statekeel.core.due import Due
from statekeel.core.machine import C, E, S
from statekeel.host.drafts import Draft
from statekeel.host.metadata import NO_METADATA, Stored, stored


@define(eq=False)
class Editor(Generic[S, C, E]):
    draft: Draft[S, C, E]
    at_ms: int
    _stamp: int
    _committed: Callable[[str, str, str], None]
    """It is told the machine, the command's class and the trace."""
    metadata: Stored = NO_METADATA
    due: Callable[[S], Iterable[Due[C]]] | None = None
    """A driver's own, in place of the machine's."""
    moves: list[Move[S, C, E]] | None = None
    """If it is a list, each move that has events is added to it."""
    _given: Agenda[S, C, E] | None = None

    @property
    def agenda(self) -> Agenda[S, C, E]:
        draft = self.draft
        if self.due is None:
            return draft.agenda
        if self._given is None or self._given.state is not draft.state:
            self._given = Agenda.given(draft.loader.machine, draft.state, self.due(draft.state))
        return self._given

    def carry(self, trace: str, metadata: Mapping[str, str] | None = None) -> None:
        """Store these with the commands from now on. The jobs that those begin keep the trace.

        Call it before taking the `moment` of a move. Raises `InvalidValue`, as `execute` does.
        """
        self.metadata = stored(metadata, trace) if trace or metadata else NO_METADATA

    def moment(self) -> Moment:
        return self.draft.moment(self.at_ms, self._stamp, self.metadata.trace)

    def add(self, move: Move[S, C, E]) -> None:
        """Raises `InvalidValue`, and adds nothing, if the move can't be stored."""
        self.draft.add_move(move, self.at_ms, self._stamp, self.metadata.json)
        if move.events:
            machine = self.draft.loader.machine.name
            self._committed(machine, type(move.command).__name__, self.metadata.trace)
            if self.moves is not None:
                self.moves.append(move)


AnyEditor: TypeAlias = Editor[Any, Any, Any]
