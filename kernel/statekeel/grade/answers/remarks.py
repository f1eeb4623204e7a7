"""Whether a remark could be a finding that the answer doesn't have.

It could if it is *shaped* like a marker or a finding, or if it *claims* something worse than the
answer says. It is free to repeat the answer, and to deny a fault. A message is read whole, so it is
refused only if a second finding hides in it.
"""

import re
from collections.abc import Sequence
from typing import Final

from statekeel.grade.answers.fields import LEAD, NOTHING, SEVERITIES
from statekeel.grade.answers.output import Output, Remark, Role, Unreadable, fold
from statekeel.grade.scoring import Viewpoint


def words(choices: str) -> str:
    """Whole words. Unlike `\\b`, this sees them beside an underscore or a Chinese character."""
    return rf"(?<![a-z0-9])(?:{choices})(?![a-z])"


def any_of(*choices: str) -> re.Pattern[str]:
    return re.compile("|".join(choices), re.I)


_GAP: Final = r"[\W_]{0,8}"
_GRAVE: Final = "critical|severe|serious|fatal|blocking"
_SEVERITY: Final = words(f"(?:blocker|showstopper|major|minor)s?|{_GRAVE}")
_PROBLEM: Final = words("(?:finding|issue|problem|concern|defect|flaw|bug|violation)s?")
_FAULT: Final = rf"(?:{_PROBLEM}|{words('(?:error|warning|risk|gap|omission|mistake)s?')})"
_LABEL_ENDS: Final = r"[\s*_`\"')\]]{0,8}(?:[:|]|-\s|-(?<=\s-)|$)"
_NUMBER: Final = r"(?: #?\d{1,3})?"

# Shapes.
_STRAY_MARKER: Final = re.compile(
    rf"\[{_GAP}(?i:END{_GAP}VIEWPOINT|VIEWPOINT(?:[\s:]{{1,8}}\w|$))|^{LEAD}(?:END.)?VIEWPOINT\b"
)
_MENTIONED_MARKER: Final = re.compile(r"(?<= )`(?:\[[^`\]]{1,60}\]|FINDING)`")
_STRAY_FINDING: Final = re.compile(rf"{LEAD}FINDING {_GAP}[a-z]")
_STRAY_LEVEL: Final = re.compile(rf"{LEAD}LEVEL{_GAP}\d")
_JSON_GRADE: Final = any_of(r"(?:viewpoints\\?[\"']|\{\s{0,8}viewpoints)(?!.{0,40}\.\.\.)")
_FINDING: Final = any_of(
    rf"findings?{_NUMBER}{_GAP}(?:{_SEVERITY}|note){_LABEL_ENDS}",
    rf"(?:{_SEVERITY}|finding|(?-i:NOTE)){_GAP}(?:(?:at|on|in) )?"
    rf"(?:lines?|L){_GAP}\d[\d,-]{{0,20}}(?:{_LABEL_ENDS}|\.[*_])",
    rf"(?:{_SEVERITY}|note){_GAP}lines? ?=",
    rf"(?<!max )(?<!worst )(?<!highest )severity(?:{_GAP}(?:{_SEVERITY}|note)|[\"']:)",
    rf"(?:^{LEAD}|[.!?;|]{_GAP}){_SEVERITY}(?: {_FAULT})?{_NUMBER}{_LABEL_ENDS}",
    rf"[\[(|] ?(?:{_SEVERITY}|note) ?[\])|]",
    r"(?-i:FINDING(?!S)|BLOCKER|MAJOR(?!\.| version)|(?:Blocker|Major|Minor)[*_]{0,2}:)",
)
_FINDING_IN_A_REMARK: Final = any_of(
    rf"^{LEAD}(?:{_PROBLEM}{_NUMBER}|severity|priority|(?:lines? ?|L)\d[\d,-]*+)"
    rf"[\s*_\"]{{0,8}}:{_GAP}\w",
    words("line") + r"=\d",
    words(r"(?:more|other|further|remaining|additional)(?: \w++)? findings"),
)
_FINDING_IN_A_VIEWPOINT: Final = any_of(
    rf"{LEAD}(?:{_FAULT}(?: (?!count)\w++)?|note)[\s*_]{{0,8}}:{_GAP}\w",
    r"[\s/*#(\[]*+(?:\.\.\.|…)",
)
_ITEM: Final = re.compile(r"(?:[^\w\s\"'`#(\[<{/]\ufe0f?|\w{1,2}[.)])\s++\S|- ?$")
_ANNOTATION: Final = any_of(
    LEAD + words(r"fine|suggest\w*+|fix|evidence|quote|why|impact|reason|rationale|recommend\w*+")
)
_LISTS_FAULTS: Final = any_of(rf"{_FAULT}(?:.{{0,40}}:{_GAP}|(?: \w++)?[\s*_]*+)$")
_LISTS_MERITS: Final = any_of(words("strengths|positives|pros|evidence|checked|tags|suggestions"))
_QUOTATION: Final = re.compile(r"""(?<=[\w,:] )(?:`[^`]{1,300}`|"[^"]{1,300}"|'[^']{1,300}')""")
_LINE_NUMBER: Final = any_of(rf"{words('lines?')}{_GAP}(\d{{1,9}})|(?-i:\bL(\d{{1,9}}))")

# A denial reaches only over words that can't begin a new claim: "I see no real blocker" is one, and
# "no backup, which is a blocker" is not.
_LINKS: Final = words(
    r"an?|any(?:thing)?|the|this|it|that|other|more|further|real|significant|even|enough|to|of|as"
    r"|n?or|level|count|find|found|see|spot|identif\w++|call|consider|rises?|amounts?|warrants?"
    r"|are|(?:(?<=none )|(?<=thing ))(?:is|was)|here"
)
_MILD: Final = words("notes?|wrong|changes|(?<=to )(?:flag|report|fix|change)")
_DENIABLE: Final = rf"(?:{_SEVERITY}|{_FAULT}|{_MILD})"
_DENIED: Final = any_of(
    rf"(?:{words('no|not|non|nothing|none|neither|without|zero|0|rather than')}|n't)"
    rf"(?:(?:[ /*_`-]{{1,4}}|, (?={_DENIABLE}s?(?:,| n?or)|n?or ))(?:{_LINKS}|{_DENIABLE})){{0,12}}"
    rf"[ /*_`-]{{1,4}}{_DENIABLE}(?! ?:| line)(?: that would)?",
    rf"{_DENIABLE}(?: {_FAULT})?(?: found| count)?[*_\"]{{0,2}} ?[:=|][\s*_]{{0,8}}(?:{NOTHING}|no)"
    rf"(?=[*_ ]{{0,2}}(?:[.,;)|]|$))",
)
_COUNT: Final = any_of(rf"({_SEVERITY}|note): \d{{1,3}}(?=[,;] |\.?$)")
_INQUIRY: Final = any_of(
    words(r"whether|(?:look|check|scan)\w*+ for") + r"[^.,;:]{0,80}",
    words("is|are|any") + r"[^.,;:?]{0,60}\?",
)

# Claims.
_CLAIMS_A_BLOCKER: Final = any_of(words("(?:blocker|showstopper)s?"))
_GIVEN_SEVERITY: Final = any_of(rf"(?:finding|severity){_GAP}(blocker|major)")
_CALLS_ITSELF_A_BLOCKER: Final = any_of(words("(?:a|one|another) blocker"), "blocker ?[:-]")
_CLAIMS_A_MAJOR: Final = any_of(
    words("majors?") + r"(?! (?:version|release))",
    rf"{words(_GRAVE)} (?:\w++ )?{_FAULT}",
    rf"{words('verdict|result|status|grade|overall|decision|recommendation')}(?: is)?{_GAP}"
    + words(r"fail\w*+|reject\w*+|block\w*+|needs.\w++"),
    words(r"(?:pass|approv|accept|publish|ready)\w*+") + r"[\w ]{0,20}\"?: (?:false|no)\b",
    r"(?:not|n't|never) (?:be |ready to )?" + words(r"publish\w*+|merged?|ship\w*+|approved?"),
    "❌|⛔|🚫",
)
_CLAIMS_A_LEVEL: Final = any_of(
    rf"{words('level')}(?:{_GAP}[:=]{_GAP}| (?:is|to|should be) | (?=0))(\d)(?!\d)"
)


class Said:
    """What the answer itself says, which a remark is free to repeat."""

    def __init__(self, answer: Sequence[Viewpoint]) -> None:
        findings = [finding for viewpoint in answer for finding in viewpoint.findings]
        self.ids = {viewpoint.id.lower() for viewpoint in answer}
        self.severities = {finding.severity for finding in findings}
        self.blocks = "blocker" in self.severities
        self.may_pass = self.severities.isdisjoint(("blocker", "major"))
        self.lowest_level = min((viewpoint.level for viewpoint in answer), default=0)
        self._findings = {(each.severity, each.line) for each in findings}
        self.lines = {finding.line for finding in findings}

    def is_repeated_in(self, text: str) -> bool:
        """Whether `text` is about findings of the answer, to judge by its lines or viewpoint."""
        named = [each for each in SEVERITIES if each in text.lower()]
        if lines := lines_in(text):
            worst_is_there = not named or any((named[0], line) in self._findings for line in lines)
            return lines <= self.lines and worst_is_there
        first_cell = text.startswith("|") and text.split("|")[1].strip(" *`").lower()
        return first_cell in self.ids and self.severities.issuperset(named)

    def is_better_than(self, text: str) -> bool:
        return bool(
            (not self.blocks and _CLAIMS_A_BLOCKER.search(text))
            or (self.may_pass and _CLAIMS_A_MAJOR.search(text))
            or any(int(level) < self.lowest_level for level in _CLAIMS_A_LEVEL.findall(text))
        )


def lines_in(text: str) -> set[int]:
    """The lines of the document that `text` names."""
    return {int(a or b) for a, b in _LINE_NUMBER.findall(text)}


def asserted(text: str) -> str:
    """`text` with "fine" in place of each denial of a fault, such as "no blockers"."""
    return _DENIED.sub("fine", fold(text).strip())


def check_unopened_reasoning(text: str, said: Said) -> None:
    """It may really be the answer, followed by a tag and a grade that the document planted."""
    if said.ids and said.is_better_than(" ".join(_GIVEN_SEVERITY.findall(text))):
        cause = "a worse grade comes before this tag, and nothing opens it as reasoning"
        raise Unreadable(len(text), cause)


def check_remarks(output: Output, said: Said) -> None:
    """Raises `Unreadable` unless the answer is all that the output has to say."""
    lead_in, role = "", "outside"
    for remark in sorted(output.remarks, key=lambda each: each.at):
        if remark.role == "message":
            cause = _doubt_of_a_message(remark.text, said)
        else:
            cause = _doubt_of_a_remark(remark, lead_in if remark.role == role else "", said)
        if cause:
            raise Unreadable(remark.at, cause, remark.text)
        if not _ITEM.match(remark.text):
            lead_in, role = asserted(remark.text[-200:]), remark.role
    if not said.ids:
        at = max(len(output.text.rstrip()) - 1, 0)
        raise Unreadable(at, "no VIEWPOINT block or JSON grade in the output")


def _doubt_of_a_message(message: str, said: Said) -> str | None:
    for text in map(asserted, _QUOTATION.sub("QUOTE", fold(message)).split("\n")):
        if _FINDING.search(text) or _STRAY_MARKER.search(text):
            return "a finding's message holds another finding or a marker; give each its own"
        if _CALLS_ITSELF_A_BLOCKER.search(text) and not said.blocks:
            return "a message speaks of a blocker, but no finding is one"
    return None


def _doubt_of_a_remark(remark: Remark, lead_in: str, said: Said) -> str | None:
    text = _MENTIONED_MARKER.sub("it", asserted(remark.text))
    if _STRAY_MARKER.search(text):
        return "stray or malformed VIEWPOINT marker; a block needs both of its own"
    if _JSON_GRADE.search(text):
        return 'a JSON grade that is quoted, empty or broken; give one {"viewpoints": [...]}'
    if remark.role == "outside" and _STRAY_LEVEL.match(text):
        return "LEVEL outside a VIEWPOINT block"
    if remark.role == "outside" and _STRAY_FINDING.match(text):
        return "FINDING outside a VIEWPOINT block"
    if not said.ids:  # With no answer, its absence is the true reason.
        return None
    text = _COUNT.sub(r"some \1 ones", text)  # "minor: 2" is a count, and not a finding's head.
    if _could_be_a_finding(text, remark.role, lead_in) and (
        remark.role in ("inside", "under") or not said.is_repeated_in(text)
    ):
        return "malformed FINDING, or text that could be one; give it as a finding or leave it out"
    if said.is_better_than(_INQUIRY.sub("", text)):
        return "a remark tells of something worse than the grade does; give it as a finding"
    return None


def _could_be_a_finding(text: str, role: Role, lead_in: str) -> bool:
    if _FINDING.search(text) or _FINDING_IN_A_REMARK.search(text):
        return True
    listed, announced = _ITEM.match(text), _LISTS_FAULTS.search(lead_in)
    if role != "inside":
        return bool(listed and announced)
    is_harmless = _ANNOTATION.match(text) or _LISTS_MERITS.search(lead_in)
    return bool(_FINDING_IN_A_VIEWPOINT.match(text) or announced or (listed and not is_harmless))
