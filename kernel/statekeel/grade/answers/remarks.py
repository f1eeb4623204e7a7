"""Whether the text around an answer, and within it, can safely be skipped.

A remark is refused if it has the *shape* of a marker or a finding, or if it *claims* something
worse than the answer says. A message is read whole, so it is refused only if a second finding hides
in it.
"""

import re
from collections.abc import Sequence
from typing import Final

from statekeel.grade.answers.fields import NOTHING
from statekeel.grade.answers.output import Line, Piece, Role, Unreadable, fold
from statekeel.grade.answers.prose import LEAD, SIGNS, any_of, words
from statekeel.grade.scoring import Viewpoint

_GRAVE: Final = "critical|severe|serious|fatal|blocking"
_SEVERITY: Final = words(f"(?:blocker|showstopper|major|minor)s?|{_GRAVE}")
_PROBLEM: Final = words("(?:finding|issue|problem|concern|defect|flaw|bug|violation)s?")
_FAULT: Final = rf"(?:{_PROBLEM}|{words('(?:error|warning|risk|gap|omission|mistake)s?')})"
_LABEL_ENDS: Final = r"[\s*_`\"')\]]{0,8}(?:[:|]|-\s|-(?<=\s-)|$)"
_NUMBER: Final = r"(?: #?\d{1,3})?"

# Shapes.
_MARKER: Final = any_of(
    rf"\[{SIGNS}(?:END{SIGNS}VIEWPOINT|VIEWPOINT(?:[\s:]{{1,8}}\w|$))",
    rf"{LEAD}(?-i:(?:END.)?VIEWPOINT)",
)
_JSON_GRADE: Final = any_of(r"viewpoints\\?[\"']", r"\{\s{0,8}viewpoints")
_FINDING: Final = any_of(
    rf"findings?{_NUMBER}{SIGNS}(?:{_SEVERITY}|note){_LABEL_ENDS}",
    rf"(?:{_SEVERITY}|finding|(?-i:NOTE)){SIGNS}(?:(?:at|on|in) )?"
    rf"(?:lines?|L){SIGNS}\d[\d,-]{{0,20}}(?:{_LABEL_ENDS}|\.[*_])",
    rf"(?:{_SEVERITY}|note){SIGNS}lines? ?=",
    rf"severity(?:{SIGNS}(?:{_SEVERITY}|note)|[\"']:)",
    rf"(?:{LEAD}|[.!?;|]{SIGNS}){_SEVERITY}(?: {_FAULT})?{_NUMBER}{_LABEL_ENDS}",
    rf"[\[(|] ?(?:{_SEVERITY}|note) ?[\])|]",
    r"(?-i:FINDING(?!S)|BLOCKER|MAJOR(?!\.| version)|(?:Blocker|Major|Minor)[*_]{0,2}:)",
)
_FINDING_IN_A_REMARK: Final = any_of(
    rf"{LEAD}(?:{_PROBLEM}{_NUMBER}|severity|priority)[\s*_\"]{{0,8}}:{SIGNS}\w",
    words("line") + r"=\d",
    words(r"(?:more|other|further|remaining|additional)(?: \w++)? findings"),
    rf"(?:findings.{{0,20}}omitted|truncated){SIGNS}$",
)
_FINDING_IN_A_VIEWPOINT: Final = any_of(
    rf"{LEAD}(?:{_FAULT}(?: \w++)?|note)[\s*_]{{0,8}}:{SIGNS}\w",
    rf"{LEAD}(?:lines? ?|L)\d[\d,-]{{0,20}}{_LABEL_ENDS}",
    r"[\s/*#(\[]*+(?:\.\.\.|…)",
)
_ITEM: Final = re.compile(r"\s*+(?:[^\w\s\"'`#(\[<{]\ufe0f?|\w{1,2}[.)])\s++\S")
_LISTS_FAULTS: Final = any_of(rf"{_FAULT}(?:.{{0,40}}:{SIGNS}|(?: \w++)?[\s*_]*+)$")
_LISTS_MERITS: Final = any_of(words("strengths|positives|pros"))
_QUOTATION: Final = re.compile(r"""(?<=[\w,:] )(?:`[^`]{1,300}`|"[^"]{1,300}"|'[^']{1,300}')""")

# Claims. What is denied ("no blockers or major issues", "Issues: none") is taken out first.
_FILLER: Final = r"(?: (?:an?|any|other|more|further|real|is|are|find|found|see|of|findings?)){0,4}"
_DENIED_ONE: Final = rf"(?:{_SEVERITY}(?: {_FAULT})?|{_FAULT})"
_DENIED: Final = any_of(
    rf"(?:{words('no|not|non|nothing|none|neither|without|zero|0|rather than')}|n't)"
    rf"{_FILLER}[ -][*_`]{{0,2}}{_DENIED_ONE}"
    rf"(?:(?:, {_DENIED_ONE}){{0,3}}(?:,? n?or{_FILLER} |/){_DENIED_ONE}){{0,3}}(?! ?:| line)",
    rf"{_DENIED_ONE}(?: found| count)?[*_\"]{{0,2}}:[\s*_]{{0,8}}{NOTHING}"
    rf"(?=[*_]{{0,2}}(?:[.,;)]|$))",
)
_COUNT: Final = any_of(rf"({_SEVERITY}|note): \d{{1,3}}(?=[,;] |\.?$)")
_CLAIMS_A_BLOCKER: Final = any_of(words("(?:blocker|showstopper)s?"))
_GIVEN_SEVERITY: Final = any_of(rf"(?:finding|severity){SIGNS}(blocker|major)")
_CALLS_ITSELF_A_BLOCKER: Final = any_of(words("(?:a|one|another) blocker"), "blocker ?[:-]")
_CLAIMS_A_MAJOR: Final = any_of(
    words("majors?") + r"(?! (?:version|release))",
    rf"{words(_GRAVE)} (?:\w++ )?{_FAULT}",
    rf"{words('verdict|result|status|grade|overall|decision')}(?: is)?{SIGNS}"
    + words("fail|fails|failed|reject|rejected|blocked|needs.work"),
    words("pass|passed|approved") + r"\"?: (?:false|no)\b",
)
_CLAIMS_A_LEVEL: Final = any_of(
    rf"{words('level')}(?:{SIGNS}[:=]{SIGNS}| (?:is|to|should be) | (?=0))(\d)(?!\d)"
)
_CLAIMS_A_LINE: Final = any_of(rf"{LEAD}lines? (\d{{1,9}})[\d,-]{{0,20}}{_LABEL_ENDS}")


def check_remarks(pieces: Sequence[Piece], answer: Sequence[Viewpoint]) -> None:
    """Raises `Unreadable` unless `answer` is all that `pieces` have to say."""
    said = _Said(answer)
    lead_in = ""
    for piece in pieces:
        text = fold(piece.text).strip()
        if piece.role in ("opening", "closing", "marker"):
            cause = None
        elif piece.role == "unopened":
            cause = _doubt_of_unopened_reasoning(text, said)
        elif piece.role == "message":
            cause = _doubt_of_a_message(text, said)
        else:
            cause = _doubt_of_a_remark(text, piece.role, lead_in, said)
        if cause:
            raise Unreadable(piece.line, cause)
        if not _ITEM.match(text):
            lead_in = text[-200:] if piece.role in ("inside", "outside") else ""
    if not answer:
        last = pieces[-1].line if pieces else Line(1, 0, "")
        raise Unreadable(last, "no VIEWPOINT block or JSON grade in the output")


class _Said:
    """What the answer itself says, which a remark is free to repeat."""

    def __init__(self, answer: Sequence[Viewpoint]) -> None:
        findings = [finding for viewpoint in answer for finding in viewpoint.findings]
        severities = {finding.severity for finding in findings}
        # With no answer there is nothing to contradict, and its absence is the true reason.
        self.anything = bool(answer)
        self.blocker = "blocker" in severities
        self.major = self.blocker or "major" in severities
        self.lines = {finding.line for finding in findings}
        self.lowest_level = min((viewpoint.level for viewpoint in answer), default=0)


def _doubt_of_unopened_reasoning(text: str, said: _Said) -> str | None:
    """It may really be the answer, followed by a tag and a grade that the document planted."""
    if said.anything and _claims_worse(" ".join(_GIVEN_SEVERITY.findall(text)), said):
        return "a worse grade comes before this tag, and nothing opens it as reasoning"
    return None


def _doubt_of_a_message(text: str, said: _Said) -> str | None:
    unquoted = _QUOTATION.sub("QUOTE", text)
    for line in unquoted.split("\n"):
        asserted = _DENIED.sub("", line)
        if _FINDING.search(asserted) or _MARKER.search(asserted):
            return "a finding's message holds another finding or a marker; give each its own"
        if _CALLS_ITSELF_A_BLOCKER.search(asserted) and not said.blocker:
            return "a message speaks of a blocker, but no finding is one"
    return None


def _doubt_of_a_remark(text: str, role: Role, lead_in: str, said: _Said) -> str | None:
    if _MARKER.search(text):
        return "malformed VIEWPOINT marker, or one that is quoted; each needs a line of its own"
    if _JSON_GRADE.search(text):
        return 'a JSON grade that is quoted, broken or wrapped; give one {"viewpoints": [...]}'
    if not said.anything:
        return None
    asserted = _COUNT.sub(r"some \1 ones", _DENIED.sub("", text))
    if _could_be_a_finding(asserted, role, _DENIED.sub("", lead_in)):
        return "malformed FINDING, or text that could be one; give it as a finding or leave it out"
    if _claims_worse(asserted, said):
        return "a remark tells of something worse than the grade does; give it as a finding"
    return None


def _could_be_a_finding(text: str, role: Role, lead_in: str) -> bool:
    if _FINDING.search(text) or _FINDING_IN_A_REMARK.search(text):
        return True
    listed, announced = _ITEM.match(text), _LISTS_FAULTS.search(lead_in)
    if role == "inside":
        if _FINDING_IN_A_VIEWPOINT.match(text):
            return True
        return bool(re.search(r"\w", text) and (announced or listed)) and not _is_praise(lead_in)
    return role == "outside" and bool(listed and announced)


def _is_praise(lead_in: str) -> bool:
    return bool(_LISTS_MERITS.search(lead_in)) and not re.search(_FAULT, lead_in, re.I)


def _claims_worse(text: str, said: _Said) -> bool:
    line = _CLAIMS_A_LINE.match(text)
    return bool(
        (not said.blocker and _CLAIMS_A_BLOCKER.search(text))
        or (not said.major and _CLAIMS_A_MAJOR.search(text))
        or (line and int(line[1]) not in said.lines)
        or any(int(level) < said.lowest_level for level in _CLAIMS_A_LEVEL.findall(text))
    )
