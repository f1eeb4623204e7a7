"""Checks a Markdown file's headings, and answers in markers."""

import re
import sys
from pathlib import Path

findings, depth, fenced = [], 0, False
for number, line in enumerate(Path(sys.argv[1]).read_text("utf-8-sig").splitlines(), 1):
    fenced ^= line.startswith("```")
    if not fenced and (heading := re.match(r"(#+) ", line)):
        if len(heading[1]) > depth + 1:
            findings.append(f"FINDING minor line={number}: This heading skips a level.")
        depth = len(heading[1])
if depth == 0:
    findings.append("FINDING major: The document has no heading.")

level = 2 if depth == 0 else 3 if findings else 4
print("[VIEWPOINT headings]", f"LEVEL: {level}", *findings, "[END VIEWPOINT]", sep="\n")
