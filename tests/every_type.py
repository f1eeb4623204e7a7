"""A machine whose values hold every type that a field may."""

from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import IntEnum, StrEnum
from fractions import Fraction
from typing import Annotated, Literal
from uuid import UUID

import attrs
from pydantic import BaseModel
from typing_extensions import TypeAliasType

from statekeel.core import FrozenMap, JsonValue, Machine, Model, StoredAs, freeze, on, row


class Side(StrEnum):
    CREDIT = "credit"
    DEBIT = "debit"


class Tier(IntEnum):
    FREE = 0
    PAID = 1


class Address(BaseModel, frozen=True):
    city: str
    since: datetime | None = None


Ratio = Annotated[
    Fraction, StoredAs(tuple[int, int], Fraction.as_integer_ratio, lambda pair: Fraction(*pair))
]
StoredAddress = Annotated[
    Address,
    StoredAs(
        FrozenMap[str, JsonValue],
        lambda address: freeze(address.model_dump(mode="json")),
        Address.model_validate,
    ),
]


@attrs.frozen
class Line:
    net: Decimal
    gross: Decimal = attrs.Factory(lambda line: line.net, takes_self=True)


@dataclass(frozen=True, slots=True, kw_only=True)
class Sample:
    count: Annotated[int, "Any other metadata is ignored."] = 1
    score: float = 0.5
    price: Decimal = Decimal("1.50")
    key: UUID = UUID(int=1)
    at: datetime = datetime(2025, 1, 31, 9, 30, tzinfo=UTC)
    day: date | None = None
    wait: timedelta = timedelta(seconds=90)
    blob: bytes = b"hi"
    side: Side = Side.CREDIT
    tags: frozenset[str] = frozenset({"b", "a"})
    lines: frozenset[Line | float] = frozenset()
    stock: FrozenMap[int, tuple[Decimal, bool]] = field(default_factory=FrozenMap)
    quotas: FrozenMap[Tier, float] = field(default_factory=FrozenMap)
    owners: FrozenMap[UUID, str] = field(default_factory=FrozenMap)
    arguments: JsonValue = None
    share: Ratio = Fraction(1, 3)
    address: StoredAddress | None = None


@dataclass(frozen=True)
class Put:
    name: str
    sample: Sample
    at_ms: int = 0


@dataclass(frozen=True)
class Drop:
    name: str


@dataclass(frozen=True)
class Shelf:
    phase: TypeAliasType("Phase", Literal["open"]) = "open"
    samples: FrozenMap[str, Sample] = field(default_factory=FrozenMap)


Change = TypeAliasType("Change", Put | Drop)

FULL = Sample(
    score=-0.0,
    day=date(2024, 2, 29),
    lines=frozenset({Line(Decimal("1.0")), 2.0}),
    stock=FrozenMap({10: (Decimal("0.10"), True), 9: (Decimal(0), False)}),
    quotas=FrozenMap({Tier.PAID: 1e20}),
    owners=FrozenMap({UUID(int=2): "ann"}),
    arguments=freeze({"query": "refund", "limits": [1, 2.5, None], "__proto__": {}}),
    address=Address(city="Oslo", since=datetime(2020, 1, 1, tzinfo=UTC)),
)

MACHINE = Machine(
    name="shelf",
    initial=Shelf(),
    commands=Change,
    events=Change,
    table=[row("open", kind, lambda shelf, command: [command]) for kind in (Put, Drop)],
    reducers=[
        on(Put, lambda shelf, put: replace(shelf, samples=shelf.samples | {put.name: put.sample})),
        on(Drop, lambda shelf, drop: replace(shelf, samples=shelf.samples.without(drop.name))),
    ],
    model=Model(lambda shelf: [Put("a", Sample()), Put("a", FULL), Drop("a")]),
)
