"""A small world for checking a tally: every kind of evidence, and four sessions.

Only the count of corrections decides what a tally accepts. The canonical form leaves out the
other counts once they are past a few, so a search covers any amount of other evidence.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Final

from attrs import evolve

from statekeel.core import Bound, Model
from statekeel.evidence.commands import Retract
from statekeel.evidence.pieces import KINDS, Evidence
from statekeel.evidence.tally import USES_COUNTED, Tally, ranked, reweight

# By code point U+FF21 is below U+1F600, and in UTF-16 it is above: a port must notice.
_SESSIONS: Final = ("a", "b", "\uff21", "\U0001f600")
_COMMANDS: Final[tuple[Evidence | Retract, ...]] = (
    *(Evidence("e", "seen", "m", session, "", 0) for session in _SESSIONS),
    *(Evidence("e", kind, "m", "a", "", 0) for kind in KINDS[1:]),
    Evidence("e", "correction", "m", "b", "", 0),
    Evidence("", "seen", "m", "a", "", 0),
    Evidence("e", "seen", "", "a", "", -1),
    Evidence("e", "seen", "m", "", "", 0),
    Evidence("e", "seen", "m", "a", "", -1),
    Retract("e"),
)


def _form(tally: Tally) -> object:
    uses = min(tally.success + tally.reuse, USES_COUNTED + 1)
    return tally.seen > 0, min(tally.read + tally.cite, 2), uses, tally.correction, tally.sessions


# A query's vectors are named after its function, and need a type for each value.
def importance(tally: Tally) -> int:
    return tally.importance


def merge(first: Tally, second: Tally) -> Tally:
    return first + second


def ranking(tallies: tuple[tuple[str, Tally], ...]) -> tuple[str, ...]:
    return tuple(memory for memory, _ in ranked(dict(tallies)))


def _queries(tally: Tally) -> Iterator[Callable[[], object]]:
    # The first is exactly half way between two millionths, and the second is past every cap.
    halved = Tally(seen=9, read=63, correction=1, sessions=_SESSIONS[:1])
    worn = Tally(1, 2, 3, 4, 5, 9 * 10**9, _SESSIONS[1:])
    for each in (halved, worn, evolve(worn, correction=0), tally):
        yield partial(importance, each)
        yield partial(merge, each, halved)
        yield partial(ranking, (*((memory, each) for memory in _SESSIONS[::-1]), ("new", Tally())))
        yield from (partial(reweight, score, each.importance) for score in (0.75, -0.25))


MODEL: Final = Model[Tally, Evidence | Retract](
    lambda tally: _COMMANDS,
    bounds=(Bound("corrections", 4, lambda tally: tally.correction),),
    canonical=_form,
    queries=_queries,
)
