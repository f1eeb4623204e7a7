"""For the model: values on each side of every limit, and at the turns of the calendar."""

from typing import Final

from attrs import evolve

from statekeel.rectification.evidence import Interval, LifeEvent
from statekeel.rectification.scores import Probe, Scores
from statekeel.rectification.window import Date, LocalTime, Window

_DATES: Final = (
    # The model's person is born on 29 February 2000.
    *(Interval(2000, 2, 28), Interval(2000, 2, 29), Interval(2000, 2), Interval(2000, 1)),
    *(Interval(2000), Interval(1999), Interval(2000, quarter=1), Interval(2100, 2, 29)),
    *(Interval(2015, month, 31) for month in (4, 6, 9, 11, 12)),
    *(Interval(2015, 4, 30), Interval(2015, 12, 32), Interval(2015, 13), Interval(2015, 0)),
    *(Interval(2015, quarter=5), Interval(2015, day=1), Interval(2015, 1, quarter=1)),
    *(Interval(9_000), Interval(9_001)),
)
_DAY: Final = Interval(2015, 6, 30)
_NEAR_THE_DAY: Final = (Interval(2015, 6), *(Interval(2015, quarter=n) for n in (2, 3)))

TEXTS: Final = ("x" * 2_000, "x" * 2_001)
TELLINGS: Final = (
    *((LifeEvent("career", when),) for when in _DATES),
    *((LifeEvent("career", _DAY), LifeEvent("career", when)) for when in _NEAR_THE_DAY),
    (LifeEvent("career", Interval(2015)), LifeEvent("career", Interval(2015, quarter=4))),
    *((LifeEvent("career", _DAY, note),) for note in TEXTS),
    (LifeEvent("career", _DAY),) * 201,
)
WINDOWS: Final = (
    *(Window(LocalTime(Date(1999, 12, 31), 23, 58), offset, 4) for offset in (-961, -960, 961)),
    *(Window(LocalTime(Date(year, 1, 30), 23, 59), 960, 4) for year in (999, 1_000)),
    *(Window(LocalTime(Date(2000, 1, 1), *time), 0, 4) for time in ((24, 0), (0, 60))),
)


def results_like(sound: Scores) -> list[Scores]:
    """Scores that differ from `sound` in one way each. About half are nonsense."""
    probe, names = sound.probes[0], ("", "n" * 200, "n" * 201)
    probes = (
        *(evolve(probe, semantic_key=name) for name in names),
        *(evolve(probe, domain=name) for name in names[1:]),
        *(evolve(probe, choice_frame=text) for text in (*TEXTS, " ")),
        *(evolve(probe, yes=yes) for yes in (probe.yes[1:], f"2{probe.yes[1:]}")),
    )
    return [
        *(evolve(sound, priors=(prior, *sound.priors[1:])) for prior in (9, 40, 41)),
        *(evolve(sound, engine_version=name) for name in names),
        *(_layered(sound, count) for count in (32, 33)),
        evolve(sound, signatures=sound.signatures[1:]),
        evolve(sound, layers=sound.layers[1:]),
        evolve(sound, layers=sound.layers[:1] * 2),
        evolve(sound, probes=(probe, probe)),
        *(evolve(sound, probes=(each,)) for each in probes),
        evolve(sound, probes=tuple(Probe(str(n), "", None, probe.yes) for n in range(1_001))),
    ]


def _layered(scores: Scores, count: int) -> Scores:
    signatures = ((0,) * count,) * len(scores.priors)
    return evolve(scores, layers=tuple(map(str, range(count))), signatures=signatures)
