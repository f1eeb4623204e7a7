"""An answer in markers.

    [VIEWPOINT clarity]
    LEVEL: 3
    FINDING minor line=12: The term is used before it is defined.
    [END VIEWPOINT]

Within a block, each line is a level, the head of a finding, more of a finding, or a remark.
"""

import re
from typing import Final

from statekeel.grade.answers.fields import (
    LEAD,
    NOTHING,
    PLACE,
    SIGNS,
    FindingPrefix,
    head_at,
    id_in,
    level_in,
)
from statekeel.grade.answers.loose_json import Value
from statekeel.grade.answers.objects import read_finding
from statekeel.grade.answers.output import AnswerPart, Output, Remark, Unreadable
from statekeel.grade.scoring import Finding, Viewpoint

_WORD: Final = r"(?:view ?po\w{2,3})"
_BEGINS: Final = rf"(?:(?:begin|start)[ _])?{_WORD}"
_ENDS: Final = rf"(?:/?END[ _-]?+(?:OF )?|/){_WORD}"
_TRAIL: Final = r"(?:</\w++>|[^\w\n\[]|_){0,80}+"
_LINE_STARTS: Final = r"^ *+(?:[^\w\n\[<\"']|_|\d{1,3}\.|\[(?=\[)){0,40}+"
# A marker in brackets may share its line. One without them has a line of its own.
OPENING: Final = re.compile(
    rf"[\[<][*_ ]{{0,4}}{_BEGINS}[*_]*+[ \t:=-]++(?P<id>[^\]>\n]{{1,200}}+>??)(?:\]|>(?!\]))"
    rf"(?={_TRAIL}(?:$|LEVEL|FINDING|(?<=\()[^\n]{{1,40}}\)$))"
    rf"|^ *+{LEAD}(?:{_BEGINS}|(?<=- )(?P<yaml>id))[*_\]]*+[ :=]++(?P<bare>[^\n\[\]]{{1,80}}+)$"
    rf"(?={SIGNS}(?:level|findings?)(?![a-z]))",
    re.I | re.M,
)
_END: Final = re.compile(
    rf"(?:{_LINE_STARTS}|(?<=[ .])(?=[^\]\n]{{1,220}}+\]{_TRAIL}(?:$|\[)))"
    rf"[\[<][*_ ]{{0,4}}(?:{_ENDS}|END)(?:[ :=]++(?:\d++|(?P<id>[^\]>\n]{{1,200}}+)))?"
    r"[*_ \\]*+[\]>](?:[^\w\n\[<`]|_|`(?!``))*+"
    rf"|{_LINE_STARTS}(?:{_ENDS}(?:[ :=]++(?P<bare>\w[^\n]{{0,200}}+))?|(?-i:END))[^\w\n]*+$",
    re.I | re.M,
)
_END_OF_YAML: Final = re.compile(r"^ *+(?=- id:|```$)", re.M)
_LEVEL: Final = re.compile(
    rf"{LEAD}(?:final |overall )?(?:(?-i:LEVEL)(?![a-z])|level(?=[*_`]*+ ?[:=>(]| \d(?! [a-z])))"
    r"(?P<value>[^\w\n]*+\n[^\w\n]*+\d[*_ ]*+$|.*?(?= FINDING [a-z]|$))",
    re.I | re.M,
)
_LINE: Final = re.compile(r"\S.*?(?:(?<=\D[.!?;])(?= ++FINDING [a-z])|$)", re.M)
_NO_FINDING: Final = re.compile(rf"{LEAD}(?:findings?{SIGNS})?{NOTHING}(?![^\W_]| \w)", re.I)
_TABLE_HEAD: Final = re.compile(r"\|(?:.{0,200}\|)?[ *]*+severity[ *]*+\|", re.I)
_NO_WORDS: Final = re.compile(r"(?:```\w*+|[\W_])*+")
_RULE: Final = re.compile(r"```\w*+|[-=*_~─]{3,}+|[|>]-?")
_OF_THE_VIEWPOINT: Final = re.compile(
    rf"{LEAD}(?:rationale|reasoning|justification|summary|overall|confidence|verdict|strengths)"
    r"[*_]*+:",
    re.I,
)
_PLACE_AT_THE_END: Final = re.compile(
    rf" (?:[(\[]|(?:- )?\**+(?=lines?\**+[=:])){PLACE}[)\]]?$", re.I
)


def read_block(output: Output, opening: re.Match[str]) -> AnswerPart:
    """The viewpoint that begins with `opening`, a match of `OPENING`."""
    name = _id(output, opening)
    end = (_END_OF_YAML if opening["yaml"] else _END).search(output.plain, opening.end())
    limit = end.start() if end else len(output.plain)
    if nested := OPENING.search(output.plain, opening.end(), limit):
        raise Unreadable(nested.start(), "nested VIEWPOINT marker; end each block before the next")
    if end is None:
        cause = f"unclosed VIEWPOINT block {name!r}; the output may be cut off"
        raise Unreadable(opening.start(), cause)
    if _id(output, end).casefold() not in ("", name.casefold()):
        raise Unreadable(end.start(), f"this doesn't end viewpoint {name!r}")
    block = _Block(output, opening.end(), end.start())
    if block.level is None:
        raise Unreadable(end.start(), f"missing LEVEL in viewpoint {name!r}")
    viewpoint = Viewpoint(name, block.level, tuple(block.findings))
    return AnswerPart(opening.start(), end.end(), (viewpoint,), "block")


def _id(output: Output, marker: re.Match[str]) -> str:
    if marker.lastgroup is None:
        return ""
    name = id_in(output.text[slice(*marker.span(marker.lastgroup))])
    return re.sub(r"[\W_]+$", "", name) if marker.lastgroup == "bare" else name


class _Block:
    """The level and the findings between two offsets. The rest is filed as remarks."""

    def __init__(self, output: Output, start: int, end: int) -> None:
        self._output, self._plain, self._position, self._end = output, output.plain, start, end
        self._is_in_code = False
        self.level: int | None = None
        self.findings: list[Finding] = []
        while line := self._peek():
            self._take(line)
            if level := _LEVEL.match(self._plain, line.start(), end):
                self._read_level(level)
            elif _TABLE_HEAD.match(line[0]):
                self._read_table(line)
            elif _NO_WORDS.fullmatch(line[0].rstrip()):
                continue
            elif head := head_at(self._plain, line.start(), end):
                self._read_finding(line.start(), head)
            elif nothing := _NO_FINDING.match(line[0].rstrip()):
                output.remarks.append(Remark(line.start(), "under", line[0][nothing.end() :]))
            else:
                is_sample = self._is_in_code and self.findings
                output.file(*line.span(), "under" if is_sample else "inside")

    def _peek(self) -> re.Match[str] | None:
        return _LINE.search(self._plain, self._position, self._end)

    def _take(self, line: re.Match[str]) -> None:
        self._position = line.end()
        self._is_in_code ^= line[0].count("```") == 1 and line[0].startswith("```")

    def _read_level(self, given: re.Match[str]) -> None:
        if (level := level_in(given["value"])) is None:
            raise Unreadable(given.start(), "malformed LEVEL, expected 'LEVEL: 0' to 'LEVEL: 4'")
        if self.level is not None:
            raise Unreadable(given.start(), "repeated LEVEL")
        self.level, self._position = level, given.end()
        self._output.file(*given.span("value"), "under")

    def _read_table(self, first: re.Match[str]) -> None:
        """Each row is read as a JSON finding would be, with the columns' names as its keys."""
        names = self._cells(first)
        while (row := self._peek()) and row[0].startswith("|"):
            self._position = row.end()
            if len(cells := self._cells(row)) != len(set(names)):
                raise Unreadable(row.start(), "this row doesn't fit its table")
            if not _NO_WORDS.fullmatch(row[0]):
                fields: Value = dict(zip(names, cells, strict=True))
                self.findings.append(read_finding(self._output, row.start(), fields))

    def _cells(self, row: re.Match[str]) -> list[str]:
        cells = re.split(r"(?<!\\)\|", self._output.text[slice(*row.span())].strip().strip("|"))
        return [cell.strip().replace("\\|", "|") for cell in cells]

    def _read_finding(self, start: int, head: FindingPrefix) -> None:
        message, at = self._message(head), head.line
        if not message.strip("*_`"):
            raise Unreadable(start, "malformed FINDING, with no message")
        if at is None and re.fullmatch(rf"{NOTHING}\.?", message, re.I):
            return
        if at is None and (place := _PLACE_AT_THE_END.search(message)):
            message, at = message[: place.start()], int(place["line"]) or None
        self._output.remarks.append(Remark(start, "message", message))
        self.findings.append(Finding(head.severity, message, at))

    def _message(self, head: FindingPrefix) -> str:
        """The text after `head`. Each further line is filed too, since it may be a finding."""
        self._position, indent = head.end, self._indent(head.end)
        parts: list[str] = []
        while line := self._peek():
            breaks = self._plain.count("\n", self._position, line.start())
            is_first = self._position == head.end and not breaks
            is_under = self._is_in_code or self._indent(line.start()) > indent
            if not is_first and not self._goes_on(line, parts, is_under or breaks < 2):
                break
            self._take(line)
            if not _RULE.fullmatch(words := line[0].rstrip()):
                if parts:
                    self._output.file(*line.span(), "under" if is_under else "inside")
                parts.append(self._output.text[line.start() : line.start() + len(words)])
        message = " ".join(parts).removesuffix(head.closing).strip()
        return re.sub(r"^[-•] |(?<=[.!?])(?: \||;)$", "", message)

    def _goes_on(self, line: re.Match[str], parts: list[str], is_near: bool) -> bool:
        """Whether `line` is more of the message that has `parts` so far."""
        is_finished = parts and parts[-1].rstrip("*_`\"')”").endswith(tuple(".!?。"))
        return (is_near or not is_finished) and not (
            _LEVEL.match(self._plain, line.start(), self._end)
            or head_at(self._plain, line.start(), self._end)
            or _OF_THE_VIEWPOINT.match(line[0])
        )

    def _indent(self, position: int) -> int:
        start = self._plain.rfind("\n", max(0, position - 1000), position) + 1
        line = self._plain[start : start + 100]
        return len(line) - len(line.lstrip())
