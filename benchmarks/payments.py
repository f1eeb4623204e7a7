"""A machine that holds what services do: money, ids, times and a tool's JSON."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal
from uuid import UUID

from statekeel.core import JsonValue, Machine, on, row


@dataclass(frozen=True)
class Pay:
    id: UUID
    amount: Decimal
    at: datetime
    arguments: JsonValue


@dataclass(frozen=True)
class Account:
    phase: Literal["open"] = "open"
    total: Decimal = Decimal()
    last: Pay | None = None


MACHINE = Machine(
    name="payments",
    initial=Account(),
    commands=Pay,
    events=Pay,
    table=[row("open", Pay, lambda _, pay: [pay])],
    reducers=[on(Pay, lambda account, pay: Account("open", account.total + pay.amount, pay))],
)
