"""All that one inspector knows: its machines, its store and its trace."""

from collections.abc import Iterable
from typing import Final

from statekeel.check.subjects import Checkable
from statekeel.check.systems.world import SystemRules
from statekeel.core.machine import AnyMachine, Machine
from statekeel.host import Database
from statekeel.host.loader import Loader
from statekeel.host.redaction import describe
from statekeel.inspector import built_in
from statekeel.inspector.counterexamples import Counterexample, read_counterexample
from statekeel.inspector.counting import Census
from statekeel.inspector.panels import Chart, Meter, Panel, Table, Views
from statekeel.inspector.replaying import Replayer
from statekeel.inspector.simulations import Simulation, is_simulation
from statekeel.store import Reader

_CACHE_SIZE: Final = 500


class NotFound(Exception):
    """An address names something that isn't there."""


class Site:
    def __init__(
        self,
        db: Database | None,
        given: Iterable[Checkable],
        views: Views,
        trace: str | None,
    ) -> None:
        if not isinstance(db, Database | None):
            raise TypeError(
                "the inspector takes what `host.connect` gives, or an async `db.blocking`"
            )
        self.db = db
        self.given = {each.name: each for each in given}
        # That has the machines that each sends to, too.
        self.own = {
            n: m for each in self.given.values() for n, m in SystemRules(each).machines.items()
        }
        self.own |= {n: each for n, each in self.given.items() if isinstance(each, Machine)}
        self.machines: dict[str, AnyMachine] = {m.name: m for m in built_in.MACHINES} | self.own
        self.checkables: dict[str, Checkable] = {**self.machines, **self.given}
        self._views = {**built_in.VIEWS, **views}
        self._replayers: dict[str, Replayer] = {}
        self.census = Census()
        self.saved: Counterexample | Simulation | None = None
        if trace and is_simulation(trace):
            self.saved = Simulation(trace)
        elif trace:
            self.saved = read_counterexample(trace, self.checkables)

    @property
    def store(self) -> Reader:
        if self.db is None:
            raise NotFound("There is no store: start the inspector with --store URL.")
        return self.db._store

    def replayer(self, name: str) -> Replayer | None:
        """None for an unknown machine. Unlike the host's own, its loader saves no snapshot."""
        if name in self.machines and name not in self._replayers:
            self._replayers[name] = Replayer(Loader(self.machines[name], self.store, _CACHE_SIZE))
        return self._replayers.get(name)

    def panels(self, state: object) -> list[Panel]:
        """The machine's own view of a state. A view that fails says so, and breaks no page."""
        try:
            return [*map(_plain, view(state))] if (view := self._views.get(type(state))) else []
        except Exception as error:
            return [Table("The machine's view failed", [[describe(error)]])]


def _plain(panel: object) -> Panel:
    """A panel of only text and numbers. A template would take some other objects for markup."""
    match panel:
        case Table(title, rows, header):
            cells = [["" if cell is None else _text(cell) for cell in row] for row in rows]
            return Table(_text(title), cells, [*map(_text, header)])
        case Chart(title, bars, marked):
            return Chart(_text(title), [(_text(a), float(b)) for a, b in bars], [*marked])
        case Meter(title, value, limit):
            return Meter(_text(title), float(value), float(limit))
    raise TypeError(f"a view gives a Table, a Chart or a Meter, not {type(panel).__name__}")


def _text(value: object) -> str:
    return str.__str__(str(value))
