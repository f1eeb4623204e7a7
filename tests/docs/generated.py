"""`make docs`: rewrites the incidents' traces, each machine's spec, and parts of the pages.

A part stands between `<!-- statekeel WHAT ARGUMENT… -->` and `<!-- end -->`, with WHAT in `PARTS`.
"""

import re
from pathlib import Path

from statekeel import check
from statekeel.cli.lookup import find_machine
from tests.docs import api, incident_traces, specs


def diagram(machine, form):
    text = check.diagram(find_machine(machine), form)
    return text if form == "markdown" else f"```{form}\n{text}```\n"


PARTS = {
    "api": api.table,
    "diagram": diagram,
    "spec": specs.definition,
    "specs": specs.index,
    "tables": specs.tables,
}


def regenerated(page):
    def part(match):
        what, *arguments = match[2].split()
        return match[1] + PARTS[what](*arguments)

    return re.sub(r"(?s)(<!-- statekeel ([^\n]+) -->\n).*?(?=<!-- end -->)", part, page)


if __name__ == "__main__":
    incident_traces.rewrite()
    for name in specs.MACHINES:
        (specs.FOLDER / name).mkdir(exist_ok=True)
        for file, content in specs.files(name).items():
            (specs.FOLDER / name / file).write_bytes(content)
    for path in (Path(__file__).parents[2] / "docs").rglob("*.md"):
        path.write_text(regenerated(path.read_text()))
