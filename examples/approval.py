"""A model drafts a reply, and it is sent only once two people have approved that very text."""

from collections.abc import Iterator
from typing import Literal

from attrs import evolve, frozen

from statekeel import core
from statekeel.core import Accepted, Decision, Rejected, on, row


@frozen
class Reply:
    phase: Literal["empty", "in_review", "approved", "sent"] = "empty"
    text: str = ""
    approvers: tuple[str, ...] = ()


@frozen
class Draft:
    text: str


@frozen
class Approve:
    by: str


@frozen
class Send:
    pass


@frozen
class Drafted:
    text: str


@frozen
class Approved:
    by: str


@frozen
class Sent:
    pass


Command = Draft | Approve | Send
Event = Drafted | Approved | Sent


def draft(reply: Reply, command: Draft) -> Decision[Event]:
    if not command.text.strip():
        return Rejected("empty_text", "a draft needs some text")
    return [] if command.text == reply.text else [Drafted(command.text)]


def approve(reply: Reply, command: Approve) -> Decision[Event]:
    if command.by in reply.approvers:
        return Rejected("already_approved", f"{command.by} has approved this text")
    return [Approved(command.by)]


def approved(reply: Reply, event: Approved) -> Reply:
    approvers = (*reply.approvers, event.by)
    return Reply("approved" if len(approvers) == 2 else "in_review", reply.text, approvers)


@core.invariant("An approved reply has two different approvers.")
def two_people_approve(reply: Reply) -> bool:
    return reply.phase != "approved" or len(set(reply.approvers)) == 2


@core.history_invariant("The text that is sent was approved twice.", start=0)
def sent_text_was_approved(
    approvals: int, before: Reply, command: Command, after: Accepted[Reply, Event]
) -> tuple[bool, int]:
    if after.state.text != before.text:
        return True, 0
    if isinstance(command, Approve):
        return True, approvals + 1
    return not isinstance(command, Send) or approvals == 2, approvals


@core.witness("An approved reply is drafted again.")
def late_edit(before: Reply, command: Command, after: Accepted[Reply, Event]) -> bool:
    return before.phase == "approved" and after.state.text != before.text


@core.goal("Approving and sending alone get any draft sent.", by=[Approve, Send])
def every_draft_is_sent(reply: Reply) -> bool:
    return reply.phase in ("empty", "sent")


def worth_trying(reply: Reply) -> Iterator[Command]:
    yield from (Draft("yes"), Draft("no"), Draft(""), Approve("legal"), Approve("support"), Send())


MACHINE = core.Machine[Reply, Command, Event](
    name="approval",
    initial=Reply(),
    commands=Command,
    events=Event,
    table=[
        row(["empty", "in_review", "approved"], Draft, draft, to="in_review"),
        row("in_review", Approve, approve, to=["in_review", "approved"]),
        row("approved", Send, lambda reply, command: [Sent()], to="sent"),
    ],
    reducers=[
        on(Drafted, lambda reply, event: Reply("in_review", event.text)),
        on(Approved, approved),
        on(Sent, lambda reply, event: evolve(reply, phase="sent")),
    ],
    invariants=[two_people_approve, sent_text_was_approved],
    witnesses=[late_edit],
    goals=[every_draft_is_sent],
    model=core.Model(worth_trying),
)
