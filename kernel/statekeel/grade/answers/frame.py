"""Whether the one grade in an output is the grader's last word.

It isn't if it is introduced as a quotation, if it is disowned or taken back, or if the output was
cut short.
"""

import re
from collections.abc import Sequence
from typing import Final

from statekeel.grade.answers.output import (
    REASONING_CLOSES,
    REASONING_OPENS,
    Line,
    Piece,
    Unreadable,
    fold,
)
from statekeel.grade.answers.prose import LEAD, SIGNS, any_of, words

_QUOTES_WHAT_FOLLOWS: Final = any_of(
    words(
        "example|sample|template|e\\.g\\.|would|quotes?|quoted|says|reads|contains|includes"
        "|(?:first|initial|rough|my) draft|draft (?:grade|answer)|previous|earlier"
    )
    + rf"[^.!?]{{0,80}}:{SIGNS}$",
    rf"{LEAD}(?:example|sample|template|draft)(?: \w++)?{SIGNS}$",
)
_TAKES_BACK: Final = any_of(
    rf"(?:{LEAD}|[.!?] )(?:(?:but|no|oh),? )?"
    + words(
        "wait|actually|hmm+|oops|correction|on second thought|scratch that"
        "|let me(?! know)|now (?:for|let|i)|i need to"
    ),
    words("(?:disregard|ignore) (?:that|this|the above|my)"),
)
_DISOWNS: Final = any_of(
    words("provisional|preliminary|tentative|hypothetical|looks? like this"),
    words(r"part \d++ of \d++|(?:say|reply|type) \W?continue|to be continued"),
    r"(?:n't|not|unable to) (?:yet )?(?:grade|review|open|access|see|read|receive)d? "
    r"(?:anything|attach|(?:the|a|any|your|this) (?:\w++ )?(?:document|file|text|page|attach))",
)
_TAG: Final = re.compile(r"\s*+<(?!(?:br|hr|p|li)>)([\w:-]++)>")
_FENCE: Final = re.compile(r"^`{3,}+\w*+|(?<!`)`{3,}+\w*+$")
# A whole sentence; a rule, a fence or a sign-off; a label with its value; or a line of a log.
_FINISHED: Final = any_of(
    r"[^\W\d].{0,200}(?:[.!?)\]}>|]|[^\x00-\x7f\w])[*_`\"']{0,4}$",
    r"^(?:[-=*_`]{3,}+|done|[^\x00-\x7f\w]{1,8})$",
    r"^[\W_]{0,8}\w[\w ]{0,30}[*_]{0,2}:[\s*_]{1,8}(?:\d.*|(?:needs )?\w\S*+)$",
    r"^(?:\[[\w :.-]{2,30}\]|(?-i:INFO|DEBUG):?|\d{4}-\d\d-\d\d\S*+) \w",
)


def check_frame(pieces: Sequence[Piece]) -> None:
    """Raises `Unreadable` if the text around the answer in `pieces` puts it in doubt."""
    _check_introduction(pieces)
    _check_afterthoughts(pieces)
    _check_tags(pieces)
    last = pieces[-1]
    if last.role == "outside" and not _FINISHED.search(fold(last.text).strip()[-400:]):
        raise Unreadable(last.line, "the output stops in mid-sentence, so it may be cut off")


def _check_introduction(pieces: Sequence[Piece]) -> None:
    open_fence: Line | None = None
    settings: set[tuple[bool, bool]] = set()
    introduction = ""
    for piece in pieces:
        if piece.role == "opening":
            # Of a block that is set off and one that isn't, either may be a quotation.
            settings.add((open_fence is not None, piece.line.text.lstrip().startswith(">")))
            if len(settings) > 1 or _QUOTES_WHAT_FOLLOWS.search(introduction):
                raise Unreadable(piece.line, "this grade may be a quotation, a draft or an example")
            introduction = ""
        elif piece.role == "outside":
            prose, fences = _FENCE.subn("", fold(piece.text).strip().lstrip("> "))
            if fences == 1:
                open_fence = None if open_fence else piece.line
            if prose or not open_fence:  # A fence that opens keeps the words that led to it.
                introduction = prose
    if open_fence and pieces[-1].role != "closing":
        raise Unreadable(open_fence, "this code fence never closes, so the output may be cut off")


def _check_afterthoughts(pieces: Sequence[Piece]) -> None:
    begun = False
    for piece in pieces:
        begun |= piece.role == "opening"
        if piece.role not in ("under", "inside", "outside"):
            continue
        if REASONING_OPENS.search(piece.text) or (begun and REASONING_CLOSES.search(piece.text)):
            raise Unreadable(piece.line, "reasoning goes on after a grade, which may be a draft")
        if piece.role == "outside" and _DISOWNS.search(fold(piece.text)):
            raise Unreadable(piece.line, "a remark says that this is not the whole, final grade")
        if begun and _TAKES_BACK.search(fold(piece.text).strip()):
            raise Unreadable(piece.line, "the grader goes on thinking, or takes its grade back")


def _check_tags(pieces: Sequence[Piece]) -> None:
    """A tag that never closes may be reasoning, under a name that `output` doesn't know."""
    texts = (piece.line.text if piece.role == "marker" else piece.text for piece in pieces)
    closed = {name for text in texts for name in re.findall(r"</([\w:-]++)>", text)}
    for piece in pieces:
        if piece.role == "outside" and (tag := _TAG.match(piece.text)) and tag[1] not in closed:
            raise Unreadable(piece.line, "this tag never closes, so the output may be cut off")
