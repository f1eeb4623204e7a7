"""A commit never holds a value that another host would read as a different one."""

import html
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

import attrs
import pytest

from statekeel.core import Machine, on, row
from statekeel.core.values import MAX_INT
from statekeel.host import connect
from statekeel.store import InvalidValue
from tests import every_type
from tests.every_type import Put, Sample, Side


@dataclass(frozen=True)
class Account:
    phase: Literal["open"] = "open"
    balance: int = 0


@dataclass(frozen=True)
class Post:
    side: Side
    amount: int
    memo: str = ""


@attrs.frozen
class Posted:
    side: Side
    amount: int
    memo: str = attrs.field(converter=html.escape)


def posted(account, event):
    change = -event.amount if event.side is Side.DEBIT else event.amount
    return replace(account, balance=account.balance + change)


ACCOUNT = Machine(
    name="account",
    initial=Account(),
    commands=Post,
    events=Posted,
    table=[row("open", Post, lambda account, post: [Posted(post.side, post.amount, post.memo)])],
    reducers=[on(Posted, posted)],
)


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (Post("debit", 5), r"invalid command: Post\.side must be Side, not str"),
        (Post(Side.DEBIT, 5, "a&b"), r"invalid events: Posted\.memo would change"),
        (Post(Side.CREDIT, MAX_INT), r"invalid state: Account\.balance is past the limit"),
    ],
    ids=["command", "event", "state"],
)
def test_an_inexact_value_is_refused_and_leaves_nothing(url, open_again, command, complaint):
    accounts = connect(open_again(url)).repository(ACCOUNT)
    accounts.execute("a", Post(Side.CREDIT, 1))
    with pytest.raises(InvalidValue, match=complaint):
        accounts.execute("a", command, command_id="1")
    assert accounts.execute("a", Post(Side.CREDIT, 1), command_id="1").version == 2
    assert connect(open_again(url)).repository(ACCOUNT).load("a") == (Account(balance=2), 2)


def test_a_retry_must_be_identical_and_not_merely_equal():
    shelves = connect("memory:").repository(every_type.MACHINE)

    def put(price, at_ms):
        return shelves.execute("a", Put("a", Sample(price=Decimal(price)), at_ms), command_id="1")

    put("1.0", 1)
    assert put("1.0", 2).repeated
    assert put("1.00", 1).code == "command_id_reused"
