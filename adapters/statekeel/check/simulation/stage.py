"""What all the parts of one run share: its time, its choices, its story and its verdict."""

from collections.abc import Callable, Collection, Iterable
from contextvars import ContextVar
from typing import Final

from statekeel.check.clock import START_MS
from statekeel.check.simulation.choices import Choice, Choices
from statekeel.check.simulation.faults import Faults
from statekeel.check.simulation.loop import Loop, Signal
from statekeel.check.simulation.story import Kind, StoryEntry
from statekeel.store.records import Key

WHO: Final = ContextVar("who", default="scenario")
"""The name, in the story, of the process or the client whose code is running."""


class Stage:
    def __init__(
        self,
        seed: int,
        fixed: Iterable[Choice] | None,
        allowed: Collection[str],
        moved: Callable[[int], None],
    ) -> None:
        self.seed, self.loop = seed, Loop(self.fail, moved)
        self.choices = Choices(seed, fixed)
        self.faults = Faults(self.choices, allowed)
        self.story: list[StoryEntry] = []
        self.news = Signal(self.loop)
        """It rings for each entry in the story."""
        self.error: BaseException | None = None
        self.is_over = False
        self.calm_ms = 0
        """When the last trouble ends. Only from then on must workers be prompt."""
        self.skew_ms = 0
        """The furthest that any clock has been from the true one."""

    def now_ms(self) -> int:
        return START_MS + self.loop.elapsed_ms

    def tell(
        self,
        kind: Kind,
        key: Key | None,
        words: str,
        *values: object,
        who: str | None = None,
        states: tuple[object, object] | None = None,
    ) -> None:
        if not self.is_over:
            at_ms = self.loop.elapsed_ms
            self.story.append(StoryEntry(at_ms, who or WHO.get(), kind, key, words, values, states))
            self.news.ring()

    def trouble(self, for_ms: int = 0) -> None:
        self.calm_ms = max(self.calm_ms, self.now_ms() + for_ms)

    def fail(self, error: BaseException) -> None:
        """Ends the run. It doesn't raise, since the code under test might catch that."""
        if not self.is_over:
            self.error, self.is_over = error, True
