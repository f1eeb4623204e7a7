"""Two protocols whose results are published: two-phase commit and the alternating bit."""

from functools import reduce
from operator import or_
from typing import Literal

from attrs import astuple, evolve, field, frozen, make_class

from statekeel import core
from statekeel.core import Machine, Model, Rejected, on, row

DISABLED = Rejected("disabled", "that action is not enabled")


def of_actions(name, initial, actions, model, **properties):
    """A machine in TLA+'s style: each command's action gives the next state, or else None."""

    def decider(action):
        return lambda state, command: [command] if action(state, command) else DISABLED

    union = reduce(or_, actions)
    return Machine(
        name=name,
        initial=initial,
        commands=union,
        events=union,
        table=[row("on", kind, decider(action)) for kind, action in actions.items()],
        reducers=[on(kind, action) for kind, action in actions.items()],
        model=model,
        **properties,
    )


def command(name, **types):
    return make_class(name, {each: field(type=kind) for each, kind in types.items()}, frozen=True)


# Gray and Lamport, "Consensus on Transaction Commit", appendix A.2.
@frozen
class Manager:
    state: Literal["working", "prepared", "committed", "aborted"] = "working"
    has_told: bool = False
    was_heard: bool = False


@frozen
class Transaction:
    managers: tuple[Manager, ...]
    decision: Literal["committed", "aborted"] | None = None
    phase: Literal["on"] = "on"


Commit, Abort = command("Commit"), command("Abort")
Prepare, GiveUp, Hear, Obey = (command(n, at=int) for n in ("Prepare", "GiveUp", "Hear", "Obey"))


def _manager(is_enabled, change):
    def action(state, command):
        managers = list(state.managers)
        if not (0 <= command.at < len(managers) and is_enabled(state, managers[command.at])):
            return None
        managers[command.at] = evolve(managers[command.at], **change(state))
        return evolve(state, managers=tuple(managers))

    return action


def _decision(decision, is_allowed):
    return lambda s, c: evolve(s, decision=decision) if not s.decision and is_allowed(s) else None


@core.invariant("No two managers decide differently.")
def consistent(state):
    return not {"committed", "aborted"} <= {each.state for each in state.managers}


def two_phase_commit(size, *, symmetric=False, may_commit=all):
    def is_working(state, manager):
        return manager.state == "working"

    def sorted_managers(state):
        return state.decision, sorted(map(astuple, state.managers))

    actions = {
        Commit: _decision("committed", lambda s: may_commit(m.was_heard for m in s.managers)),
        Abort: _decision("aborted", bool),
        Prepare: _manager(is_working, lambda s: {"state": "prepared", "has_told": True}),
        GiveUp: _manager(is_working, lambda s: {"state": "aborted"}),
        Hear: _manager(lambda s, m: m.has_told and not s.decision, lambda s: {"was_heard": True}),
        Obey: _manager(lambda s, m: s.decision, lambda s: {"state": s.decision}),
    }
    offers = [Commit(), Abort(), *(kind(at) for kind in [*actions][2:] for at in range(size))]
    model = Model(lambda state: offers, canonical=sorted_managers if symmetric else None)
    initial = Transaction((Manager(),) * size)
    return of_actions("two-phase", initial, actions, model, invariants=[consistent])


# Lamport, "Specifying Systems", section 14.1. A full queue takes no more, so it needs no bound.
@frozen
class Link:
    messages: tuple[tuple[int, str], ...] = ()
    acks: tuple[int, ...] = ()
    sender_bit: int = 0
    acked_bit: int = 0
    receiver_bit: int = 0
    sent: str = "a"
    received: str = "a"
    phase: Literal["on"] = "on"


SendNew, LoseMessage, LoseAck = (
    command("SendNew", data=str),
    *(command(name, at=int) for name in ("LoseMessage", "LoseAck")),
)
Resend, Receive, SendAck, ReceiveAck = map(command, ("Resend", "Receive", "SendAck", "ReceiveAck"))


def _send(link):
    if len(link.messages) < 2:
        return evolve(link, messages=(*link.messages, (link.sender_bit, link.sent)))
    return None


def _receive(link, command):
    for bit, data in link.messages[:1]:
        return evolve(link, messages=link.messages[1:], receiver_bit=bit, received=data)
    return None


def _lose(queue):
    def action(link, command):
        kept = tuple(each for at, each in enumerate(getattr(link, queue)) if at != command.at)
        return kept != getattr(link, queue) and evolve(link, **{queue: kept})

    return action


_LINK = {
    SendNew: lambda s, c: (
        s.acked_bit == s.sender_bit and _send(evolve(s, sent=c.data, sender_bit=1 - s.sender_bit))
    ),
    Resend: lambda s, c: s.acked_bit != s.sender_bit and _send(s),
    Receive: _receive,
    SendAck: lambda s, c: len(s.acks) < 2 and evolve(s, acks=(*s.acks, s.receiver_bit)),
    ReceiveAck: lambda s, c: s.acks and evolve(s, acks=s.acks[1:], acked_bit=s.acks[0]),
    LoseMessage: _lose("messages"),
    LoseAck: _lose("acks"),
}


def alternating_bit(fair):
    def is_unacknowledged(link):
        return link.sender_bit != link.acked_bit

    def delivery(data):
        declare = core.eventually(
            "What is sent is received.",
            whenever=lambda link: link.sent == data and is_unacknowledged(link),
            fair=fair,
        )
        return evolve(declare(lambda link: link.received == data), name=f"{data}_is_received")

    @core.eventually("What is sent is acknowledged.", whenever=is_unacknowledged, fair=fair)
    def is_acknowledged(link):
        return not is_unacknowledged(link)

    offers = [SendNew("a"), SendNew("b"), Resend(), Receive(), SendAck(), ReceiveAck()]
    offers += [kind(at) for kind in (LoseMessage, LoseAck) for at in (0, 1)]
    goals = [delivery("a"), delivery("b"), is_acknowledged]
    return of_actions("alternating-bit", Link(), _LINK, Model(lambda link: offers), goals=goals)
