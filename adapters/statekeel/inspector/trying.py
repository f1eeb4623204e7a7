"""Trying commands. All that has been tried is in the page's address, so the server keeps nothing.

The steps start from a machine's initial state, from a stored version, or from those of the trace.
"""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from typing import Final, NamedTuple

import msgspec
from attrs import define, evolve

from statekeel.check.subjects.machine import Node
from statekeel.check.traces import MAX_COMMANDS, encode
from statekeel.core import Accepted, Rejected, Trial, fold
from statekeel.core.machine import AnyMachine, Phased
from statekeel.core.properties import HistoryInvariant
from statekeel.host import Commit
from statekeel.host.redaction import describe
from statekeel.inputs import refuse_repeated_keys
from statekeel.inspector.counterexamples import Counterexample
from statekeel.inspector.players import MachinePlayer
from statekeel.inspector.site import NotFound, Site
from statekeel.inspector.steps import page_around
from statekeel.inspector.streams import head_of
from statekeel.inspector.systems import player_of
from statekeel.inspector.trees import Tree
from statekeel.inspector.values import contrast
from statekeel.store import InvalidValue

MAX_PATH_BYTES: Final = 2**20
_MAX_STEPS: Final = 1_000
_MAX_OFFERS: Final = 300
_LONG: Final = 48
_HISTORY_REPLAYED: Final = 2_000


@define
class Replaying(Exception):
    """The stored version hasn't been reached yet. Each time that it is asked for, it is nearer."""

    replayed: int
    version: int


class Origin(NamedTuple):
    """Where the steps start. With no `machine`, that is the trace."""

    machine: str = ""
    stream: str = ""
    version: int = 0


class Offer(NamedTuple):
    number: int
    title: str
    summary: str
    rejected: str
    """The code that it would be rejected with, if any."""


class Trying:
    """Raises `InvalidValue` for a `path` that isn't whole, `NotFound` and `Replaying`."""

    def __init__(self, site: Site, origin: Origin, path: str, at: int | None) -> None:
        self._site, self._origin, self._tried = site, origin, _unpack(path)
        self.tree = _tree_at(site, origin)
        self._json = self.tree.player.subject.json
        for parent, line in self._tried:
            self.tree.add(self._known(parent), self._json.decode(line))
        opening = (
            site.saved.at if isinstance(site.saved, Counterexample) and not origin.machine else 0
        )
        latest = len(self.tree.taken) - 1 if self._tried else opening
        self.at = latest if at is None else self._known(at)

    @property
    def path(self) -> str:
        packed = zlib.compress(msgspec.json.encode(self._tried)) if self._tried else b""
        return urlsafe_b64encode(packed).decode().rstrip("=")

    def choose(self, number: int) -> None:
        if not (chosen := self._offers()[number : number + 1]):
            raise InvalidValue("that command isn't on offer here")
        self._take(*chosen)

    def type(self, line: str) -> None:
        command = self._json.decode(line)
        refuse_repeated_keys(line)
        self._take(command)

    def trace(self) -> bytes:
        """The path to the present step, after the stored commands that came before it."""
        stored = [c.command for c in islice(_history(self._site, self._origin), MAX_COMMANDS + 1)]
        path = [self.tree.taken[number] for number in self.tree.path_to(self.at)]
        if len(commands := [*stored, *(each.command for each in path[1:])]) > MAX_COMMANDS:
            raise InvalidValue(f"a trace is limited to {MAX_COMMANDS:,} commands")
        broken = path[-1].step.broken
        return encode(self.tree.player.subject, commands, broken.name if broken else None)

    def page(self, at: Callable[[int], str]) -> dict[str, object]:
        """`at` gives the address of a step."""
        tree, here = self.tree, self.tree.taken[self.at]
        line, player = tree.line_through(self.at), tree.player
        place = line.index(self.at)
        offers, error = list[Offer](), ""
        try:
            offers = [*self._described(self._offers())]
        except Exception as raised:
            error = describe(raised)
        machine = None if player.is_system else self._site.machines.get(player.subject.name)
        return {
            "name": player.subject.name,
            "machine": machine,
            "origin": self._origin,
            "saved": None if self._origin.machine else self._site.saved,
            "line": line,
            "place": place,
            "at": at,
            "rows": [
                (n, tree.taken[line[n]].step, at(line[n]))
                for n in page_around(place, len(line) - 1)
            ],
            "forks": tree.forks(line),
            "step": here.step,
            "moved": (tree.taken[here.parent].step.phase, here.step.phase) if self.at else None,
            "members": player.members(here.node),
            "offers": offers,
            "offers_error": error,
            "example": self._example(offers),
            "forgets_history": self._origin.version > _HISTORY_REPLAYED
            and bool(machine and Trial.of(machine).memories),
        }

    def _known(self, number: int) -> int:
        if not 0 <= number < len(self.tree.taken):
            raise NotFound(f"There is no step {number}.")
        return number

    def _offers(self) -> list[object]:
        here = self.tree.taken[self.at]
        if here.step.broken:
            return []
        return [*dict.fromkeys(self.tree.player.offers(here.node))][:_MAX_OFFERS]

    def _described(self, commands: list[object]) -> Iterator[Offer]:
        player, firsts = self.tree.player, dict[str, object]()
        for number, command in enumerate(commands):
            (title, summary), code = player.name(command), ""
            first = firsts.setdefault(title, command)
            if isinstance(player, MachinePlayer) and len(summary) > _LONG and first is not command:
                summary = f"… {contrast(first, command)}"
            with suppress(Exception):  # It stays on offer, and taking it shows what went wrong.
                outcome = player.subject.outcome(self.tree.taken[self.at].node, command)
                code = outcome.code if isinstance(outcome, Rejected) else ""
            yield Offer(number, title, summary, code)

    def _example(self, offers: list[Offer]) -> str:
        """The JSON of a command, for a person to edit."""
        with suppress(InvalidValue, ValueError):
            best = min(offers, key=lambda each: bool(each.rejected))
            return self._json.encode(self._offers()[best.number]).decode()
        return ""

    def _take(self, command: object) -> None:
        if self.tree.taken[self.at].step.broken:
            raise InvalidValue("nothing can follow a step that broke a rule: go back first")
        line = msgspec.Raw(self._json.encode(command))
        self._tried.append((self.at, line))
        if len(self._tried) > _MAX_STEPS or len(msgspec.json.encode(self._tried)) > MAX_PATH_BYTES:
            self._tried.pop()
            limit = f"{_MAX_STEPS:,} commands and {MAX_PATH_BYTES >> 20} MiB"
            raise InvalidValue(f"an address holds up to {limit}: save the path, and open it")
        self.tree.add(self.at, command)
        self.at = len(self.tree.taken) - 1


def _unpack(path: str) -> list[tuple[int, msgspec.Raw]]:
    try:
        data = zlib.decompressobj().decompress(urlsafe_b64decode(path + "=="), MAX_PATH_BYTES)
        tried = msgspec.json.decode(data if path else b"[]", type=list[tuple[int, msgspec.Raw]])
    except (ValueError, zlib.error, msgspec.MsgspecError, RecursionError):
        raise InvalidValue("the path in this address is cut short or altered") from None
    if len(tried) > _MAX_STEPS:
        raise InvalidValue(f"an address holds up to {_MAX_STEPS:,} commands")
    return tried


def _tree_at(site: Site, origin: Origin) -> Tree:
    if not origin.machine:
        if not isinstance(site.saved, Counterexample):
            raise NotFound("There is no trace: start the inspector with --trace FILE.")
        return site.saved.tree.copy()
    if origin.machine not in (site.machines if origin.stream else site.checkables):
        raise NotFound(f"No machine is called {origin.machine!r}: give it with --machine.")
    if not origin.stream:
        player = player_of(site.checkables[origin.machine])
        return Tree.at(player, player.subject.start())
    machine = site.machines[origin.machine]
    if origin.version > _HISTORY_REPLAYED:
        others = [rule for rule in machine.invariants if not isinstance(rule, HistoryInvariant)]
        machine = evolve(machine, invariants=others)
    node = _stored_node(site, machine, origin)
    return Tree.at(MachinePlayer(machine, origin.stream), node, f"Version {origin.version:,}")


def _stored_node(site: Site, machine: AnyMachine, origin: Origin) -> Node[Phased]:
    """A stored state, with what the history invariants would remember by then."""
    replayer = site.replayer(machine.name)
    assert replayer
    head = head_of(site, machine.name, origin.stream)
    if origin.version > (head.version if head else 0):
        raise NotFound(f"The stream {origin.stream!r} has no version {origin.version}.")
    if (view := replayer.towards(origin.stream, origin.version)).version < origin.version:
        raise Replaying(view.version, origin.version)
    rules = [rule for rule in machine.invariants if isinstance(rule, HistoryInvariant)]
    state, memories = machine.initial, Trial.of(machine).memories
    for commit in _history(site, origin) if rules else ():
        after = Accepted(fold(machine, state, commit.events), commit.events)
        pairs = zip(rules, memories, strict=True)
        memories = tuple(rule.remember(was, state, commit.command, after)[1] for rule, was in pairs)
        state = after.state
    return view.state, memories


def _history(site: Site, origin: Origin) -> Iterator[Commit[object, object]]:
    if site.db and origin.stream:
        commits = site.db.repository(site.machines[origin.machine]).history(origin.stream)
        yield from takewhile(lambda commit: commit.version <= origin.version, commits)
