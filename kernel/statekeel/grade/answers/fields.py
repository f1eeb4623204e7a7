"""How an id, a level, a line and the head of a finding are read, in markers and in JSON.

Models vary the signs without end: bullets, emphasis, brackets, emoji, dashes. They vary the words
very little. So these patterns name the words, and take any short run of signs between them.
"""

import re
from typing import Final, get_args

from attrs import frozen

from statekeel.grade.answers.output import fold
from statekeel.grade.scoring import Severity

SEVERITIES: Final[dict[str, Severity]] = {name: name for name in get_args(Severity)}
"""From the worst to the mildest."""

SIGNS: Final = r"(?:</\w{1,9}>|<(?:b|i|em|strong|code)>|[\W_]){0,40}+"
"""What may part two words. It is bounded, like every gap here, so that a search is linear."""
LEAD: Final = (
    r"""(?:[^\w"'~\n]|_|(?:\d{1,3}|(?-i:[a-z]|F\d{1,2}))[.)\]]|\d\ufe0f|x\]|[①-⑳]){0,40}+"""
)
"""The bullet, number or emphasis that starts a line. What is quoted or struck out has none."""
NOTHING: Final = (
    r"(?:none|n/a|nil|null|false|0|(?:no|0) (?:findings?|issues?|problems?))"
    r"(?: (?:found|identified|noted|to report))?"
)
MESSAGE_NAMES: Final = "message|msg|description|text|finding|issue|problem|comment|detail|details"

_NUMBERS: Final = (
    r"(?P<line>\d{1,9}+)(?:\.0|:\d{1,4}(?=:))?"
    r"(?:(?:[-,~&+/. ]|to|and|line=|L){1,6}\d++){0,99}+(?:\+|ff|行)?+"
)
PLACE: Final = (
    r"(?:(?:at|on|in|near|around) )?(?:(?:lines?|ln|l|ligne|zeile|línea|linha|строка|行|第)"
    rf"(?:[ _]?(?:no|numbers?))?{SIGNS}L?|[\w./-]{{1,80}}\.[a-z]{{1,4}}(?::|#L|,? line[ =]))"
    + _NUMBERS
)
# A gloss or an attribute that says nothing of severity or line, such as `(Setup)` or `col=4`.
_ASIDE: Final = (
    r"(?i:[\]*_]*+,? ?(?:\((?!L?\d|lines?\W)(?:(?!blocker|major|minor)[^()\n]){1,60}\)"
    r"|(?!line|severity|message)[a-z_]{1,20}=(?:\"[^\"\n]{0,60}\"|[\w.-]{1,40}+)))"
)
_TERM: Final = re.compile(
    rf"""(?P<gap> (?-x:{_ASIDE})?? {SIGNS} ) (?:
        (?P<label> {MESSAGE_NAMES} ) (?= [*_]*+[:=>] )
      | (?P<keyword> (?: find\w{{1,4}} | issue | problem ) (?: [ _]?[\#\[(]?\d{{1,3}} )?+ )
      | (?P<named> severity {SIGNS} )? (?P<severity> (?a:{"|".join(SEVERITIES)}) )
        (?: [ ] (?: issue | finding | severity ) )?
      | (?P<place> (?:location {SIGNS})? (?-x:{PLACE})
          | lines? [*_]*+ [ ]?[=:] [*_ ]*+ (?: n/a | [a-z][a-z ]{{2,20}} | [-?] | (?=:) )
          | (?<=[(\[]) (?: general | global | overall | throughout | (?:whole|no)[ ]\w++ )
          | (?<![:\s]\s) (?<![:\n]) (?P<number> \d{{1,9}}+ ) (?: -\d++ )? )
    ) (?![^\W_])""",
    re.I | re.X,
)
_SEPARATOR: Final = re.compile(
    rf"""(?: (?-x:{_ASIDE}){{1,3}} (?=[*_]*+:) )? (?:
        (?: </\w++> | [*_`"')\]] | >(?=:) )*+
        (?: [ ]*+ (?: :++ | [|>→\t] | [-=]> | $ ) | [ ]++[-·•]++(?=\s) | [.,;-](?=[\s*]) )
      | [*_`"')\]]++ (?=\s)                     # Only the end of emphasis or of a bracket,
      | (?<=\d) (?= [ ]++[A-Z"'`] | -[A-Z] ) -? # a sentence that starts after the line,
      | (?<=message) =                          # or the message as an attribute.
    ) (?: [*_`]++ (?=\s|$) )?""",
    re.X | re.M,
)
_LEAD: Final = re.compile(LEAD, re.I)
_LEVEL: Final = re.compile(
    rf"{SIGNS}(?:[a-z ]{{1,20}}\(|level ?|L|boxed.)?(?<![-<≤.])(\d{{1,9}}+)(?:\.0)?+(?!\?)"
    r"(?:[*_`]*+ ?\(?(?:/|of|out of) ?4(?!\d))?+",
    re.I,
)
_SCALE_OR_STRUCK: Final = re.compile(r"(?<=[ (])(?:0-4|0 to 4)(?=\)| scale)|~~\d~~")
_SECOND_NUMBER: Final = re.compile(rf"{SIGNS}(?:(?:or|to|of|out of){SIGNS})?\d(?!\d*+ [a-z])", re.I)
_OTHER_LEVEL: Final = re.compile(r"(?<![\w.])(?<!line )\d(?!\w| (?:blocker|m[ai]|note|find|issue))")


@frozen
class FindingPrefix:
    """What comes before a finding's message, which starts at `end`."""

    severity: Severity
    line: int | None
    end: int
    closing: str
    """What is left open, such as emphasis, and so closes after the message."""


def head_at(plain: str, start: int, end: int) -> FindingPrefix | None:
    """The head at `start`: a severity, with a keyword and a line in any order, and a separator."""
    lead = _LEAD.match(plain, start, end)
    assert lead is not None, "a lead may be empty"
    if plain[lead.end() : lead.end() + 1] in "\"'~\n":
        return None
    opened = lead[0][len(lead[0].rstrip("*_`[(")) :]
    closing = "|" if "|" in lead[0] else opened[::-1].translate(str.maketrans("[(", "])"))
    head, position = None, lead.end()
    terms: dict[str, str] = {}
    while (term := _TERM.match(plain, position, end)) and (found := _new_terms(term, terms)):
        terms |= found
        position = term.end()
        if "severity" in terms and (separator := _SEPARATOR.match(plain, position, end)):
            is_closed = closing != "|" and closing[:1] in plain[lead.end() : separator.end()]
            severity = SEVERITIES[terms["severity"].lower()]
            line = int(terms.get("line") or terms.get("number") or 0) or None
            if len(terms) > 1 or _is_set_off(terms["severity"], lead[0]):
                head = FindingPrefix(severity, line, separator.end(), "" if is_closed else closing)
            if "label" in terms or ("place" in terms and ":" in separator[0]):
                break
    return head


def _new_terms(term: re.Match[str], terms: dict[str, str]) -> dict[str, str]:
    """What `term` adds to a head that has `terms`. Nothing if it belongs to something else."""
    found = {kind: text for kind, text in term.groupdict().items() if text and kind != "gap"}
    if "label" in found and "severity" not in terms:
        found = {"keyword": found["label"]}
    if found.keys() & terms.keys() or ("keyword" in found and terms):
        return {}
    if "\n" in term["gap"]:
        # A head may run over lines, as a record does, but it takes no words from a line of prose.
        is_title = re.fullmatch(r"[A-Z]\w++(?<![sS])\W*+\d*+", terms.get("keyword", ""))
        return found if is_title or "severity" in terms else {}
    if "severity" in terms and ":" in term["gap"]:
        # The message starts after the colon, unless it plainly starts with its line.
        return found if re.match(r"[*_:\s(\[]*+(?:line|location)", term[0], re.I) else {}
    return found


def _is_set_off(severity: str, lead: str) -> bool:
    """A wrapped sentence may happen to start with "minor:", and "Note:" starts many a remark."""
    return "[" in lead or (severity.lower() != "note" and bool(lead or not severity.islower()))


def level_in(text: str) -> int | None:
    """The level that `text` starts with, unless what follows puts it in doubt, as in `3 or 2`."""
    text = _SCALE_OR_STRUCK.sub("", fold(text))
    given = _LEVEL.match(text)
    if given is None or _SECOND_NUMBER.match(text, given.end()):
        return None
    level = int(given[1])
    return None if any(int(n) < level for n in _OTHER_LEVEL.findall(text, given.end())) else level


def id_in(text: str) -> str:
    """A viewpoint's id, without the label, number, quotes or emphasis that it was given."""
    name = re.sub(r"^(?:(?:id|name) ?[=:]|#?\d{1,2}: )", "", text.replace("\\", ""))
    return name.strip().strip("*`\"'“”<>")
