"""An answer in markers.

    [VIEWPOINT clarity]
    LEVEL: 3
    FINDING minor line=12: The term is used before it is defined.
    [END VIEWPOINT]

Each marker has a line of its own, where Markdown may decorate it, or else the whole block is one
line. A finding may go on over the lines after it.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Final

from attrs import define, evolve

from statekeel.grade.answers.fields import LEVEL, LINES, NOTHING, SEVERITIES, first_line
from statekeel.grade.answers.output import Line, Output, Piece, Unreadable, fold
from statekeel.grade.scoring import Finding, Severity, Viewpoint

# Bullets, numbers, emphasis and emoji may lead a marker. Quotation marks may not.
_LEAD: Final = r"""(?:<answer>|[^\w\[<"'{|]|_|\d{1,3}[.)])*+"""
_TRAIL: Final = r"(?:<\|\w++\|>|</\w++>|[\s*_`#.:=-])*+"
_GAP: Final = r"[\s*_`]*+"
_SIGNS: Final = r"[\s*_`()\[\],|:-]*+"

_ID: Final = r"(?:(?:id|name) ?[=:] ?)?(?P<id>[^\]]++)"
_SEVERITY: Final = f"(?a:{'|'.join(SEVERITIES)})"

_BEGIN: Final = re.compile(rf"{_LEAD}\[{_GAP}VIEWPOINT[\s:=]++{_ID}\]{_TRAIL}", re.I)
_END: Final = re.compile(
    rf"{_LEAD}\[{_GAP}(?:(?:END[\s_]*+|/)VIEWPOINT(?:[\s:=]++{_ID})?|END)\\?\]{_TRAIL}",
    re.I,
)
_LEVEL: Final = re.compile(
    rf"{_LEAD}LEVEL{_GAP}[:=]?{_GAP}{LEVEL}{_GAP}"
    rf"(?:[(,.#-](?:\D|\d(?= {_SEVERITY}))*+)?",
    re.I,
)
_NEARLY_BEGIN: Final = re.compile(rf"{_LEAD}\[?VIEWPOINT\b")
_NEARLY_LEVEL: Final = re.compile(rf"{_LEAD}(?:LEVEL\b|(?i:level){_GAP}[:=])")
_FINDING: Final = re.compile(
    rf"""(?P<lead> {_LEAD} )
    (?P<keyword> FINDING (?:[ ]\#?\d{{1,3}})?+ {_SIGNS} (?:severity[=:][ ]?)? | \[ )?
    (?P<severity> {_SEVERITY} )
    (?P<where>
        {_SIGNS} (?: (?:at[ ]|on[ ])? lines? \s*+ (?:(?P<equals>=)|:)? \s*+ | (?=L\d) )
        (?-x:{LINES})
    )?
    (?: [*_`)\]]*+ (?: \s*+[:|] | \s++-++(?=\s) | \.(?=\*) )  # A sign before the message,
      | (?(equals) \s (?=(?-i:[A-Z][a-z ])) | (?!) )          # or none after line=12.
    )
    (?: [*_`]++ (?=\s|$) )?                                   # Emphasis that ends after the colon.
    """,
    re.I | re.X,
)
_LINE_AT_THE_END: Final = re.compile(rf" [(\[]lines?[= ]{LINES}[)\]]$", re.I)
_TABLE_ROW: Final = re.compile(
    rf"\s*+\|{_GAP}(?P<severity>{_SEVERITY}){_GAP}\|{_GAP}(?:{LINES}|-)?{_GAP}\|"
    r"(?P<message>[^|]++)\|\s*+",
    re.I,
)
_TABLE_HEAD: Final = re.compile(r"[\s|*]*+severity[\s|*]++line[\s|*]++\w++[\s|*]*+", re.I)
_ONE_LINE: Final = re.compile(rf"{_LEAD}\[VIEWPOINT [^\]]++\] LEVEL.*\[END VIEWPOINT\]{_TRAIL}")
_NEXT_MARKER: Final = re.compile(r"(?<=\] )LEVEL|(?<= )FINDING(?= [a-z])|\[END VIEWPOINT\]")
_RATIONALE: Final = re.compile(
    rf"{_LEAD}(?:rationale|reasoning|justification|summary|overall|confidence|verdict){_GAP}:", re.I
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
    unclosed: str = ""
    """Emphasis that began before the marker, and so ends after the message."""

    def is_above(self, line: Line) -> bool:
        """Whether `line` is indented under this finding."""
        return _indent(line) > _indent(self.first)

    def goes_on_in(self, line: Line) -> bool:
        finished = fold(self.parts[-1]).rstrip("*_`\"')").endswith((".", "!", "?"))
        follows = line.number == self.last.number + 1 or not finished
        return self.is_above(line) or (follows and not _RATIONALE.match(fold(line.text)))

    def add(self, line: Line) -> None:
        self.last = line
        if not re.fullmatch(r"\s*+(?:```\w*+|[-=*_]{3,}+)?\s*+", line.text):
            self.parts.append(line.text.strip())

    def close(self, output: Output) -> Finding | None:
        """None if it only says that there is no finding of this severity."""
        message = " ".join(self.parts).strip().removesuffix(self.unclosed)
        if not re.search(r"[^\s*_`]", message):
            raise Unreadable(self.first, "malformed FINDING, with no message")
        if self.at is None and re.fullmatch(rf"{NOTHING}\.?", message, re.I):
            return None
        if self.at is None and (end := _LINE_AT_THE_END.search(fold(message))):
            message, self.at = message[: end.start()], first_line(end)
        output.pieces.append(Piece(self.first, "message", message))
        return Finding(self.severity, message, self.at)


class _OpenBlock:
    """A viewpoint whose end hasn't been reached."""

    def __init__(self, name: str, output: Output) -> None:
        self._name, self._output = name, output
        self._level: int | None = None
        self._findings: list[_OpenFinding] = []
        self._current: _OpenFinding | None = None

    def add(self, line: Line) -> None:
        folded, current, self._current = fold(line.text), self._current, None
        if given := _LEVEL.fullmatch(folded):
            if self._level is not None:
                raise Unreadable(line, "repeated LEVEL")
            self._level = int(given["level"])
            piece = Piece(line, "under", line.text)
        elif _NEARLY_LEVEL.match(folded) and not self._output.is_spent():
            raise Unreadable(line, "malformed LEVEL, expected 'LEVEL: 0' to 'LEVEL: 4'")
        elif finding := _open_finding(line):
            self._findings.append(finding)
            self._current, piece = finding, Piece(line, "marker", "")
        elif current and current.goes_on_in(line):
            current.add(line)
            self._current = current
            piece = Piece(line, "under" if current.is_above(line) else "inside", line.text)
        elif _NO_FINDING.fullmatch(folded) or _TABLE_HEAD.fullmatch(folded):
            piece = Piece(line, "marker", "")
        else:
            piece = Piece(line, "inside", line.text)
        self._output.pieces.append(piece)

    def close(self, line: Line, name: str) -> Viewpoint:
        if name.casefold() not in ("", self._name.casefold()):
            raise Unreadable(line, f"this doesn't end viewpoint {self._name!r}")
        if self._level is None:
            raise Unreadable(line, f"missing LEVEL in viewpoint {self._name!r}")
        findings = tuple(filter(None, (each.close(self._output) for each in self._findings)))
        self._output.pieces.append(Piece(line, "marker", ""))
        return Viewpoint(self._name, self._level, findings)


def read_block(first: Line, output: Output) -> Viewpoint | None:
    """The viewpoint that `first` opens, read from `output` up to its end. None if it opens none."""
    lines = _lines_from(first, output)
    name = _name(_BEGIN, next(lines))
    if name is None:
        _refuse_a_stray_marker(first)
        return None
    output.pieces.append(Piece(first, "opening", ""))
    block = _OpenBlock(name, output)
    for line in lines:
        if _name(_BEGIN, line) is not None:
            raise Unreadable(line, "nested VIEWPOINT marker")
        if (ended := _name(_END, line)) is not None:
            return block.close(line, ended)
        block.add(line)
    raise Unreadable(first, f"unclosed VIEWPOINT block {name!r}; the output may be cut off")


def _lines_from(first: Line, output: Output) -> Iterator[Line]:
    """`first` and the lines after it, as they would be in a plain block."""
    if _ONE_LINE.fullmatch(first.text) and first.text.count("[END VIEWPOINT]") == 1:
        starts = (0, *(match.start() for match in _NEXT_MARKER.finditer(first.text)), None)
        return (evolve(first, text=first.text[a:b]) for a, b in pairwise(starts))
    lines = chain([first], output)
    if first.text.lstrip().startswith(">"):
        return (evolve(line, text=line.text.lstrip().removeprefix(">")) for line in lines)
    return lines


def _refuse_a_stray_marker(line: Line) -> None:
    if _name(_END, line) is not None:
        raise Unreadable(line, "stray END VIEWPOINT marker")
    if _NEARLY_BEGIN.match(fold(line.text)):
        raise Unreadable(line, "malformed VIEWPOINT marker, expected '[VIEWPOINT name]' alone")
    if (found := _FINDING.match(fold(line.text))) and found["keyword"] not in (None, "["):
        raise Unreadable(line, "FINDING outside a VIEWPOINT block")
    if "LEVEL" in line.text and _LEVEL.fullmatch(fold(line.text)):
        raise Unreadable(line, "LEVEL outside a VIEWPOINT block")


def _name(marker: re.Pattern[str], line: Line) -> str | None:
    """The id in `line`, perhaps empty, if `line` is that marker."""
    match = marker.fullmatch(fold(line.text))
    if match is None:
        return None
    return line.text[slice(*match.span("id"))].replace("\\", "").strip().strip("*`\"'")


def _open_finding(line: Line) -> _OpenFinding | None:
    if row := _TABLE_ROW.fullmatch(fold(line.text)):
        message = line.text[slice(*row.span("message"))].strip()
        return _OpenFinding(
            SEVERITIES[row["severity"].lower()], first_line(row), line, line, [message]
        )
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
