"""Reading a grade out of a model's prose.

    [VIEWPOINT clarity]
    LEVEL: 3
    FINDING minor line=12: The term is used before it is defined.
    [END VIEWPOINT]

Other lines are ignored. A line that is nearly a marker is refused instead, since skipping it could
drop a blocker and pass the document.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Final, get_args

from statekeel.core import Rejected
from statekeel.grade.scoring import Finding, Severity, Viewpoint

_SEVERITIES: Final[dict[str, Severity]] = {name: name for name in get_args(Severity)}
_SEVERITY: Final = "|".join(_SEVERITIES)

_TERMINAL_CODE: Final = re.compile(r"\x1b\[[0-?]*+[ -/]*+[@-~]")  # Models' tools print in colour.
_BEGIN: Final = re.compile(r"\[VIEWPOINT\s([^\]]+)\]", re.I)
_END: Final = re.compile(r"\[END\s+VIEWPOINT\]", re.I)
_LEVEL: Final = re.compile(r"LEVEL\s*:\s*(\d{1,9})", re.I)
_FINDING: Final = re.compile(rf"FINDING\s+((?a:{_SEVERITY}))(?:\s+line=(\d{{1,9}}))?\s*:(.+)", re.I)

# Near misses. A bullet or emphasis may come first. Within a block, a finding is suspected on less.
_LEAD: Final = r"(?:\w[.)])?[\W\d_]*+"
_NEARLY_EDGE: Final = re.compile(
    r"[^\w\[]*+\[\s*+(END\s++VIEWPOINT|VIEWPOINT[\s:][^\]]++)\]\W*+", re.I
)
_NEARLY_LEVEL: Final = re.compile(rf"{_LEAD}(?:LEVEL\b|(?i:level)[\s*_]*+[:=])")
_NEARLY_FINDING: Final = re.compile(
    rf"{_LEAD}finding[\W_]++(?:{_SEVERITY})[\W_]*?(?::|line=)", re.I
)
_PERHAPS_FINDING: Final = re.compile(
    rf"^{_LEAD}(?:FINDING\b|(?i:finding(?!s))[\s*_]*+\w*+[*_]*+:)"
    rf"|(?i:findings?[\W_]++(?:{_SEVERITY})\b)"
)


def parse_markers(text: str) -> tuple[Viewpoint, ...] | Rejected:
    """The viewpoints marked in `text`, or the first line that is wrong with it."""
    viewpoints: list[Viewpoint] = []
    name: str | None = None
    level: int | None = None
    findings: list[Finding] = []
    begun = number = 0
    for number, line in enumerate(_lines(text), 1):
        if begin := _BEGIN.fullmatch(line):
            if name is not None:
                return _refuse(number, "nested VIEWPOINT marker")
            name, level, findings, begun = begin[1].strip(), None, [], number
        elif _END.fullmatch(line):
            if name is None:
                return _refuse(number, "stray END VIEWPOINT marker")
            if level is None:
                return _refuse(number, f"missing LEVEL in viewpoint {name!r}")
            viewpoints.append(Viewpoint(name, level, tuple(findings)))
            name = None
        elif finding := _FINDING.fullmatch(line):
            if name is None:
                return _refuse(number, "FINDING outside a VIEWPOINT block")
            at = int(finding[2]) if finding[2] else None
            findings.append(Finding(_SEVERITIES[finding[1].lower()], finding[3].strip(), at))
        elif _NEARLY_EDGE.fullmatch(line):
            return _refuse(number, "malformed VIEWPOINT marker")
        elif _NEARLY_FINDING.match(line) or (name is not None and _PERHAPS_FINDING.search(line)):
            return _refuse(number, "malformed FINDING, expected 'FINDING minor line=12: text'")
        elif name is None:
            continue
        elif given := _LEVEL.fullmatch(line):
            if level is not None:
                return _refuse(number, "repeated LEVEL")
            level = int(given[1])
        elif _NEARLY_LEVEL.match(line):
            return _refuse(number, "malformed LEVEL, expected 'LEVEL: 0' to 'LEVEL: 4'")
    if name is not None:
        return _refuse(begun, f"unclosed VIEWPOINT block {name!r}")
    return tuple(viewpoints) or _refuse(number, "no VIEWPOINT block in the output")


def has_markers(text: str) -> bool:
    return any(map(_BEGIN.fullmatch, _lines(text)))


def check_fidelity(original: Sequence[Viewpoint], copy: Sequence[Viewpoint]) -> Rejected | None:
    """How a transcription differs from the original, if in anything but order."""
    before, after = Counter(map(_essence, original)), Counter(map(_essence, copy))
    changed = {name for name, _, _ in (before - after) + (after - before)}
    if not changed:
        return None
    name = min(changed)
    had, has = ([each.level for each in side if each.id == name] for side in (original, copy))
    if len(had) != len(has):
        what = "was dropped" if len(had) > len(has) else "was added"
    else:
        what = "has other findings" if had == has else "has another level"
    return Rejected("unfaithful_transcription", f"viewpoint {name!r} {what}")


def normalize(text: str) -> str:
    """`text` without what only tells how it was saved: a byte-order mark and CRLF."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _lines(text: str) -> Iterator[str]:
    return map(str.strip, re.split("[\r\n]", _TERMINAL_CODE.sub("", normalize(text))))


def _essence(viewpoint: Viewpoint) -> tuple[str, int, frozenset[tuple[Finding, int]]]:
    return viewpoint.id, viewpoint.level, frozenset(Counter(viewpoint.findings).items())


def _refuse(line: int, cause: str) -> Rejected:
    return Rejected("invalid_markers", f"line {line}: {cause}")
