"""A store, held to what each stream of a system does."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from statekeel.check.failures import Failure
from statekeel.check.subjects.interface import Subject
from statekeel.check.subjects.storing import StoreMirror
from statekeel.check.systems.moves import Place
from statekeel.check.systems.parts import Node
from statekeel.check.systems.progress import Made
from statekeel.check.systems.world import SystemRules

Play = Callable[..., Failure | None]


class SystemMirror:
    """`plays` has the `play` of a `StoreMirror` for each machine."""

    def __init__(self, world: SystemRules, subject: Subject[Node, object], plays: dict[str, Play]):
        self._world, self._subject, self._plays = world, subject, plays

    def play(self, commands: Sequence[object], *, disturb_every: int = 1) -> Failure | None:
        sent = {place: [*stream.given] for place, stream in self._world.streams.items()}
        for place, command in self._commits(commands):
            sent.setdefault(place, []).append(command)
        for place, its in sent.items():
            if failure := self._plays[place.machine](its, disturb_every=disturb_every):
                return self._subject.failure(failure.name, failure.statement, commands)
        return None

    def _commits(self, moves: Sequence[object]) -> Iterator[tuple[Place, object]]:
        node = self._subject.start()
        for move in moves:
            node, outcome = self._subject.step(node, move)
            if isinstance(outcome, Made):
                yield from ((each.place, each.command) for each in outcome.done)


@contextmanager
def mirrored(
    world: SystemRules, subject: Subject[Node, object], url: str
) -> Iterator[SystemMirror]:
    with ExitStack() as stack:
        plays: dict[str, Play] = {
            name: stack.enter_context(closing(StoreMirror(machine, url))).play
            for name, machine in world.machines.items()
        }
        yield SystemMirror(world, subject, plays)
