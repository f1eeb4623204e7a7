"""Interleaved timing. Rates drift on shared machines, so ratios are taken within each round."""

import gc
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROUNDS = 5
_SCRATCH = Path("build")  # Not the temporary folder, which may be in memory and never sync.


@dataclass
class Trial:
    documents: int
    folder: str
    rate: float = 0

    @contextmanager
    def timing(self, units_a_document: int) -> Iterator[None]:
        gc.collect()
        began = time.perf_counter()
        yield
        self.rate = self.documents * units_a_document / (time.perf_counter() - began)

    def time_each(self, units_a_document: int, play: Callable[[int], None], callers: int) -> None:
        with ThreadPoolExecutor(callers) as pool, self.timing(units_a_document):
            list((pool.map if callers > 1 else map)(play, range(self.documents)))


def compare(title: str, documents: int, contenders: Mapping[str, Callable[[Trial], None]]) -> None:
    """Print each contender's median rate, and the first one's rate as a multiple of it."""
    _SCRATCH.mkdir(exist_ok=True)
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for round_ in range(ROUNDS):
        for name in reversed(rates) if round_ % 2 else rates:
            with tempfile.TemporaryDirectory(dir=_SCRATCH.resolve()) as folder:
                contenders[name](trial := Trial(documents, folder))
            rates[name].append(trial.rate)
    first, *_ = rates.values()
    print(f"\n{title:<48}{'a second':>10}   first / this (range)")
    for name, own in rates.items():
        ratios = [ours / theirs for ours, theirs in zip(first, own, strict=True)]
        ratio = f"{median(ratios):6.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"  {name:<46}{median(own):>10,.0f}{'' if own is first else f' {ratio}'}", flush=True)
