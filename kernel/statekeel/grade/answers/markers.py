"""An answer in markers.

    [VIEWPOINT clarity]
    LEVEL: 3
    FINDING minor line=12: The term is used before it is defined.
    [END VIEWPOINT]

Each marker has a line of its own, where Markdown may decorate it. A finding may go on over the
lines after it.
"""

import re
from typing import Final

from attrs import define

from statekeel.grade.answers.fields import LEVEL, LINES, NOTHING, SEVERITIES, first_line
from statekeel.grade.answers.output import Line, Output, Piece, Unreadable, fold
from statekeel.grade.scoring import Finding, Severity, Viewpoint

# Bullets, numbers, emphasis and emoji may lead a marker. The signs of a quotation may not.
_LEAD: Final = r"""(?:<answer>|[^\w\[<>"'{]|_|\d{1,3}[.)])*+"""
_TRAIL: Final = r"(?:<\|\w++\|>|</\w++>|[\s*_`#.:=-])*+"
_GAP: Final = r"[\s*_`]*+"
_SIGNS: Final = r"[\s*_`()\[\],|:-]*+"

_BEGIN: Final = re.compile(rf"{_LEAD}\[{_GAP}VIEWPOINT[\s:]++(?P<id>[^\]]++)\]{_TRAIL}", re.I)
_END: Final = re.compile(
    rf"{_LEAD}\[{_GAP}(?:(?:END[\s_]*+|/)VIEWPOINT(?:[\s:]++(?P<id>[^\]]*+))?|END)\\?\]{_TRAIL}",
    re.I,
)
_LEVEL: Final = re.compile(
    rf"{_LEAD}LEVEL{_GAP}[:=]?{_GAP}{LEVEL}{_GAP}(?P<remark>[(,.-]\D*+)?", re.I
)
_NEARLY_LEVEL: Final = re.compile(rf"{_LEAD}(?:LEVEL\b|(?i:level){_GAP}[:=])")
_FINDING: Final = re.compile(
    rf"(?P<lead>{_LEAD})(?P<keyword>FINDING(?: #?\d{{1,3}})?+{_SIGNS}(?:severity[=:] ?)?|\[)?"
    rf"(?P<severity>(?a:{'|'.join(SEVERITIES)}))"
    rf"(?P<where>{_SIGNS}(?:(?:at |on )?lines?\s*+[=:]?\s*+|(?=L\d)){LINES})?"
    r"[*_`)\]]*+(?:\s*+:|\s++-++(?=\s))(?:[*_`]++(?=\s|$))?",
    re.I,
)
_RATIONALE: Final = re.compile(
    rf"{_LEAD}(?:rationale|reasoning|justification|summary|overall){_GAP}:", re.I
)
_NO_FINDING: Final = re.compile(rf"{_LEAD}(?:FINDINGS?{_SIGNS})?{NOTHING}{_SIGNS}\.?{_GAP}", re.I)


@define
class _OpenFinding:
    """A finding whose message may go on in the next line."""

    severity: Severity
    at: int | None
    first: Line
    last: Line
    parts: list[str]
    unclosed: str
    """Emphasis that began before the marker, and so ends after the message."""

    def is_above(self, line: Line) -> bool:
        """Whether `line` is indented under this finding."""
        return _indent(line) > _indent(self.first)

    def goes_on_in(self, line: Line) -> bool:
        finished = fold(self.parts[-1]).rstrip("*_`\"')").endswith((".", "!", "?"))
        follows = line.number == self.last.number + 1 or not finished
        return self.is_above(line) or (follows and not _RATIONALE.match(fold(line.text)))

    def close(self, output: Output) -> Finding:
        message = " ".join(self.parts).strip().removesuffix(self.unclosed)
        if not re.search(r"[^\s*_`]", message):
            raise Unreadable(self.first, "malformed FINDING, with no message")
        output.pieces.append(Piece(self.first, "message", message))
        return Finding(self.severity, message, self.at)


def read_block(first: Line, output: Output) -> Viewpoint | None:
    """The viewpoint that `first` opens, read from `output` up to its end. None if it opens none."""
    name = _name(_BEGIN, first)
    if name is None:
        if _name(_END, first) is not None:
            raise Unreadable(first, "stray END VIEWPOINT marker")
        if (found := _FINDING.match(fold(first.text))) and found["keyword"] not in (None, "["):
            raise Unreadable(first, "FINDING outside a VIEWPOINT block")
        if "LEVEL" in first.text and _LEVEL.fullmatch(fold(first.text)):
            raise Unreadable(first, "LEVEL outside a VIEWPOINT block")
        return None
    output.pieces.append(Piece(first, "opening", ""))
    level: int | None = None
    findings: list[_OpenFinding] = []
    current: _OpenFinding | None = None
    for line in output:
        folded = fold(line.text)
        if _name(_BEGIN, line) is not None:
            raise Unreadable(line, "nested VIEWPOINT marker")
        if (ended := _name(_END, line)) is not None:
            if ended.casefold() not in ("", name.casefold()):
                raise Unreadable(line, f"this doesn't end viewpoint {name!r}")
            if level is None:
                raise Unreadable(line, f"missing LEVEL in viewpoint {name!r}")
            closed = tuple(finding.close(output) for finding in findings)
            output.pieces.append(Piece(line, "marker", ""))
            return Viewpoint(name, level, closed)
        if given := _LEVEL.fullmatch(folded):
            if level is not None:
                raise Unreadable(line, "repeated LEVEL")
            level, current = int(given["level"]), None
            output.pieces.append(Piece(line, "under", given["remark"] or ""))
        elif _NEARLY_LEVEL.match(folded) and not output.is_spent():
            raise Unreadable(line, "malformed LEVEL, expected 'LEVEL: 0' to 'LEVEL: 4'")
        elif finding := _open_finding(line):
            findings.append(current := finding)
            output.pieces.append(Piece(line, "marker", ""))
        elif current and current.goes_on_in(line):
            output.pieces.append(
                Piece(line, "under" if current.is_above(line) else "inside", line.text)
            )
            current.last = line
            if not re.fullmatch(r"\s*+(?:```\w*+|[-=*_]{3,}+)\s*+", line.text):
                current.parts.append(line.text.strip())
        else:
            current = None
            harmless = _NO_FINDING.fullmatch(folded)
            output.pieces.append(Piece(line, "marker" if harmless else "inside", line.text))
    raise Unreadable(first, f"unclosed VIEWPOINT block {name!r}; the output may be cut off")


def _name(marker: re.Pattern[str], line: Line) -> str | None:
    """The id in `line`, perhaps empty, if `line` is that marker."""
    match = marker.fullmatch(fold(line.text))
    if match is None:
        return None
    return line.text[slice(*match.span("id"))].strip().strip("*`\"'\\")


def _open_finding(line: Line) -> _OpenFinding | None:
    match = _FINDING.match(fold(line.text))
    # A wrapped sentence may happen to start with "minor:", so a severity alone isn't enough.
    if match is None or not (match["keyword"] or match["where"]):
        return None
    emphasis = match["lead"][len(match["lead"].rstrip("*_`")) :][::-1]
    return _OpenFinding(
        SEVERITIES[match["severity"].lower()],
        first_line(match),
        first=line,
        last=line,
        parts=[line.text[match.end() :].strip()],
        unclosed="" if emphasis in match[0][match.end("lead") :] else emphasis,
    )


def _indent(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip())
