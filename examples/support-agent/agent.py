"""One run of the agent: a model plans, tools are called, and a person approves any refund.

A run that is stopped waits for the calls that are under way, undoes those that were done, and
releases its share of the budget. If it can't tell what was done, it keeps that share and ends in
"needs_help". Each event is simply the run's next state.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, get_args

from attrs import evolve, frozen

from budget import BUDGET, LIMIT, Release, Reserve
from statekeel import core
from statekeel.core import SAME, Decision, Due, Job, Rejected, Send, Timer, on, row

HOUR_MS, DAY_MS = 3_600_000, 86_400_000
Tool = Literal["hold_order", "open_case"]
Working = Literal["planning", "calling", "waiting", "reserving", "paying", "undoing", "releasing"]
Ending = Literal["done", "cancelled", "expired", "over_budget", "failed", "needs_help"]


@frozen
class Run:
    phase: Literal["new", Working, Ending] = "new"
    ending: Ending = "done"  # Where it is heading.
    id: str = ""
    ticket: str = ""
    refund: Decimal = Decimal(0)
    calls: frozenset[str] = frozenset()  # Tools that have yet to report.
    done: frozenset[str] = frozenset()  # Tools whose effect stands.
    asked_ms: int = 0
    reminded: bool = False


@frozen
class Start:
    id: str
    ticket: str


@frozen
class Plan:
    tools: frozenset[Tool]
    refund: Decimal


@frozen
class Report:
    tool: str
    outcome: Literal["done", "failed", "unknown"]
    at_ms: int


@frozen
class Remind:
    pass


@frozen
class Approve:
    by: str
    at_ms: int


@frozen
class Proceed:
    pass  # The budget has agreed.


@frozen
class Stop:
    ending: Ending


Command = Start | Plan | Report | Remind | Approve | Proceed | Stop


# Requests, whose classes pick the handlers.
@frozen
class Ask:
    ticket: str


@frozen
class Call:
    tool: str
    run: str
    undo: bool


@frozen
class Pay(Call):
    amount: Decimal


def due(run: Run) -> Iterator[Due[Command]]:
    if run.phase == "planning":
        yield Job("plan", Ask(run.ticket), gave_up=lambda why: Stop("failed"))
    yield from (call(run, tool) for tool in sorted(run.calls))
    if run.phase == "waiting":
        yield Timer("expire", run.asked_ms + DAY_MS, Stop("expired"))
        if not run.reminded:
            yield Timer("remind", run.asked_ms + HOUR_MS, Remind())
    if run.phase == "reserving":
        yield Send("reserve", BUDGET, "refunds", Reserve(run.id, run.refund), replied=reserved)
    if run.phase == "releasing":
        yield Send("release", BUDGET, "refunds", Release(run.id), replied=lambda _: Proceed())


def call(run: Run, tool: str) -> Due[Command]:
    undo = run.phase == "undoing"
    return Job(
        f"undo {tool}" if undo else tool,
        Pay(tool, run.id, undo, run.refund) if tool == "refund" else Call(tool, run.id, undo),
        gave_up=lambda why: Report(tool, "unknown" if why.in_doubt else "failed", why.at_ms),
        timeout_ms=60_000,
    )


def reserved(outcome: object) -> Command:
    return Stop("over_budget") if isinstance(outcome, Rejected) else Proceed()


def plan(run: Run, command: Plan) -> Decision[Run]:
    if not (command.tools and 0 <= command.refund <= LIMIT) or command.refund % Decimal("0.01"):
        return Rejected("bad_plan", f"a plan needs a tool, and whole cents from 0 to {LIMIT}")
    return [evolve(run, phase="calling", calls=command.tools, refund=command.refund)]


def report(run: Run, command: Report) -> Decision[Run]:
    run = evolve(run, calls=run.calls - {command.tool})
    if command.outcome == "done":
        run = evolve(run, done=run.done ^ {command.tool})  # An undo takes it out again.
    elif command.outcome == "unknown" or run.phase == "undoing":
        run = evolve(run, ending="needs_help")
    elif run.ending == "done":
        run = evolve(run, ending="failed")
    if run.calls:
        return [run]
    if "refund" in run.done:  # Money can't be called back, so a stop has come too late.
        return [evolve(run, phase="done", ending="done")]
    if run.ending != "done":
        return unwind(run)
    return [evolve(run, phase="waiting" if run.refund else "done", asked_ms=command.at_ms)]


def remind(run: Run, command: Remind) -> Decision[Run]:
    return [evolve(run, reminded=True, calls=frozenset({"remind"}))]


def approve(run: Run, command: Approve) -> Decision[Run]:
    if command.at_ms >= run.asked_ms + DAY_MS:  # The timer is late if no worker is running.
        return Rejected("expired", "the day for an approval has passed")
    return [evolve(run, phase="reserving", calls=frozenset(), reminded=False)]


def pay(run: Run, command: Proceed) -> Decision[Run]:
    return [evolve(run, phase="paying", calls=frozenset({"refund"}))]


def stop(run: Run, command: Stop) -> Decision[Run]:
    if run.ending != "done":
        return []
    if run.phase in ("calling", "paying"):  # A call may yet take effect, so await its report.
        return [evolve(run, ending=command.ending)]
    return unwind(evolve(run, ending=command.ending, calls=frozenset()))


def unwind(run: Run) -> list[Run]:
    if run.ending == "needs_help":
        return [evolve(run, phase="needs_help")]
    return [evolve(run, phase="undoing" if run.done else "releasing", calls=run.done)]


@core.step_invariant("An approval counts only within a day of the request.", on=Approve)
def approved_in_time(before: Run, command: Approve, after: object) -> bool:
    return command.at_ms - before.asked_ms < DAY_MS


def answers(request: object) -> list[Command]:
    """The results of jobs that the checkers try."""
    if isinstance(request, Call):
        return [Report(request.tool, "done", at_ms=0)]
    return [Plan(frozenset(get_args(Tool)), Decimal(refund)) for refund in (0, 30, 80)]


CLIENTS: list[Command] = [Approve("staff", 0), Approve("staff", DAY_MS), Stop("cancelled")]
UNWINDING = ["undoing", "releasing", "needs_help"]
RUNS = core.Machine[Run, Command, Run](
    name="run",
    initial=Run(),
    commands=Command,
    events=Run,
    table=[
        row("new", Start, lambda _, c: [Run("planning", id=c.id, ticket=c.ticket)], to="planning"),
        row("planning", Plan, plan, to="calling"),
        row("calling", Report, report, to=[SAME, "waiting", "done", *UNWINDING]),
        row("waiting", Remind, remind),
        row("waiting", Report, lambda r, _: [evolve(r, calls=frozenset())]),
        row("waiting", Approve, approve, to="reserving"),
        row("reserving", Proceed, pay, to="paying"),
        row(["paying", "undoing"], Report, report, to=[SAME, "done", *UNWINDING]),
        row(get_args(Working), Stop, stop, to=[SAME, *UNWINDING]),
        row("releasing", Proceed, lambda r, _: [evolve(r, phase=r.ending)], to=get_args(Ending)),
    ],
    reducers=[on(Run, lambda _, run: run)],
    invariants=[approved_in_time],
    due=due,
    model=core.Model(lambda run: [Start("run", "It broke."), *CLIENTS], answers=answers),
)
