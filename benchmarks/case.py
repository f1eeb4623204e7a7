"""How a case is declared. Functions are named, not imported, so no process loads another's peer."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field


@dataclass
class Call:
    """A function of this package, as "module:function". It takes a `Trial` and the options."""

    function: str
    options: dict[str, object] = field(default_factory=dict)


def call(function: str, **options: object) -> Call:
    return Call(function, options)


@dataclass
class Contender:
    """Its ratio is the rate of `against`, by default the case's first contender, over its own."""

    name: str
    call: Call
    _: KW_ONLY
    peer: bool = False
    documents: int | None = None
    """In place of the case's, for one that is much slower or quicker."""
    fixture: Call | None = None
    """Fills a place, once for each size in a run. The trial finds it at `trial.fixture`."""
    against: str | None = None
    at_least: float | None = None
    at_most: float | None = None
    max_mib: int | None = None
    max_ms: float | None = None


@dataclass
class Case:
    title: str
    unit: str
    """What its rates count."""
    documents: int
    contenders: Sequence[Contender]
    rounds: int = 5
