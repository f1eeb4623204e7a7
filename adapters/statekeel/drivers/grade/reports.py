"""Documents' standings, as people and CI systems read them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Final, TypeAlias
from urllib.parse import quote

from attrs import frozen

from statekeel.drivers.text import printable
from statekeel.grade import Standing

Standings: TypeAlias = Mapping[str, Standing]
"""By the path under which each document is shown."""

_SEVERITIES: Final = ("blocker", "major", "minor", "note")
_OUTCOMES: Final = ("pass", "needs-work", "fail", "provisional", "stale", "exhausted", "missing")
_MARKDOWN_SIGN: Final = re.compile(r"[\\`*_\[\]<>|&~$#!]|:(?=//|\w+:)|(?<=www)\.")
_SARIF_SCHEMA: Final = "https://json.schemastore.org/sarif-2.1.0.json"


@frozen
class _Row:
    """A finding, or the news that a document's grade isn't final."""

    path: str
    line: int | None
    label: str
    message: str
    rule: str

    def level(self, mildest: str) -> str:
        return {"minor": "warning", "note": mildest}.get(self.label, "error")


def as_text(standings: Standings) -> Iterator[str]:
    for row in _rows(standings):
        place = f"{row.path}:{row.line}" if row.line else row.path
        yield f"{place}: {row.label}: {row.message}"
    yield totals(standings)


def as_markdown(standings: Standings) -> Iterator[str]:
    yield from ("# Grades", "", totals(standings))
    for path, standing in standings.items():
        if rows := list(_rows({path: standing})):
            grade = f"{standing.verdict} {standing.score}" if standing.status == "final" else None
            yield from ("", f"## {_plain(path)}: {grade or standing.status}", "")
            yield from ("| Line | Severity | Viewpoint | Finding |", "|--:|---|---|---|")
            for row in rows:
                cells = (str(row.line or ""), row.label, _plain(row.rule), _plain(row.message))
                yield f"| {' | '.join(cells)} |"


def as_annotations(standings: Standings) -> Iterator[str]:
    """GitHub's workflow commands."""
    for row in _rows(standings):
        fields = {"file": row.path, "line": row.line, "title": f"{row.label} ({row.rule})"}
        where = ",".join(f"{k}={_escaped(str(v), '%:,')}" for k, v in fields.items() if v)
        yield f"::{row.level('notice')} {where}::{_escaped(row.message, '%')}"
    yield totals(standings)


def as_sarif(standings: Standings) -> dict[str, object]:
    """A SARIF 2.1.0 log, with a rule for each viewpoint."""
    rows = list(_rows(standings))
    results = [
        {
            "ruleId": row.rule,
            "level": row.level("note"),
            "message": {"text": _without_links(row.message)},
            "locations": [
                {
                    "physicalLocation": {
                        "artifactLocation": {"uri": quote(row.path)},
                        # Code scanning shows a result only on a line.
                        "region": {"startLine": row.line or 1},
                    }
                }
            ],
            "properties": {"severity": row.label},
        }
        for row in rows
    ]
    rules = [{"id": rule} for rule in sorted({row.rule for row in rows})]
    run = {"tool": {"driver": {"name": "statekeel", "rules": rules}}, "results": results}
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def totals(standings: Standings) -> str:
    outcomes = Counter(
        str(each.verdict if each.status == "final" else each.status) for each in standings.values()
    )
    severities = Counter(str(f.severity) for each in standings.values() for f in each.findings)
    return (
        f"{_tally('document', outcomes, _OUTCOMES)}; {_tally('finding', severities, _SEVERITIES)}"
    )


def _tally(noun: str, counts: Counter[str], order: tuple[str, ...]) -> str:
    total = f"{counts.total()} {noun}{'' if counts.total() == 1 else 's'}"
    parts = ", ".join(f"{counts[name]} {name}" for name in order if counts[name])
    return f"{total} ({parts})" if parts else total


def _rows(standings: Standings) -> Iterator[_Row]:
    for path, standing in standings.items():
        if standing.status != "final":
            yield _Row(path, None, standing.status, standing.reason or "", "grade")
        for each in standing.findings:
            yield _Row(path, each.line, each.severity, each.message, each.viewpoint)


def _plain(text: str) -> str:
    """Markdown that shows `text` as it is, with no markup, link or mention of a user."""
    escaped = _MARKDOWN_SIGN.sub(r"\\\g<0>", printable(" ".join(text.split())))
    return escaped.replace("@", "@<!-- -->")


def _without_links(text: str) -> str:
    """SARIF takes `[text](target)` in a message for a link."""
    return re.sub(r"[\[\]]", r"\\\g<0>", text) if "](" in text else text


def _escaped(text: str, signs: str) -> str:
    return re.sub(rf"[{signs}\r\n]", lambda match: f"%{ord(match[0]):02X}", text)
