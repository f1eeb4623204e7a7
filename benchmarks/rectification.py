"""`python -m benchmarks.rectification`: the time of an answer, in the largest window."""

import asyncio
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median

from statekeel import rectification as r
from statekeel.drivers.rectification import Rectifying
from statekeel.host import connect

MINUTES, PROBES, CASES = 1_440, 200, 30


class Noise:
    """The worst case: all priors are in use, and a probe expects a random half of the minutes."""

    def __init__(self) -> None:
        self.chance = Random(0)

    def score(self, request: r.Request) -> r.Scores:
        priors = tuple(self.chance.randint(10, 40) for _ in range(MINUTES))
        masks = (f"{self.chance.getrandbits(MINUTES):0{MINUTES}b}" for _ in range(PROBES))
        probes = tuple(r.Probe(f"career:{n}", "career", "?", yes) for n, yes in enumerate(masks))
        return r.Scores("1", priors, ("career",), tuple((m,) for m in range(MINUTES)), probes)

    def refresh(self, request: r.Request) -> list[r.Probe]:
        return []


def opened(cases: Rectifying, name: str) -> r.View:
    window = r.Window(r.LocalTime(r.Date(1990, 1, 1), 0, 0), 0, MINUTES)
    cases.send(name, r.Open(window, r.Place(0, 0)))
    events = tuple(r.LifeEvent(d, r.Interval(2015)) for d in ("career", "family", "finance"))
    return cases.send(name, r.AddEvidence(events))


async def answer_times(cases: Rectifying, *, use_async: bool) -> list[float]:
    times = []
    for name in (f"{use_async} {n}" for n in range(CASES)):
        shown = opened(cases, name)
        while isinstance(shown, r.Question) and shown.focus.probe:
            answer, began = r.Answer(shown.focus.id, "yes"), time.perf_counter()
            if use_async:
                shown = await cases.send_async(name, answer, wait=False)
            else:
                shown = cases.send(name, answer, wait=False)
            times.append(1_000 * (time.perf_counter() - began))
    return sorted(times)


if __name__ == "__main__":
    Path("build").mkdir(exist_ok=True)  # Not the temporary folder, which may never sync.
    with (
        tempfile.TemporaryDirectory(dir="build") as folder,
        connect(f"sqlite:///{folder}/a.db") as db,
    ):
        for use_async in (False, True):
            times = asyncio.run(answer_times(Rectifying(db, Noise()), use_async=use_async))
            print(
                f"{'async' if use_async else 'sync':<5} {len(times)} answers: median "
                f"{median(times):.1f} ms, 99th percentile {times[len(times) * 99 // 100]:.1f} ms"
            )
