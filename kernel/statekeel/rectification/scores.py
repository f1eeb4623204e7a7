"""What an engine answers, and how nonsense is told from it."""

import re
from collections.abc import Container, Sequence
from typing import Final

from attrs import evolve, frozen

from statekeel.rectification.evidence import MAX_TEXT, is_blank

MIN_PRIOR: Final = 10
MAX_PRIOR: Final = 40
MAX_PROBES: Final = 1_000
MAX_LAYERS: Final = 32
_MAX_NAME: Final = 200

_is_mask = re.compile("[01]*").fullmatch


def mask(minutes: Container[int], size: int) -> str:
    """A set of minutes as text: for each of a window's `size` minutes, 1 if it is in the set."""
    return "".join("1" if minute in minutes else "0" for minute in range(size))


@frozen
class Probe:
    """A yes-or-no question. The `choice_frame` is its wording, and without one it can't be put."""

    semantic_key: str
    domain: str
    choice_frame: str | None
    yes: str
    """The `mask` of the minutes that expect "yes"."""

    @property
    def is_framed(self) -> bool:
        """Whether it has a wording that isn't blank."""
        return not is_blank(self.choice_frame or "")


@frozen
class Scores:
    """A prior and a signature for each minute. A signature has a number for each of `layers`.

    A layer that has a domain's name says which minutes an event in that domain could tell apart.
    """

    engine_version: str
    priors: tuple[int, ...]
    layers: tuple[str, ...]
    signatures: tuple[tuple[int, ...], ...]
    probes: tuple[Probe, ...] = ()


def without_blank_frames(probes: Sequence[Probe]) -> tuple[Probe, ...]:
    """The probes as events hold them, with None for each frame that is blank."""
    return tuple(probe if probe.is_framed else evolve(probe, choice_frame=None) for probe in probes)


def scores_problem(scores: Scores, size: int) -> str | None:
    if not len(scores.priors) == len(scores.signatures) == size:
        return "there must be one prior and one signature for each minute"
    if not all(MIN_PRIOR <= prior <= MAX_PRIOR for prior in scores.priors):
        return "a prior is from 10 to 40"
    if len(scores.layers) > MAX_LAYERS or not _are_names([scores.engine_version], scores.layers):
        return "the version and up to 32 distinct layers need names of 1 to 200 characters"
    if any(len(signature) != len(scores.layers) for signature in scores.signatures):
        return "a signature has one number for each layer"
    return probes_problem(scores.probes, size)


def probes_problem(probes: Sequence[Probe], size: int) -> str | None:
    if len(probes) > MAX_PROBES or not _are_names([probe.semantic_key for probe in probes]):
        return "up to 1,000 probes need distinct keys of 1 to 200 characters"
    if any(len(p.domain) > _MAX_NAME or len(p.choice_frame or "") > MAX_TEXT for p in probes):
        return "a domain has at most 200 characters, and a choice frame 2,000"
    if not all(len(probe.yes) == size and _is_mask(probe.yes) for probe in probes):
        return "a probe's mask has a 0 or a 1 for each minute"
    return None


def _are_names(*groups: Sequence[str]) -> bool:
    return all(
        len(set(names)) == len(names) and all(1 <= len(name) <= _MAX_NAME for name in names)
        for names in groups
    )
