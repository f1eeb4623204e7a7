"""What a reader of replies is told, and what it may answer.

A reader only says what the words mean. Whether that can be done is checked afterwards, in the same
way for the built-in reader and for a host's. The docstrings here are part of the JSON Schema, so a
language model reads them too.
"""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal, TypeAlias

import msgspec
from attrs import frozen

from statekeel import rectification as r
from statekeel.rectification.inference import AnsweredProbe, Choice

Language: TypeAlias = Literal["en", "zh"]
Kind: TypeAlias = Literal[
    "birth_date",
    "birth_time",
    "birthplace",
    "option",
    "agreement",
    "events",
    "date",
    "probe",
    "occupation",
    "card",
    "confirmation",
]
Request: TypeAlias = Literal[
    "stop", "continue", "undo", "help", "explain", "events", "answers", "wait", "quit"
]

_Hour: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=23)]
_Minute: TypeAlias = Annotated[int, msgspec.Meta(ge=0, le=59)]
_Minutes: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=1_440)]
_Number: TypeAlias = Annotated[int, msgspec.Meta(ge=1)]


@frozen
class Asked:
    """The question that a reply answers, and what the reply may refer to.

    `kind` is the sort of question, `text` its wording and `domain` what it is about, if anything.
    `events` and `answers` are the case's, which the person knows by their numbers from 1. `earlier`
    is the previous reply if that was asked again, since this one may complete it.
    """

    kind: Kind
    text: str
    today: r.Date
    language: Language = "en"
    domain: str | None = None
    domains: tuple[str, ...] = r.Policy().domains
    born: r.Date | None = None
    events: tuple[r.LifeEvent | None, ...] = ()
    answers: tuple[AnsweredProbe, ...] = ()
    earlier: str = ""


class _Meaning(msgspec.Struct, frozen=True, forbid_unknown_fields=True, tag_field="type"):
    pass


class Answer(_Meaning, frozen=True, tag="answer"):
    """A short answer to the present question."""

    choice: Choice


class Event(_Meaning, frozen=True, tag="event"):
    """An event in the person's life, dated no more exactly than they dated it."""

    domain: str
    when: r.Interval | None = None


class Occupation(_Meaning, frozen=True, tag="occupation"):
    """The person's work. Null takes it back."""

    text: str | None


class ChangeAnswer(_Meaning, frozen=True, tag="change_answer"):
    """Another choice for an earlier answer, by default the latest. Null takes it back."""

    choice: Choice | None
    number: _Number | None = None


class ChangeEvent(_Meaning, frozen=True, tag="change_event"):
    """Another date for an earlier event. Null takes the event back."""

    number: _Number
    when: r.Interval | None


class Decline(_Meaning, frozen=True, tag="decline"):
    """The person won't be asked about a domain or, if `declined` is false, now will."""

    domain: str
    declined: bool = True


class Ask(_Meaning, frozen=True, tag="request"):
    """To see the result (stop), go on, undo, get help, list, wait or leave (quit).

    A question that the person asks back is `explain`.
    """

    request: Request


class Pick(_Meaning, frozen=True, tag="pick"):
    """A numbered row or option. Null is the likeliest row."""

    number: _Number | None


class PickTime(_Meaning, frozen=True, tag="pick_time"):
    """A time to adopt, on the 24-hour clock. With `either_half` it may also be 12 hours later."""

    hour: _Hour
    minute: _Minute
    either_half: bool = False


class BirthDate(_Meaning, frozen=True, tag="birth_date"):
    """The date of birth, in the Gregorian calendar."""

    date: r.Date


class BirthTime(_Meaning, frozen=True, tag="birth_time"):
    """The time of birth, on the 24-hour clock."""

    hour: _Hour
    minute: _Minute


class BirthSpan(_Meaning, frozen=True, tag="birth_span"):
    """The birth was within so many minutes from this time. If it is unknown: 1440 from 0:00."""

    hour: _Hour
    minute: _Minute
    minutes: _Minutes


class Margin(_Meaning, frozen=True, tag="margin"):
    """The time of birth may be out by so many minutes, either way."""

    minutes: _Minutes


class Block(_Meaning, frozen=True, tag="block"):
    """The command `block`, which changes the window without asking first."""

    span: BirthSpan


class Widen(_Meaning, frozen=True, tag="widen"):
    """The command `widen`, which adds minutes to each side of the window without asking first."""

    minutes: _Minutes


class Birthplace(_Meaning, frozen=True, tag="birthplace"):
    """A town's name, with its state or country if given; or a time zone's, such as Asia/Tokyo."""

    name: Annotated[str, msgspec.Meta(min_length=1, max_length=200)]


class Coordinates(_Meaning, frozen=True, tag="coordinates"):
    """The birthplace in degrees. North and east are positive."""

    latitude: Annotated[float, msgspec.Meta(ge=-90, le=90)]
    longitude: Annotated[float, msgspec.Meta(ge=-180, le=180)]


class Offset(_Meaning, frozen=True, tag="offset"):
    """The minutes by which the clocks at the birth were ahead of UTC."""

    minutes: Annotated[int, msgspec.Meta(ge=-960, le=960)]


class Doubt(_Meaning, frozen=True, tag="doubt"):
    """The other meanings are a guess, which the person must confirm before anything is stored."""


class Unclear(_Meaning, frozen=True, tag="unclear"):
    """The reply can't be used, and is asked again. `dates` has its two readings, if so."""

    why: str = "not_understood"
    dates: tuple[r.Interval, ...] = ()


Meaning: TypeAlias = (
    (Answer | Event | Occupation | ChangeAnswer | ChangeEvent | Decline | Ask | Pick | PickTime)
    | (BirthDate | BirthTime | BirthSpan | Margin | Block | Widen)
    | (Birthplace | Coordinates | Offset | Doubt | Unclear)
)

Reader: TypeAlias = Callable[[str, Asked], Sequence[object]]
"""Takes a reply and its question, and gives meanings that fit `meanings_schema`, or none."""


class AskAgain(Exception):
    """A reply can't be used. `why` is the key of the sentence that says so, with its `blanks`."""

    def __init__(self, why: str, *blanks: object) -> None:
        super().__init__(why)
        self.why, self.blanks = why, blanks


def meanings_schema() -> dict[str, object]:
    """The JSON Schema of what a `Reader` returns, for a language model's structured output."""
    return msgspec.json.schema(list[Meaning])


def checked(read: object) -> list[Meaning] | None:
    """A reader's output as meanings, as strictly as if it were JSON. None if it doesn't fit."""
    try:
        return msgspec.json.decode(msgspec.json.encode(read), type=list[Meaning])
    except (msgspec.MsgspecError, TypeError, UnicodeError, RecursionError):
        return None
