"""Making one run of a scenario, and comparing two that should be the same."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from contextvars import Context
from itertools import zip_longest
from typing import Final, NamedTuple, TypeAlias

from statekeel.check.simulation.choices import Choice
from statekeel.check.simulation.monitor import Monitor
from statekeel.check.simulation.patches import BLOCKED_SECONDS, Blocked, Patches
from statekeel.check.simulation.processes import Cluster
from statekeel.check.simulation.stage import Stage
from statekeel.check.simulation.story import RuleBroken, StoryEntry, clock_text
from statekeel.check.simulation.world import World
from statekeel.core import DefinitionError
from statekeel.host.urls import open_store
from statekeel.inputs import InputError
from statekeel.memory import MemoryStore
from statekeel.store.interface import Store, all_heads

Scenario: TypeAlias = Callable[[World], object]

_MOST_IDLE_STEPS: Final = 500_000
_LONGEST_MS: Final = 200 * 365 * 86_400_000


class SimulatedRun(NamedTuple):
    stage: Stage
    monitor: Monitor
    broken: RuleBroken | None


class Runner:
    """Makes runs of one scenario. With no `stores`, each run has a new one in memory."""

    def __init__(
        self, scenario: Scenario, faults: Collection[str], patches: Patches, stores: Sequence[Store]
    ) -> None:
        self._scenario, self._faults = scenario, faults
        self._patches, self._stores = patches, stores

    def run(self, seed: int, fixed: Iterable[Choice] | None) -> SimulatedRun:
        """Raises what shows that the scenario is badly written, rather than that it has failed."""
        stage = Stage(seed, fixed, self._faults, self._patches.move_to)
        self._patches.begin(stage.loop, seed)
        cluster = Cluster(stage, self._stores or [MemoryStore()])
        try:
            Context().run(stage.loop.spawn, lambda: self._play(World(cluster), stage))
            _drive(stage)
        except Blocked as blocked:
            stage.fail(blocked)
        finally:
            stage.is_over = True
            stage.loop.finish()
            self._patches.end()
            for store in self._stores[:1]:
                for machine, stream in cluster.written:
                    store.erase(machine, stream)
        return SimulatedRun(
            stage, cluster.monitor, None if stage.error is None else _as_broken(stage.error)
        )

    def _play(self, world: World, stage: Stage) -> None:
        self._scenario(world)
        if world._settled_at is None:
            world.settle()
        elif world._settled_at < len(stage.story) or not world._are_clients_done():
            world.settle(ms=0)  # It may have timers that recur.
        stage.is_over = True


@contextmanager
def runner_of(scenario: Scenario, faults: Collection[str], url: str | None) -> Iterator[Runner]:
    with ExitStack() as stack:
        stores = []
        if url not in (None, "memory:"):
            # Two connections, so that rivals learn of each other's commits through the store.
            stores = [stack.enter_context(closing(open_store(url, create=True))) for _ in "12"]
            if any(any(all_heads(stores[0], name)) for name in stores[0].machines()):
                raise InputError("a simulation erases what it writes, so it needs an empty store")
        yield Runner(scenario, faults, stack.enter_context(Patches()), stores)


def _drive(stage: Stage) -> None:
    loop, told, told_at = stage.loop, 0, 0
    while not stage.is_over:
        if not loop.step() or loop.elapsed_ms > _LONGEST_MS:
            stage.fail(
                RuleBroken("the_scenario_ends", "It waits for something that never happens.")
            )
        elif loop.steps - told_at > _MOST_IDLE_STEPS:
            if len(stage.story) == told:
                statement = f"Something ran {_MOST_IDLE_STEPS:,} times over, and nothing happened."
                stage.fail(RuleBroken("nothing_spins", statement))
            told, told_at = len(stage.story), loop.steps


def _as_broken(error: BaseException) -> RuleBroken:
    if isinstance(error, Blocked):
        cause = f"held the simulation's one thread for {BLOCKED_SECONDS:g} seconds"
        raise InputError(f"{RuleBroken.of(error).origin} {cause}: does it wait on a real lock?")
    # Pytest's own outcomes aren't exceptions. One of them is a failed assertion.
    is_failure = isinstance(error, Exception) or type(error).__name__ == "Failed"
    if isinstance(error, InputError | DefinitionError) or not is_failure:
        raise error
    return RuleBroken.of(error)


def difference(first: SimulatedRun, second: SimulatedRun) -> RuleBroken | None:
    """What shows that two runs with the same choices weren't the same."""
    for one, other in zip_longest(first.stage.story, second.stage.story):
        if one is None or other is None or (one[:6] != other[:6] and _gist(one) != _gist(other)):
            return _undetermined(one, other)
    one, other = (each.broken and each.broken.name for each in (first, second))
    if one != other:
        statement = f"The same run broke {one or 'nothing'}, and then {other or 'nothing'}."
        return RuleBroken("runs_are_deterministic", f"{statement} {_ADVICE}")
    return None


_ADVICE: Final = "Make each fake inside the scenario, and use no real thread or outside state."


def _undetermined(one: StoryEntry | None, other: StoryEntry | None) -> RuleBroken:
    ends = [each for each in (one, other) if each and each.kind in ("return", "error")]
    what = f"The handler {ends[0].values[0]}" if ends else "The scenario, or a handler,"
    lines = " and then\n".join(f"  {_line(each)}" for each in (one, other))
    statement = f"{what} isn't deterministic. {_ADVICE} The same seed gave\n{lines}"
    return RuleBroken("runs_are_deterministic", statement)


def _gist(entry: StoryEntry) -> str:
    """Errors and requests may mention objects by their addresses, which differ harmlessly."""
    return re.sub(r"\b0x[0-9a-f]+", "", repr(entry[:6]))


def _line(entry: StoryEntry | None) -> str:
    return f"{clock_text(entry.elapsed_ms)} {entry.who} {entry.text}" if entry else "nothing more"
