"""Rewrites what stands between `<!-- statekeel diagram MACHINE FORMAT -->` and `<!-- end -->`."""

import re
from pathlib import Path

from statekeel.check import diagram
from statekeel.cli.lookup import find_machine


def regenerated(page):
    def part(match):
        text = diagram(find_machine(match[2]), match[3])
        return match[1] + (text if match[3] == "markdown" else f"```{match[3]}\n{text}```\n")

    return re.sub(r"(?s)(<!-- statekeel diagram (\S+) (\w+) -->\n).*?(?=<!-- end -->)", part, page)


if __name__ == "__main__":
    for path in (Path(__file__).parents[2] / "docs").glob("*.md"):
        path.write_text(regenerated(path.read_text()))
