"""Looks for unfinished and padded prose, and answers in markers."""

import re
import sys
from pathlib import Path

LINES = Path(sys.argv[1]).read_text("utf-8-sig").splitlines()


def find(pattern: str, severity: str, message: str) -> list[str]:
    return [
        f"FINDING {severity} line={number}: {message.format(found[0])}"
        for number, line in enumerate(LINES, 1)
        if (found := re.search(pattern, line))
    ]


def report(viewpoint: str, level: int, findings: list[str]) -> None:
    print(f"[VIEWPOINT {viewpoint}]", f"LEVEL: {level}", *findings, "[END VIEWPOINT]", sep="\n")


gaps = find(r"\b(TODO|TBD|FIXME)\b", "major", "{} marks a part that was never written.")
report("completeness", (4, 2, 1)[min(len(gaps), 2)], gaps)
filler = find(r"(?i)\b(simply|obviously|basically)\b", "minor", '"{}" adds nothing.')
report("clarity", 3 if filler else 4, filler)
