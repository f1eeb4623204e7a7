"""Taking back the latest reply. The case's history is the only record, so undo outlives a run."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Final, NamedTuple
from uuid import uuid4

from statekeel import rectification as r
from statekeel.host import Commit
from statekeel.rectification.state import birth_of

_NOT_THE_PERSON_S: Final = (
    *(r.Open, r.Claim, r.ReportScores, r.ReportProbes, r.Fail, r.Release, r.Expire),
    *(r.Retry, r.Rescore, r.Pause, r.Resume, r.CannotPresent),
)


class TakenReply(NamedTuple):
    """The commands of one reply, and the case's versions before and after them."""

    commands: list[r.Command]
    before: int
    after: int


def command_ids(*, is_undo: bool) -> Iterator[str]:
    """Ids for one reply's commands. They share a prefix, by which they are undone together."""
    prefix = f"{'undo' if is_undo else 'reply'}:{uuid4().hex}"
    return (f"{prefix}:{index}" for index in count())


def latest_reply(history: Iterable[Commit[r.Command, r.Event]]) -> TakenReply | None:
    """The latest that hasn't been undone. A command that the host sent is a reply of its own."""
    standing, previous = list[TakenReply](), None
    for commit in history:
        if isinstance(commit.command, _NOT_THE_PERSON_S):
            continue
        prefix = (commit.command_id or "").rpartition(":")[0]
        if prefix.startswith("undo:"):
            del standing[len(standing) - (prefix != previous) :]
        elif prefix.startswith("reply:") and prefix == previous:
            last = standing.pop()
            standing.append(
                TakenReply([*last.commands, commit.command], last.before, commit.version)
            )
        else:
            standing.append(TakenReply([commit.command], commit.version - 1, commit.version))
        previous = prefix
    return standing[-1] if standing else None


def reversal(before: r.State, after: r.State, now: r.State) -> Iterator[r.Command]:
    """The commands that take back the change from `before` to `after`, in the case as it is."""
    if birth_of(before).window != birth_of(after).window:
        yield r.ChangeWindow(birth_of(before).window)
    else:
        yield from _answers(before, after, now)
    yield from _events(before, after, now)
    if before.occupation != after.occupation:
        yield r.ChangeOccupation(before.occupation) if before.occupation else r.WithdrawOccupation()
    for closed in after.closed_topics:
        if closed not in before.closed_topics and closed in now.closed_topics:
            yield r.ReopenTopic(closed.topic)
    yield from (
        r.ReopenDomain(d) for d in after.declined_domains if d not in before.declined_domains
    )
    yield from (
        r.DeclineDomain(d) for d in before.declined_domains if d not in after.declined_domains
    )
    if before.stopped != after.stopped:
        yield r.Stop() if before.stopped else r.Continue()


def _answers(before: r.State, after: r.State, now: r.State) -> Iterator[r.Command]:
    old, new, present = (
        {a.semantic_key: a.choice for a in s.answers} for s in (before, after, now)
    )
    focus = now.active_focus
    if focus and focus.probe and (key := focus.probe.semantic_key) in old.keys() - new.keys():
        yield r.Answer(focus.id, old[key])
    for key, choice in new.items():
        if key in present and old.get(key) != choice:
            yield r.ChangeAnswer(key, old[key]) if key in old else r.WithdrawAnswer(key)


def _events(before: r.State, after: r.State, now: r.State) -> Iterator[r.Command]:
    olds, present = dict(enumerate(before.evidence, 1)), dict(enumerate(now.evidence, 1))
    for number, new in enumerate(after.evidence, 1):
        old = olds.get(number)
        if old and new is None:
            yield r.AddEvidence((old,))
        elif new and new != old:
            # An event that was withdrawn and brought back has a new number.
            for at in [n for n, event in present.items() if n >= number and event == new][:1]:
                del present[at]
                yield r.CorrectEvidence(at, old) if old else r.WithdrawEvidence(at)
