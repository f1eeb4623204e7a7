"""Two small machines with every kind of due work: an order, and the stock that it reserves."""

from typing import Literal

from attrs import evolve, frozen

from statekeel.core import Job, Machine, Rejected, Retry, Send, Timer, invariant, on, row


@frozen
class Stock:
    phase: Literal["open"] = "open"
    held: int = 0


@frozen
class Reserve:
    amount: int


@frozen
class Reserved:
    amount: int


def reserve(stock, command):
    if stock.held + command.amount > 100:
        return Rejected("sold_out", "there isn't that much left")
    return [Reserved(command.amount)]


STOCK = Machine(
    name="stock",
    initial=Stock(),
    commands=Reserve,
    events=Reserved,
    table=[row("open", Reserve, reserve)],
    reducers=[on(Reserved, lambda stock, event: Stock(held=stock.held + event.amount))],
)

Phase = Literal["new", "quoting", "offered", "reserving", "done", "lapsed", "failed", "cancelled"]


@frozen
class Order:
    phase: Phase = "new"
    item: str = ""
    price: int = 0
    until_ms: int = 0
    note: str = ""
    in_doubt: bool = False


@frozen
class Ask:
    item: str


@frozen
class Place:
    item: str


@frozen
class Quote:
    price: int
    until_ms: int = 10**15


@frozen
class Go:
    phase: Phase
    note: str = ""
    in_doubt: bool = False


@frozen
class Note:
    text: str


@frozen
class Became:
    order: Order


def quote(order, command):
    if command.price == 0:
        return Rejected("free", "nothing is free")
    return [Became(evolve(order, phase="offered", price=command.price, until_ms=command.until_ms))]


def go(order, command):
    return [
        Became(evolve(order, phase=command.phase, note=command.note, in_doubt=command.in_doubt))
    ]


def note(order, command):
    return [] if command.text == order.note else [Became(evolve(order, note=command.text))]


@invariant("A price isn't negative.")
def price_is_not_negative(order):
    return order.price >= 0


def give_up(why):
    return Go("failed", why.reason, why.in_doubt)


def quoting(order, **options):
    defaults = {"gave_up": give_up, "retry": Retry(3, first_ms=1_000), "timeout_ms": 60_000}
    return Job("quote", Ask(order.item), **defaults | options)


def due(order):
    if order.phase == "quoting":
        yield quoting(order)
    if order.phase == "offered":
        yield Timer("lapse", order.until_ms, Go("lapsed"))
    if order.phase == "reserving":
        yield Send(
            "reserve",
            STOCK,
            order.item,
            Reserve(order.price),
            replied=lambda outcome: Go("failed" if isinstance(outcome, Rejected) else "done"),
        )


_ALL = Phase.__args__

ORDER = Machine(
    name="order",
    initial=Order(),
    commands=Place | Quote | Go | Note,
    events=Became,
    table=[
        row(_ALL, Place, lambda _, command: [Became(Order("quoting", command.item))], to="quoting"),
        row("quoting", Quote, quote, to="offered"),
        row(_ALL, Go, go, to=_ALL),
        row(_ALL, Note, note),
    ],
    reducers=[on(Became, lambda order, event: event.order)],
    invariants=[price_is_not_negative],
    due=due,
)
HANDLERS = {Ask: lambda request, attempt: Quote(5)}


def order_with(*items, **options):
    """The order machine, in which `items` are due while it is quoting."""
    if options:
        return evolve(
            ORDER, due=lambda o: [quoting(o, **options)] if o.phase == "quoting" else due(o)
        )
    return evolve(ORDER, due=lambda order: items if order.phase == "quoting" else ())
