"""A worker's hold on one stream of a batch. The kernel decides each move, and this records it."""

from typing import Any, Generic, TypeAlias

from attrs import define

from statekeel.core.agenda import Agenda, Move
from statekeel.core.attempts import Moment
from statekeel.core.machine import C, E, S
from statekeel.host.drafts import Draft


@define(eq=False)
class Editor(Generic[S, C, E]):
    draft: Draft[S, C, E]
    at_ms: int
    _stamp: int
    _outcomes: list[tuple[str, str, str]]

    @property
    def agenda(self) -> Agenda[S, C, E]:
        return self.draft.agenda

    def moment(self) -> Moment:
        return self.draft.moment(self.at_ms, self._stamp)

    def add(self, move: Move[S, C, E]) -> None:
        """Raises `InvalidValue`, and adds nothing, if the move can't be stored."""
        self.draft.add_move(move, self.at_ms, self._stamp)
        if move.events:
            machine = self.draft.loader.machine.name
            self._outcomes.append((machine, type(move.command).__name__, "committed"))


AnyEditor: TypeAlias = Editor[Any, Any, Any]
