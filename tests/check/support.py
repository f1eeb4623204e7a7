"""A support agent as a system: two runs, the budget that they share, and a payment provider.

A model plans, two tools run in parallel, and a refund needs an approval, which has a reminder and
an expiry. `support(bug)` plants one of `BUGS`.
"""

from decimal import Decimal
from typing import Literal, get_args

from attrs import evolve, frozen

from statekeel import core
from statekeel.core import Effect, FrozenMap, Job, Rejected, Retry, Send, Stream, Timer, on, row
from statekeel.worker import RateLimited

HOUR = 3_600_000


@frozen
class Became:
    fields: "Run"


@frozen
class Budget:
    phase: Literal["open"] = "open"
    limit: Decimal = Decimal(100)
    held: FrozenMap[str, Decimal] = FrozenMap()


@frozen
class Reserve:
    run: str
    amount: Decimal


@frozen
class Unreserve:
    run: str


@frozen
class Holding:
    held: FrozenMap[str, Decimal]


@frozen
class Bank:
    phase: Literal["up", "busy"] = "up"
    paid: FrozenMap[str, Decimal] = FrozenMap()


@frozen
class Pay:
    key: str
    amount: Decimal


@frozen
class Paid:
    key: str
    amount: Decimal


Phase = Literal[
    "new", "planning", "calling", "waiting", "reserving", "refunding", "pausing", "releasing",
    "done", "cancelled", "expired", "failed", "in_doubt",
]  # fmt: skip
ENDS = ("new", "done", "cancelled", "expired", "failed", "in_doubt")


@frozen
class Run:
    phase: Phase = "new"
    id: str = ""
    tools: frozenset[str] = frozenset()
    amount: Decimal = Decimal(0)
    asked_ms: int = 0
    reminded: bool = False
    cancelling: bool = False
    tries: int = 0


@frozen
class Start:
    id: str


@frozen
class Planned:
    tools: frozenset[str]
    amount: Decimal


@frozen
class ToolDone:
    tool: str
    at_ms: int


@frozen
class Remind:
    pass


@frozen
class Approve:
    at_ms: int


@frozen
class Cancel:
    pass


@frozen
class Refunded:
    pass


@frozen
class Throttled:
    pass


@frozen
class Go:
    phase: Phase


@frozen
class Plan:
    pass


@frozen
class Tool:
    name: str


@frozen
class Refund:
    run: str
    amount: Decimal


BUGS = {
    "money": "money_is_held",
    "cancel drops the refund": "money_is_held",
    "doubt is ignored": "money_is_held",
    "no idempotency key": "money_is_held",
    "approval races expiry": "approval_is_in_time",
    "never released": "only_refunds_are_held",
    "overspend": "budget_is_kept",
    "endless retry": "work_comes_to_rest",
    "endless counted retry": "work_comes_to_rest",
}


def became(run, **changes):
    return [Became(evolve(run, **changes))]


def answers(request):
    if isinstance(request, Tool):
        return [ToolDone(request.name, at_ms=1_000)]
    tools = frozenset({"order", "customer"})
    return [Planned(tools, Decimal(amount)) for amount in (0, 30, 80)]


def budget_machine(bug):
    def reserve(budget, command):
        others = 0 if bug == "overspend" else sum(budget.held.values())
        if others + command.amount > budget.limit:
            return Rejected("over_budget", "there isn't that much left")
        return [Holding(budget.held | {command.run: command.amount})]

    @core.invariant("No more is held than the limit.")
    def budget_is_kept(budget):
        return sum(budget.held.values()) <= budget.limit

    return core.Machine(
        name="budget",
        initial=Budget(),
        commands=Reserve | Unreserve,
        events=Holding,
        table=[
            row("open", Reserve, reserve),
            row("open", Unreserve, lambda b, command: [Holding(b.held.without(command.run))]),
        ],
        reducers=[on(Holding, lambda budget, event: evolve(budget, held=event.held))],
        invariants=[budget_is_kept],
    )


def pay(bank, command):
    if not command.key:
        return [Paid(f"payment {len(bank.paid)}", command.amount)]
    return [] if command.key in bank.paid else [Paid(command.key, command.amount)]


@frozen
class Switch:
    pass


BANK = core.Machine(
    name="bank",
    initial=Bank(),
    commands=Pay | Switch,
    events=Paid | Switch,
    table=[
        row("up", Pay, pay),
        row("busy", Pay, lambda bank, command: Rejected("rate_limited", "try later")),
        row(["up", "busy"], Switch, lambda bank, command: [command], to=["up", "busy"]),
    ],
    reducers=[
        on(Paid, lambda bank, event: evolve(bank, paid=bank.paid | {event.key: event.amount})),
        on(Switch, lambda bank, _: evolve(bank, phase="busy" if bank.phase == "up" else "up")),
    ],
)


def run_machine(bug, budget):
    def gave_up(why):
        if bug in ("endless retry", "endless counted retry"):
            return Go("pausing")
        return Go("in_doubt" if why.in_doubt and bug != "doubt is ignored" else "releasing")

    def reserved(outcome):
        return Go("failed" if isinstance(outcome, Rejected) else "refunding")

    def due(run):
        if run.phase == "planning":
            yield Job("plan", Plan(), gave_up=lambda why: Go("failed"))
        for tool in sorted(run.tools):
            yield Job(f"tool {tool}", Tool(tool), gave_up=lambda why: Go("failed"))
        if run.phase == "waiting":
            yield Timer("expire", run.asked_ms + 24 * HOUR, Go("expired"))
            if not run.reminded:
                yield Timer("remind", run.asked_ms + HOUR, Remind())
        if run.phase == "reserving":
            yield Send("reserve", budget, "budget", Reserve(run.id, run.amount), replied=reserved)
        if run.phase == "refunding":
            yield Job("refund", Refund(run.id, run.amount), gave_up=gave_up, retry=Retry(4))
        if run.phase == "pausing":
            yield Timer("pause", run.asked_ms + HOUR, Go("refunding"))
        if run.phase == "releasing":
            end = Go("cancelled" if run.cancelling else "failed")
            yield Send("release", budget, "budget", Unreserve(run.id), replied=lambda _: end)

    def tool_done(run, command):
        if left := run.tools - {command.tool}:
            return became(run, tools=left)
        phase = "waiting" if run.amount else "done"
        return became(run, phase=phase, tools=left, asked_ms=command.at_ms)

    def approve(run, command):
        if command.at_ms >= run.asked_ms + 24 * HOUR and bug != "approval races expiry":
            return Rejected("too_late", "the request has expired")
        return became(run, phase="reserving")

    def cancel(run, command):
        if run.phase in ("refunding", "pausing", "releasing"):
            if bug == "cancel drops the refund":
                return became(run, phase="releasing", cancelling=True)
            return [] if run.cancelling else became(run, cancelling=True)
        return became(run, phase="cancelled", tools=frozenset())

    def go(run, command):
        if command.phase == "releasing" and bug == "never released":
            return became(run, phase="failed")
        tries = run.tries + (command.phase == "pausing" and bug == "endless counted retry")
        return became(run, phase=command.phase, tools=frozenset(), tries=tries)

    def throttled(run, command):
        return became(run, phase="releasing") if run.cancelling else Rejected("retry", "again")

    @core.step_invariant("An approval comes before the expiry.", on=Approve)
    def approval_is_in_time(before, command, after):
        return command.at_ms < before.asked_ms + 24 * HOUR

    @core.goal("The worker alone ends every run.", by=[core.WorkerMove])
    def every_run_ends(run):
        return run.phase in ENDS

    phases = get_args(Phase)
    working = [phase for phase in phases if phase not in ENDS]
    return core.Machine(
        name="run",
        initial=Run(),
        commands=Start | Planned | ToolDone | Remind | Approve | Cancel | Refunded | Throttled | Go,
        events=Became,
        table=[
            row("new", Start, lambda r, c: became(r, phase="planning", id=c.id), to="planning"),
            row(
                "planning",
                Planned,
                lambda r, c: became(r, phase="calling", tools=c.tools, amount=c.amount),
                to="calling",
            ),
            row("calling", ToolDone, tool_done, to=["calling", "waiting", "done"]),
            row("waiting", Remind, lambda run, _: became(run, reminded=True)),
            row("waiting", Approve, approve, to="reserving"),
            row(working, Cancel, cancel, to=phases),
            row("refunding", Refunded, lambda run, _: became(run, phase="done"), to="done"),
            row("refunding", Throttled, throttled, to="releasing"),
            row(working, Go, go, to=phases),
        ],
        reducers=[on(Became, lambda run, event: event.fields)],
        invariants=[approval_is_in_time],
        goals=[every_run_ends],
        due=due,
        model=core.Model(lambda run: [Start("run"), Approve(HOUR), Cancel()], answers=answers),
    )


def support(bug=None, names=("run-a", "run-b"), symmetric=True, attempts=2):
    budget = budget_machine(bug)
    runs = run_machine(bug, budget)

    def refund(request, key):
        def answered(outcome):
            if isinstance(outcome, Rejected):
                return [Throttled() if bug == "money" else RateLimited()]
            return [Refunded()]

        keys = {"no idempotency key": "", "endless retry": request.run}
        keys["endless counted retry"] = request.run
        return Effect(BANK, "bank", Pay(keys.get(bug, key), request.amount), answers=answered)

    @core.invariant("All that the bank has paid is held against the budget.")
    def money_is_held(states):
        paid, held = states[BANK]["bank"].paid, states[budget]["budget"].held
        return sum(paid.values()) <= sum(held.values())

    @core.invariant("A run that has ended with no refund holds nothing.")
    def only_refunds_are_held(states):
        ended = (n for n, run in states[runs].items() if run.phase in ("failed", "cancelled"))
        return not any(name in states[budget]["budget"].held for name in ended)

    late = Approve(30 * HOUR)
    return core.System(
        name="support",
        streams=[
            *(Stream(runs, n, commands=[Start(n), Approve(HOUR), late, Cancel()]) for n in names),
            Stream(budget, "budget", commands=[]),
            Stream(BANK, "bank", commands=[Switch()]),
        ],
        effects={Refund: refund},
        invariants=[money_is_held, only_refunds_are_held],
        symmetric=[names] if symmetric else [],
        attempts=attempts,
    )
