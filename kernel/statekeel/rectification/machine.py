"""The rectification focus lifecycle.

A person narrows an uncertain birth time by conversation, and a slow engine scores each minute. The
dangers are that a rescoring forgets the answers, that a card is offered which can't be adopted, and
that a case waits for ever with nothing to show.

So there is one way from scores to an inference, and it replays the answers. And every command ends
by asking the planner what comes next, in the same commit: a question, work for the engine, or the
card. Work is claimed before the engine is called, so a dead worker's claim can be expired.
"""

from statekeel.core import SAME, Machine, row
from statekeel.rectification import commands as c
from statekeel.rectification.commands import Command
from statekeel.rectification.deciders import adoption, revising, work
from statekeel.rectification.deciders import conversation as talk
from statekeel.rectification.events import Event
from statekeel.rectification.invariants import INVARIANTS
from statekeel.rectification.model import MODEL
from statekeel.rectification.reachability import GOALS, WITNESSES
from statekeel.rectification.reducers import REDUCERS
from statekeel.rectification.state import State
from statekeel.rectification.upcasting import from_revision_1
from statekeel.rectification.work import engine_work

_WORK = ("scoring", "refreshing")
_CARD = ("delivered", "adopted")
_GOING = ("asking", *_WORK, *_CARD)
_SCORED = ("asking", "refreshing", *_CARD)
_STALE = ("asking", "scoring")
_HELD = ("paused", "engine_unavailable")  # The person is still heard, but nothing moves.
_FAILED = (SAME, "engine_unavailable")

MACHINE = Machine[State, Command, Event](
    name="rectification",
    initial=State(),
    commands=Command,
    events=Event,
    table=(
        row("unopened", c.Open, talk.open_case, to="asking"),
        # Answers to the active focus.
        row("asking", c.Answer, talk.answer, to=_GOING),
        row("asking", c.GiveDate, talk.give_date, to=_STALE),
        row("asking", c.GiveOccupation, talk.give_occupation, to="scoring"),
        row("asking", c.CannotPresent, talk.cannot_present, to=_GOING),
        # What the person may say at any time.
        row(_GOING, c.AddEvidence, talk.add_evidence, to=_STALE),
        row(_GOING, c.CorrectEvidence, talk.correct_evidence, to=_STALE),
        row(_GOING, c.WithdrawEvidence, talk.withdraw_evidence, to=_STALE),
        row(_GOING, c.DeclineDomain, talk.decline_domain, to=_GOING),
        row(_GOING, c.ChangeWindow, talk.change_window, to="scoring"),
        row(_GOING, c.Stop, talk.stop, to=("scoring", *_CARD)),
        row(_GOING, c.Continue, talk.go_on, to=_GOING),
        row(_HELD, c.AddEvidence, talk.add_evidence),
        row(_HELD, c.CorrectEvidence, talk.correct_evidence),
        row(_HELD, c.WithdrawEvidence, talk.withdraw_evidence),
        row(_HELD, c.DeclineDomain, talk.decline_domain),
        row(_HELD, c.ChangeWindow, talk.change_window),
        row(_HELD, c.Stop, talk.stop),
        row(_HELD, c.Continue, talk.go_on),
        # Changes of mind.
        row(_GOING, c.ChangeAnswer, revising.change_answer, to="scoring"),
        row(_GOING, c.WithdrawAnswer, revising.withdraw_answer, to="scoring"),
        row(_GOING, c.ChangeOccupation, revising.change_occupation, to=_STALE),
        row(_GOING, c.WithdrawOccupation, revising.withdraw_occupation, to=_STALE),
        row(_GOING, c.ReopenDomain, revising.reopen_domain, to=_STALE),
        row(_GOING, c.ReopenTopic, revising.reopen_topic, to=_GOING),
        row(_HELD, c.ChangeAnswer, revising.change_answer),
        row(_HELD, c.WithdrawAnswer, revising.withdraw_answer),
        row(_HELD, c.ChangeOccupation, revising.change_occupation),
        row(_HELD, c.WithdrawOccupation, revising.withdraw_occupation),
        row(_HELD, c.ReopenDomain, revising.reopen_domain),
        row(_HELD, c.ReopenTopic, revising.reopen_topic),
        # Setting the case aside.
        row((*_GOING, "engine_unavailable"), c.Pause, talk.pause, to="paused"),
        row("paused", c.Resume, talk.resume, to=(*_GOING, "engine_unavailable")),
        row((*_GOING, *_HELD), c.Abandon, talk.abandon, to="abandoned"),
        # The engine. Work that was claimed before a pause may still end.
        row(_SCORED, c.Rescore, talk.rescore, to="scoring"),
        row(_WORK, c.Claim, work.claim),
        row("scoring", c.ReportScores, work.report_scores, to=(*_FAILED, *_SCORED)),
        row("scoring", c.Fail, work.fail, to=_FAILED),
        row("scoring", c.Expire, work.expire, to=_FAILED),
        row("refreshing", c.ReportProbes, work.report_probes, to=("asking", *_CARD)),
        row("refreshing", c.Fail, work.fail, to=("asking", *_CARD)),
        row("refreshing", c.Expire, work.expire, to=("asking", *_CARD)),
        row("refreshing", c.Release, work.release, to=("asking", *_CARD)),
        row(("scoring", "paused"), c.Release, work.release),
        row("paused", c.ReportScores, work.report_scores),
        row("paused", c.ReportProbes, work.report_probes),
        row("paused", c.Fail, work.fail),
        row("engine_unavailable", c.Retry, work.retry, to=_STALE),
        # Adopt has a row in every phase, so that an inconsistent one is always called that.
        row(_CARD, c.Adopt, adoption.adopt, to="adopted"),
        row(
            ("unopened", "asking", *_WORK, *_HELD, "confirmed", "abandoned"),
            c.Adopt,
            adoption.adopt,
        ),
        row("adopted", c.Confirm, adoption.confirm, to="confirmed"),
    ),
    reducers=REDUCERS,
    invariants=INVARIANTS,
    witnesses=WITNESSES,
    goals=GOALS,
    due=engine_work,
    model=MODEL,
    revision=2,
    upcasters={1: from_revision_1},
)
