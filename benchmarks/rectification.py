"""Answers, in the largest window."""

import asyncio
from random import Random

from benchmarks.harness import Trial
from statekeel import rectification as r
from statekeel.drivers.rectification import Rectifying
from statekeel.host import connect

MINUTES, PROBES, ANSWERS = 1_440, 200, 3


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


def answers(trial: Trial, store: str, *, use_async: bool = False) -> None:
    """Each case's first answers, which are the slowest, since nothing is yet eliminated."""

    async def play(cases: Rectifying) -> None:
        views = {str(n): opened(cases, str(n)) for n in range(trial.documents)}
        with trial.timing(ANSWERS):
            for name, shown in views.items():
                for _ in range(ANSWERS):
                    answer = r.Answer(shown.focus.id, "yes")
                    shown = (
                        await cases.send_async(name, answer)
                        if use_async
                        else cases.send(name, answer)
                    )
        assert {len(cases.state(name).inference_state.answered_probes) for name in views} == {
            ANSWERS
        }

    with connect(trial.url(store)) as db:
        asyncio.run(play(Rectifying(db, Noise())))
