"""Checks that relative links lead to files, and answers in JSON.

To show a retry, it FAILS ON PURPOSE the first time that it meets the file named by --fail-once-on.
"""

import argparse
import json
import re
import sys
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("document", type=Path)
parser.add_argument("--fail-once-on")
options = parser.parse_args()

flag = Path(".statekeel/failed-once")
if options.document.name == options.fail_once_on and not flag.exists():
    flag.parent.mkdir(exist_ok=True)
    flag.touch()
    sys.exit("this demo grader fails once, on purpose")

findings = [
    {"severity": "major", "line": number, "message": f"The link to {target} leads nowhere."}
    for number, line in enumerate(options.document.read_text("utf-8-sig").splitlines(), 1)
    for target in re.findall(r"\]\(([^)#:]+)[)#]", line)
    if not (options.document.parent / target).exists()
]
level = (4, 2, 1)[min(len(findings), 2)]
print(json.dumps({"viewpoints": [{"id": "links", "level": level, "findings": findings}]}))
