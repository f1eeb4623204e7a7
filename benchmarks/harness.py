"""What a contender is handed. `python -m benchmarks.harness JSON` runs one in its own process.

This imports little, since what it imports counts towards every contender's peak memory.
"""

import gc
import importlib
import json
import re
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Place:
    """A folder on a real disk, and if the contender's `store` is PostgreSQL, a database."""

    folder: str
    postgres: str

    def url(self, store: str) -> str:
        return {
            "memory": "memory:",
            "file": Path(self.folder, "store").as_uri(),
            "sqlite": f"sqlite:///{self.folder}/db",
            "postgres": self.postgres,
        }[store]


@dataclass
class Trial(Place):
    """One turn of one contender, which must time its work and then assert that it was done."""

    documents: int
    """The size of the job. A contender that learns it only by working sets it before the end."""
    fixture: Place | None = None
    rates: dict[str, float] = field(default_factory=dict)
    notes: dict[str, float] = field(default_factory=dict)
    """Other figures to report, by their units."""
    peak_bytes: int = 0

    @contextmanager
    def timing(self, units_a_document: float, part: str = "") -> Iterator[None]:
        """A trial that is slow to set up may time several parts, which get a table each."""
        gc.collect()
        began = time.perf_counter()
        yield
        self.rates[part] = self.documents * units_a_document / (time.perf_counter() - began)
        self.peak_bytes = peak_bytes()

    def time_each(self, units_a_document: int, play: Callable[[int], None], callers: int) -> None:
        with ThreadPoolExecutor(callers) as pool, self.timing(units_a_document):
            list((pool.map if callers > 1 else map)(play, range(self.documents)))


def peak_bytes() -> int:
    """The most resident memory that this process, or one that it has waited for, has had."""
    own, children = (
        resource.getrusage(who).ru_maxrss
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    if sys.platform == "darwin":
        return max(own, children)
    # Linux starts a process's ru_maxrss at its parent's.
    (own,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return max(int(own), children) * 1024


def _serve(order: dict) -> None:
    module, _, function = order["function"].partition(":")
    fixture = order["fixture"] and Place(**order["fixture"])
    trial = Trial(**order["place"], documents=order["documents"], fixture=fixture)
    getattr(importlib.import_module(f"benchmarks.{module}"), function)(trial, **order["options"])
    outcome = {"rates": trial.rates, "notes": trial.notes, "peak_bytes": trial.peak_bytes}
    print(f"\n{json.dumps(outcome)}")


if __name__ == "__main__":
    _serve(json.loads(sys.argv[1]))
