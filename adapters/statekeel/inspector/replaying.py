"""A stream's state at any version, however long the stream.

A store keeps only the latest snapshot, so an earlier state takes a replay from the start. No page
waits for all of that: each replays for a moment and leaves checkpoints, and the next goes on from
them. From then on, every version is a few commits from a checkpoint.
"""

import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Final

from statekeel.host.loader import AnyLoader, View

_SECONDS_A_PAGE: Final = 0.1
_STRIDE: Final = 250
_CHECKPOINTS: Final = 512
_STREAMS: Final = 8


class Replayer:
    def __init__(self, loader: AnyLoader) -> None:
        self.loader = loader
        self._checkpoints: Callable[[str], dict[int, View[Any]]] = lru_cache(_STREAMS)(lambda _: {})

    def towards(self, stream: str, version: int) -> View[Any]:
        """The stream at `version`, or at an earlier one if time ran out or it has no such one."""
        loader, kept = self.loader, self._checkpoints(stream)
        deadline = time.monotonic() + _SECONDS_A_PAGE
        known = [*kept.values(), *loader.snapshots([stream]).values()]
        starts = sorted((v for v in known if v.version <= version), key=lambda each: each.version)
        view = starts.pop() if starts else loader.blank
        while True:
            wanted = min(version - view.version, _STRIDE)
            page = loader.store.read(loader.machine.name, stream, view.version, max(wanted, 1))
            if page.continues != view.stamp:  # The stream was erased, or the store restored.
                kept.pop(view.version, None)
                view = starts.pop() if starts else loader.blank
                continue
            if not (wanted and page.records):
                return view
            view = loader.catch_up(stream, view, page, page.records[-1].version, keep=False)
            if len(kept) >= _CHECKPOINTS:
                for dropped in sorted(kept)[::2]:
                    kept.pop(dropped, None)
            kept[view.version] = view
            if view.version == version or time.monotonic() > deadline:
                return view
