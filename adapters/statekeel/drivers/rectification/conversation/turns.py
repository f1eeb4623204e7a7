"""What a person is shown at each turn, and what comes back with their reply."""

from typing import Literal, TypeAlias

import msgspec
from attrs import evolve, frozen
from msgspec.structs import replace

from statekeel import rectification as r
from statekeel.drivers.rectification.conversation import meanings as m
from statekeel.drivers.rectification.conversation import opening
from statekeel.drivers.rectification.conversation.draft import BirthDraft
from statekeel.drivers.rectification.conversation.meanings import Meaning
from statekeel.drivers.rectification.conversation.rows import drawing, rows
from statekeel.drivers.rectification.conversation.telling import adoption_lines
from statekeel.drivers.rectification.conversation.words import say
from statekeel.inputs import InputError
from statekeel.rectification.policy import OCCUPATION

Outcome: TypeAlias = Literal["shown", "taken", "adopted", "asked_again", "left"]


@frozen
class Turn:
    """What to show the person. Every text is in the case's language, and none is escaped.

    `outcome` says what became of the reply, and `said` tells the person. Then come the `lines` that
    set out the range or the options, the `question` and its `hint`. For a host that draws its own
    page there are the machine's `view` and the numbered `rows`. Hand `context` back with the reply.
    """

    outcome: Outcome
    said: tuple[str, ...]
    lines: tuple[str, ...]
    question: str
    hint: str
    view: r.View
    rows: tuple[r.Card, ...]
    context: str

    @property
    def text(self) -> str:
        """All of it as one message, for a chat."""
        return "\n".join(filter(None, (*self.said, *self.lines, self.question, self.hint)))


class Context(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a turn has that the store doesn't."""

    version: int
    """Of the case when the turn was shown. A reply to an older turn isn't taken."""
    draft: BirthDraft = BirthDraft()
    guess: tuple[Meaning, ...] = ()
    earlier: str = ""


@frozen
class Situation:
    """A case as a reply found it."""

    case: str
    state: r.State
    context: Context
    language: m.Language

    def with_context(self, **changes: object) -> "Situation":
        return evolve(self, context=replace(self.context, **changes))


def turn_at(moment: Situation, outcome: Outcome, *said: str) -> Turn:
    state, shown, language = moment.state, r.view(moment.state), moment.language
    inference = None if state.stale else state.inference_state
    lines, question, hint = list[str](), "", ""
    match shown:
        case _ if moment.context.guess:
            # What would be done is part of the question, since none of it has been done.
            lines, said = [say("guess", language), *(f"  {line}" for line in said)], ()
            question, hint = say("right", language), say("guess?", language)
        case r.Inactive(kind="unopened"):
            _, lines, question, hint = opening.prompt(moment.context.draft, language)
        case r.Question(focus=focus):
            lines = drawing(inference, language, is_card=False) if inference else []
            kind = "generic" if focus.domain is None else kind_of(focus)
            question, hint = shown.text, say(f"to_{kind}", language)
        case r.Delivery() if inference:
            lines = [*drawing(inference, language, is_card=True), *adoption_lines(shown, state)]
            key, needed = (
                "too_little_evidence" if shown.refusal else "to_card",
                state.policy.to_adopt,
            )
            hint = "" if shown.confirmed else say(key, language, needed.events, needed.domains)
        case _:
            lines = [say("working" if isinstance(shown, r.Waiting) else shown.kind, language)]
    drawn = tuple(rows(inference)) if inference else ()
    context = msgspec.json.encode(moment.context).decode()
    return Turn(outcome, said, tuple(lines), question, hint, shown, drawn, context)


def kind_of(focus: r.Focus) -> m.Kind:
    if focus.probe or focus.domain == OCCUPATION:
        return "probe" if focus.probe else "occupation"
    return "date" if focus.collect_kind == "anchor" else "events"


def decoded(context: str) -> Context:
    """A context may have been to a browser and back, so it is checked like any other input."""
    try:
        given = msgspec.json.decode(context, type=Context)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        given = None
    if given is None or not given.draft.is_possible():
        raise InputError("that is not the context of a turn")
    return given
