"""`python -m benchmarks.simulation`: simulated people, through the rectification driver.

A person's life follows the reference engine's own idea at one secret minute. So this measures the
lifecycle and its arithmetic, and says nothing about real births.
"""

from dataclasses import dataclass
from random import Random
from statistics import fmean, median
from uuid import uuid4

from statekeel import rectification as r
from statekeel.drivers.rectification import Rectifying
from statekeel.drivers.rectification.chart import BirthChart, ChartEngine, middle_day
from statekeel.host import connect

PEOPLE = 200
_THIS_YEAR, _NOW_MS = 2026, 1_767_225_600_000


@dataclass
class Outcome:
    in_range: bool
    survived: bool
    width: int
    probes: int
    questions: int


def service() -> Rectifying:
    return Rectifying(connect("memory:", clock=lambda: _NOW_MS), ChartEngine())


def simulate(cases: Rectifying, minutes: int, wrong_percent: int, seed: int) -> Outcome:
    chance = Random(seed)
    date = r.Date(chance.randint(1955, 1995), chance.randint(1, 12), chance.randint(1, 28))
    window = r.Window(r.LocalTime(date, chance.randrange(24), chance.randrange(60)), 0, minutes)
    place = r.Place.of_degrees(chance.uniform(-55, 55), chance.uniform(-180, 180))
    secret = chance.randrange(minutes)
    chart = BirthChart(window, place, secret)
    years = [r.Interval(year) for year in range(date.year + 16, _THIS_YEAR)]
    told: set[r.LifeEvent] = set()

    def reply(focus: r.Focus) -> r.Command:
        if focus.probe:
            domain, year = focus.probe.semantic_key.split(":")
            is_wrong = chance.randrange(100) < wrong_percent
            says_yes = chart.expects(domain, middle_day(r.Interval(int(year)))) != is_wrong
            return r.Answer(focus.id, "yes" if says_yes else "no")
        if focus.domain == "occupation":
            return r.GiveOccupation(focus.id, "Teacher")
        domain = focus.domain or "career"
        lived = [
            r.LifeEvent(domain, year) for year in years if chart.expects(domain, middle_day(year))
        ]
        if not (untold := [event for event in lived if event not in told]):
            return r.Answer(focus.id, "no")
        told.add(event := chance.choice(untold))
        return r.AddEvidence((event,), focus.id)

    name, questions = uuid4().hex, 0
    shown = cases.send(name, r.Open(window, place))
    while isinstance(shown, r.Question):
        shown, questions = cases.send(name, reply(shown.focus)), questions + 1
    assert isinstance(shown, r.Delivery), shown
    inference, span = cases.state(name).inference_state, shown.credible_range
    return Outcome(
        span.first <= secret <= span.last,
        secret in inference.survivors(),
        span.last - span.first + 1,
        len(inference.answered_probes),
        questions,
    )


if __name__ == "__main__":
    print("| Window | Wrong answers | In the range | On a card | Width | Probes | All questions |")
    print("|--:|--:|--:|--:|--:|--:|--:|")
    for minutes in (31, 240):
        for wrong in (0, 10, 20):
            cases = service()
            runs = [simulate(cases, minutes, wrong, seed) for seed in range(PEOPLE)]
            kept = (
                f"{fmean(getattr(run, n) for run in runs):.1%}" for n in ("in_range", "survived")
            )
            counts = (
                f"{median(getattr(run, n) for run in runs):g}"
                for n in ("width", "probes", "questions")
            )
            print(f"| {minutes} | {wrong}% | {' | '.join((*kept, *counts))} |", flush=True)
