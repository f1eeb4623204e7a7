"""One turn of the conversation: what to show, and what a reply to it does.

A `Conversation` keeps nothing between turns. The case is in the store, and the little that isn't
stored yet (the birth before it is agreed, a guess that awaits a yes) goes out with each turn as its
`context`, and comes back with the reply. So any process can take the next turn.
"""

import logging
import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import Final

from attrs import evolve

from statekeel import rectification as r
from statekeel.core import Rejected, step
from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation import opening, telling, undoing
from statekeel.drivers.rectification.conversation.acting import commands_for
from statekeel.drivers.rectification.conversation.draft import opened, step_of
from statekeel.drivers.rectification.conversation.meanings import AskAgain, Asked, Meaning, Reader
from statekeel.drivers.rectification.conversation.reading import read_reply
from statekeel.drivers.rectification.conversation.reading.text import plain
from statekeel.drivers.rectification.conversation.rows import likeliest, rows
from statekeel.drivers.rectification.conversation.turns import (
    Context,
    Situation,
    Turn,
    decoded,
    kind_of,
    turn_at,
)
from statekeel.drivers.rectification.conversation.words import REASONS, say
from statekeel.drivers.runtime import on_a_thread
from statekeel.host import Batch, Database
from statekeel.inputs import InputError
from statekeel.rectification.policy import OCCUPATION
from statekeel.rectification.state import birth_of, inference_of

MAX_REPLY: Final = 4_000

_logger: Final = logging.getLogger("statekeel")


class Conversation:
    """Talks to people about the cases in `db`. It never calls the engine. Threads may share it.

    A new case gets `policy`, and so its language. `reader` reads the replies. A birthplace beyond
    `max_latitude` degrees is asked again: pass the engine's limit, which is 66 for `ChartEngine`.
    Raises `InputError` for a policy that no case could have.
    """

    def __init__(
        self,
        db: Database,
        *,
        policy: r.Policy = r.Policy(),  # noqa: B008 - It is frozen.
        reader: Reader = read_reply,
        max_latitude: int = 90,
    ) -> None:
        if problem := policy.problem():
            raise InputError(problem)
        self._db, self._cases = db, db.repository(r.MACHINE)
        self._policy, self._reader, self._max_latitude = policy, reader, max_latitude

    def turn(self, case: str) -> Turn:
        """What `case` shows now, or the first question if it isn't open. Nothing is written."""
        return turn_at(self._now(case), "shown")

    def reply(self, case: str, text: str, context: str) -> Turn:
        """Take `text` as the reply to the turn that had this `context`, and give the next turn.

        All that the reply says is committed, or none of it. If the next turn's view is `Waiting`,
        have the engine's work done and call `turn`. Raises `InputError` for a context that no turn
        had, and whatever the store or the reader raises.
        """
        given, now = decoded(context), self._now(case)
        moment = evolve(now, context=given)
        try:
            if given.version != now.context.version:
                raise AskAgain("moved_on")
            return self._take(moment, text)
        except AskAgain as again:
            earlier = text if again.why == "which_half" else ""
            moment = moment.with_context(guess=(), earlier=earlier)
            moment = self._now(case) if again.why == "moved_on" else moment
            return turn_at(moment, "asked_again", say(again.why, moment.language, *again.blanks))

    turn_async = on_a_thread(turn)
    reply_async = on_a_thread(reply)

    def _now(self, case: str) -> Situation:
        state, version = self._cases.load(case)
        policy = self._policy if state.phase == "unopened" else state.policy
        return Situation(case, state, Context(version), policy.language)

    def _take(self, moment: Situation, text: str) -> Turn:
        if len(text) > MAX_REPLY:
            raise AskAgain("too_long", MAX_REPLY)
        if re.search("[\ud800-\udfff]", text):
            raise AskAgain("not_text")
        asked, guess = self._asked(moment), moment.context.guess
        moment = moment.with_context(guess=(), earlier="")
        if guess and moment.state.phase != "unopened":
            question = say("right", moment.language)
            match self._read(text, evolve(asked, kind="confirmation", text=question)):
                case [m.Answer("yes")]:
                    return self._act(moment, guess, asked, is_confirmed=True)
                case [m.Answer() | m.Ask("undo")]:
                    raise AskAgain("say_again")
        meanings = self._read(text, asked)
        _check_clear(meanings)
        if guess and any(isinstance(each, m.Answer) for each in meanings):
            raise AskAgain("say_again")  # Its yes or no may be to the guess, or to the question.
        match meanings:
            case [m.Ask("quit")]:
                return turn_at(moment, "left")
            case [m.Ask("explain")]:
                return turn_at(moment, "asked_again", say(f"why_{asked.kind}", moment.language))
            case [m.Answer("yes")] if asked.kind == "card":
                adoption = moment.state.adoption
                meanings = (
                    [m.PickTime(adoption.time.hour, adoption.time.minute)]
                    if adoption
                    else [m.Doubt(), m.Pick(None)]
                )
            case [m.Pick(1)] if "1" not in plain(text) and r.view(moment.state).kind == "card":
                # The card names the likeliest row before its first, so "the first" may be either.
                drawn = rows(inference_of(moment.state))
                if before := drawn.index(likeliest(drawn)):
                    raise AskAgain("first_or_likeliest", before + 1)
            case [m.Ask("help" | "events" | "answers" | "wait" as request)]:
                return turn_at(
                    moment, "shown", *telling.told(request, moment.state, moment.language)
                )
        if moment.state.phase == "unopened":
            return self._open(moment, meanings, asked)
        return self._act(moment, meanings, asked, is_confirmed=False)

    def _read(self, text: str, asked: Asked) -> list[Meaning]:
        meanings = m.checked(self._reader(text, asked)) if text.strip() else []
        if meanings is None:  # What is wrong could quote the person's words, so it isn't logged.
            _logger.warning("rectification: a reader's output doesn't fit meanings_schema()")
        return meanings or []

    def _open(self, moment: Situation, meanings: list[Meaning], asked: Asked) -> Turn:
        draft = moment.context.draft
        if meanings == [m.Answer("yes")] and step_of(draft) == "right":
            command = opened(draft, self._policy)
            _rehearsed(moment.state, [command])
            return turn_at(self._commit(moment, [command]), "taken")
        if meanings == [m.Ask("undo")]:
            draft = opening.undone(draft)
        else:  # A guess needs no question of its own, since all of the draft is said back.
            draft = opening.heard(draft, _without_doubt(meanings), asked, self._max_latitude)
        return turn_at(moment.with_context(draft=draft), "taken")

    def _act(
        self, moment: Situation, meanings: Sequence[Meaning], asked: Asked, *, is_confirmed: bool
    ) -> Turn:
        state, sure = moment.state, _without_doubt(meanings)
        is_undo = sure == [m.Ask("undo")] or self._amends_an_invitation(moment, sure)
        doings = [each for each in sure if each != m.Ask("quit")]
        commands = self._undoing(moment) if is_undo else commands_for(doings, state, asked)
        after, said = _rehearsed(state, commands)
        said = [say("did_undo", moment.language), *said] if is_undo else said
        retimes = any(isinstance(each, m.BirthTime | m.BirthSpan | m.Margin) for each in sure)
        loses_answers = retimes and bool(state.answers) and not after.answers
        if not is_confirmed and (m.Doubt() in meanings or loses_answers):
            return turn_at(moment.with_context(guess=tuple(sure)), "asked_again", *said)
        moment = self._commit(moment, commands, is_undo=is_undo)
        if any(isinstance(command, r.Adopt) for command in commands):
            return turn_at(moment, "adopted", *said)
        return turn_at(moment, "taken" if doings == sure else "left", *said)

    def _amends_an_invitation(self, moment: Situation, meanings: list[Meaning]) -> bool:
        """Whether "I meant yes" is about a collecting question, which is then simply put again."""
        match meanings:
            case [m.ChangeAnswer(number=None)]:
                latest = undoing.latest_reply(self._cases.history(moment.case))
                if latest and getattr(latest.commands[0], "focus", None):
                    focus = self._cases.get(moment.case, version=latest.before).focus
                    return focus is not None and focus.probe is None
        return False

    def _undoing(self, moment: Situation) -> list[r.Command]:
        latest = undoing.latest_reply(self._cases.history(moment.case))
        if latest is None:
            raise AskAgain("nothing_to_undo")
        before, after = (
            self._cases.get(moment.case, version=v) for v in (latest.before, latest.after)
        )
        if not (commands := list(undoing.reversal(before, after, moment.state))):
            raise AskAgain("cannot_undo")
        return commands

    def _commit(
        self, moment: Situation, commands: Sequence[r.Command], *, is_undo: bool = False
    ) -> Situation:
        def send(batch: Batch) -> Situation:
            state, version = moment.state, moment.context.version
            if batch.get(r.MACHINE, moment.case) != state:
                raise AskAgain("moved_on")
            for command, name in zip(commands, undoing.command_ids(is_undo=is_undo), strict=False):
                outcome = batch.execute(r.MACHINE, moment.case, command, command_id=name)
                if isinstance(outcome, Rejected):
                    raise AskAgain("refused")
                state, version = outcome.state, outcome.version
            return evolve(moment, state=state, context=Context(version))

        return self._db.atomically(send)

    def _asked(self, moment: Situation) -> Asked:
        state, context = moment.state, moment.context
        latest = datetime.fromtimestamp(self._db.now_ms() // 1000, UTC) + timedelta(hours=14)
        today = r.Date(latest.year, latest.month, latest.day)  # It is already that late somewhere.
        language = moment.language
        if state.phase == "unopened":
            prompt = opening.prompt(context.draft, language)
            return Asked(prompt.kind, prompt.question, today, language, earlier=context.earlier)
        birth = birth_of(state)
        if birth.reported is None:  # A later window may start on another date than the birth's.
            birth = birth_of(self._cases.get(moment.case, version=1))
        shown = r.view(state)
        focus = shown.focus if isinstance(shown, r.Question) else None
        return Asked(
            kind_of(focus) if focus else "card",
            shown.text if isinstance(shown, r.Question) else "",
            today,
            language,
            focus.domain if focus and focus.domain != OCCUPATION else None,
            state.policy.domains,
            (birth.reported or birth.window.start).date,
            state.evidence,
            state.answers,
            context.earlier,
        )


def _rehearsed(state: r.State, commands: Sequence[r.Command]) -> tuple[r.State, list[str]]:
    """The state that `commands` would lead to, and what they do in words. Raises `AskAgain`."""
    said, needed = list[str](), state.policy.to_adopt
    for command in commands:
        if isinstance(outcome := step(r.MACHINE, state, command), Rejected):
            why = outcome.code if outcome.code in REASONS else "refused"
            raise AskAgain(why, needed.events, needed.domains)
        said += telling.said_back(command, state)
        if state.adoption and not outcome.state.adoption:
            said.append(say("adoption_ended", state.policy.language))
        state = outcome.state
    return state, said


def _without_doubt(meanings: Sequence[Meaning]) -> list[Meaning]:
    return [each for each in meanings if not isinstance(each, m.Doubt)]


def _check_clear(meanings: Sequence[Meaning]) -> None:
    """A reader's own reason is given only if we have words for it, and dates for their blanks."""
    for each in meanings:
        if isinstance(each, m.Unclear):
            blanks = [f"{{{number}}}" for number in range(len(each.dates))]
            fits = each.why in REASONS and re.findall("{.*?}", REASONS[each.why][0]) == blanks
            if fits and all(date.exists() for date in each.dates):
                raise AskAgain(each.why, *each.dates)
            raise AskAgain("not_understood")
    if not _without_doubt(meanings):
        raise AskAgain("not_understood")
