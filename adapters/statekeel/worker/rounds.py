"""One round of a worker: all the results and claims in hand, in one transaction.

The kernel decides every move. A round only puts them in order, and keeps one stream's fault from
touching the others.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Final, TypeVar

from attrs import Factory, define, field

from statekeel.core import DefinitionError, Send, Timer
from statekeel.core.attempts import Reported
from statekeel.core.due import Claimable, Failed, Released
from statekeel.core.machine import AnyMachine
from statekeel.host import Batch
from statekeel.host.editor import AnyEditor
from statekeel.host.loader import is_stream_fault
from statekeel.host.redaction import describe, storable
from statekeel.store.errors import InvalidValue
from statekeel.worker.claims import HeldClaim, Place
from statekeel.worker.handlers import Attempt
from statekeel.worker.quota import Quota
from statekeel.worker.settings import Problem, Settings

T = TypeVar("T")

_MOVES_A_STREAM: Final = 64
"""A stream with more to do, such as timers to catch up on, then lets the others have a turn."""
_TRIES_WITH_NEW_WORK: Final = 3


@define
class RoundResult:
    """What a round did, if its transaction commits."""

    editors: dict[Place, AnyEditor] = Factory(dict)
    faults: dict[Place, tuple[str | None, Exception]] = Factory(dict)
    """For each stream that can't go on, the key of what was being done, and the error."""
    claims: list[HeldClaim] = Factory(list)
    problems: list[Problem] = Factory(list)
    closed: dict[type, int] = Factory(dict)
    """The kinds of request that are at their limit, each with a time before which it stays so."""
    done: Counter[str] = Factory(Counter)


@define
class Round:
    """The function of a batch. It is called again after a conflict, and starts afresh each time."""

    settings: Settings
    endings: Mapping[HeldClaim, object]
    renewals: Sequence[HeldClaim]
    streams: Sequence[Place]
    """Those that have had a result, or have something due that needs no handler."""
    waiting: Sequence[Place]
    """Those with jobs to start, if there is room."""
    room: int
    running: Mapping[type, int]
    """This worker's attempts of each kind, without those that end in this round."""
    edit: Callable[[Batch, AnyMachine, str], AnyEditor] = Batch._editor
    tries: int = 0
    outcome: RoundResult = field(init=False, factory=RoundResult)
    _batch: Batch = field(init=False)
    _quota: Quota = field(init=False)
    _key: str | None = field(init=False, default=None)
    """Of what is being done, in case it fails."""

    def __call__(self, batch: Batch) -> None:
        self.tries += 1
        self.outcome, self._batch = RoundResult(), batch
        self._quota = quota = Quota(batch, self.settings, self.room, self.running)
        for claim, ending in self.endings.items():
            if isinstance(ending, Released) and ending.cause == "rate_limited":
                quota.hold(type(claim.request), ending.until_ms)
            if not claim.lost:
                self._guarded(claim.place, self._conclude, claim)
        for claim in self.renewals:
            if not claim.lost:
                self._guarded(claim.place, self._renew, claim)
        # Rivals go for the same new work, and what is in hand mustn't wait until we win that race.
        if self.tries <= _TRIES_WITH_NEW_WORK or not (self.endings or self.renewals):
            # A stream that has had a result goes straight on, which saves a commit. But the one
            # that has waited longest comes first, so that none waits for ever.
            for place in (*self.waiting[:1], *self.streams):
                self._guarded(place, self._advance, place)
            for place in self.waiting[1:]:
                if quota.room:
                    self._guarded(place, self._advance, place)
        quota.record([type(claim.request) for claim in (*self.endings, *self.renewals)])
        self.outcome.closed = quota.closed

    def _guarded(self, place: Place, act: Callable[[AnyEditor, T], None], argument: T) -> None:
        outcome, self._key = self.outcome, None
        try:
            if (editor := outcome.editors.get(place)) is None:
                editor = outcome.editors[place] = self.edit(self._batch, *place)
            if fault := editor.agenda.fault:
                outcome.faults[place] = (None, fault)
            else:
                act(editor, argument)
        except Exception as error:
            if not is_stream_fault(error):
                raise
            outcome.faults.setdefault(place, (self._key, error))

    def _conclude(self, editor: AnyEditor, claim: HeldClaim) -> None:
        editor.carry(claim.trace)
        agenda, moment, ending = editor.agenda, editor.moment(), self.endings[claim]
        if (work := claim.current(editor.draft.base.life, agenda)) is None:
            return
        self._key = work.key
        try:
            editor.add(move := agenda.conclude(work, ending, moment, storable))
        except Exception as error:
            if isinstance(ending, Failed | Released):
                raise
            # The result can't be stored, or the machine broke on it. Only the second is its fault.
            unfit = error if isinstance(error, InvalidValue) else _unfitness(editor, work, ending)
            reason = storable(str(unfit) if unfit else describe(error))
            ending = Failed("invalid_output", reason, in_doubt=True, error=unfit or error)
            editor.add(move := agenda.conclude(work, ending, moment))
            if not unfit:
                raise
        if failed := move.failed:
            problem = Problem.at(claim.place, "failed", work.key, failed.reason, failed.error)
            self.outcome.problems.append(problem)
        elif not isinstance(ending, Released):
            self.outcome.done["jobs"] += 1

    def _renew(self, editor: AnyEditor, claim: HeldClaim) -> None:
        if work := claim.current(editor.draft.base.life, editor.agenda):
            editor.add(editor.agenda.renew(work, self.settings.lease_ms, editor.moment()))

    def _advance(self, editor: AnyEditor, place: Place) -> None:
        """Does all that needs no handler, and then claims what there is room for."""
        if place in self.outcome.faults:
            return
        editor.carry("")  # A timer or a send is no part of the attempt that was just recorded.
        for _ in range(_MOVES_A_STREAM):
            outlook = editor.agenda.outlook(moment := editor.moment())
            if (item := outlook.next) is None:
                break
            self._key = item.key
            if isinstance(item, Timer):
                editor.add(editor.agenda.fire(item, moment))
                self.outcome.done["timers"] += 1
            elif isinstance(item, Send):
                self._send(editor, item)
                self.outcome.done["sends"] += 1
            else:
                editor.add(editor.agenda.lapse(item, moment))
        else:
            return
        for work, kind in outlook.ready:
            if kind in self.settings.kinds and self._quota.has_room(kind):
                self._key = work.key
                self.outcome.claims.append(self._claim(editor, place, work))
                self._quota.take(kind)

    def _send(self, sender: AnyEditor, send: Send[object]) -> None:
        receiver = self._batch._editor(send.machine, send.stream)
        before = receiver.draft.savepoint()
        try:
            move, outcome = receiver.agenda.receive(send, receiver.moment())
            receiver.add(move)
            sender.add(sender.agenda.reply(send, outcome, sender.moment()))
        except Exception:
            receiver.draft.roll_back(before)
            raise

    def _claim(self, editor: AnyEditor, place: Place, work: Claimable[object]) -> HeldClaim:
        settings, at_ms, moment = self.settings, editor.at_ms, editor.moment()
        claim = work.claim(settings.holder, settings.lease_ms, at_ms)
        editor.add(editor.agenda.insist(work.key, claim, moment))
        claimed = editor.agenda.work(work.key, moment)
        progress = claimed.progress() if claimed else None
        if not (claimed and progress and progress.lease):
            raise DefinitionError(f"the work under {work.key!r} has no lease once it is claimed")
        life, token, request = editor.draft.identity()[0], progress.lease.token, claimed.request()
        attempt = Attempt(
            progress.occurrence or f"{life:x}-{token}-{place[1]}",
            progress.failures + 1,
            place[0].name,
            place[1],
            work.key,
            at_ms + claimed.timeout_ms,
            progress.in_doubt,
            progress.error,
            self._batch._call.current.setting.clock,
        )
        holder, occurrence, trace = settings.holder, progress.occurrence, progress.trace
        return HeldClaim(
            place, life, holder, token, occurrence, request, attempt, trace, at_ms, at_ms
        )


def _unfitness(editor: AnyEditor, work: Claimable[object], result: object) -> InvalidValue | None:
    """Why a result isn't a valid command, such as a float where a `Decimal` is declared."""
    move = work.report(result, editor.at_ms)
    command = move[0] if isinstance(move, Reported) else move
    try:
        editor.draft.loader.codec.command.encode(command)
    except InvalidValue as error:
        return error
    return None
