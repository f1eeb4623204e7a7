"""For `statekeel explore checks:SYSTEM` and `statekeel simulate checks:busy_day`."""

import asyncio
from decimal import Decimal
from typing import Literal, get_args

from attrs import evolve, frozen

from agent import CLIENTS, RUNS, Approve, Call, Command, Ending, Pay, Start, Stop
from budget import BUDGET
from handlers import handlers, meaning, scripted_model
from statekeel import core
from statekeel.check import World
from statekeel.core import Effect, FrozenMap, States, Stream, on, row


@frozen
class Provider:
    phase: Literal["open"] = "open"
    paid: FrozenMap[str, Decimal] = FrozenMap()


@frozen
class Transfer:
    key: str
    amount: Decimal


PROVIDER = core.Machine[Provider, Transfer, Transfer](
    name="provider",
    initial=Provider(),
    commands=Transfer,
    events=Transfer,
    table=[row("open", Transfer, lambda p, command: [] if command.key in p.paid else [command])],
    reducers=[on(Transfer, lambda p, event: evolve(p, paid=p.paid | {event.key: event.amount}))],
)


def pay(request: Pay, key: str) -> Effect[Command]:
    """The provider pays each key once. Even then, an error may be all that comes back."""
    answers = [meaning(request, status, at_ms=0) for status in (200, 429, 500)]
    return Effect(PROVIDER, "provider", Transfer(key, request.amount), answers=lambda _: answers)


@core.invariant("All that the provider has paid is reserved in the budget.")
def no_money_is_lost(states: States) -> bool:
    paid, reserved = states[PROVIDER]["provider"].paid, states[BUDGET]["refunds"].reserved
    return sum(paid.values()) <= sum(reserved.values())


@core.invariant("A run that was stopped leaves nothing done, and nothing reserved.")
def stopping_leaves_nothing(states: States) -> bool:
    stopped = [
        r for r in states[RUNS].values() if r.phase == r.ending not in ("done", "needs_help")
    ]
    return not any(run.done or run.id in states[BUDGET]["refunds"].reserved for run in stopped)


@core.goal("The workers alone end every run.", by=[core.WorkerMove])
def every_run_ends(states: States) -> bool:
    return all(run.phase in ("new", *get_args(Ending)) for run in states[RUNS].values())


NAMES = ["ann", "bob"]
SYSTEM = core.System(
    name="support",
    streams=[
        *(Stream(RUNS, n, given=[Start(n, "It broke.")], commands=CLIENTS) for n in NAMES),
        Stream(BUDGET, "refunds", commands=[]),
        Stream(PROVIDER, "provider", commands=[]),
    ],
    effects={Pay: pay},
    invariants=[no_money_is_lost, stopping_leaves_nothing],
    goals=[every_run_ends],
    symmetric=[NAMES],
)


class FakeShop:
    """It carries out each idempotency key once, and declines to refund a closed card."""

    def __init__(self) -> None:
        self.calls: dict[str, Call] = {}

    async def __call__(self, request: Call, key: str) -> int:
        await asyncio.sleep(1)
        if isinstance(request, Pay) and request.run == "closed-card":
            return 402
        self.calls.setdefault(key, request)
        return 200

    def standing(self, run: str, tool: str) -> int:
        """How many times the tool's effect was had, less the times that it was undone."""
        calls = (call for call in self.calls.values() if (call.run, call.tool) == (run, tool))
        return sum(-1 if call.undo else 1 for call in calls)


def busy_day(world: World) -> None:
    """Three customers want more than the budget has. Staff approve, and customers cancel."""
    shop, runs = FakeShop(), world.db.repository(RUNS)
    world.start_workers([RUNS, BUDGET], handlers(scripted_model, shop))

    def customer(run: str, refund: int) -> None:
        world.execute(RUNS, run, Start(run, f"I want ${refund} back."), command_id="start")
        world.wait_until(lambda: runs.get(run).phase == "waiting", hours=1)
        for action in world.choose([["approve"], ["approve", "cancel"], ["cancel"], []]):
            world.sleep_up_to(hours=2)
            command = Approve("staff", world.now_ms()) if action == "approve" else Stop("cancelled")
            world.execute(RUNS, run, command, command_id=action)

    for name, refund in {"ann": 30, "bob": 80, "closed-card": 10}.items():
        world.start_client(customer, name, refund)
    world.settle()

    reserved = world.db.repository(BUDGET).get("refunds").reserved
    for name, run in runs.states():
        assert run.phase in get_args(Ending)
        assert shop.standing(name, "refund") * run.refund <= reserved.get(name, 0)
        if run.phase != "needs_help":
            for tool in ("hold_order", "open_case", "refund"):
                assert shop.standing(name, tool) == (run.phase == "done")
            assert (name in reserved) == (run.phase == "done")
