"""`grade report`."""

import os
from collections.abc import Sequence

from attrs import asdict

from statekeel.cli.exits import FAILED
from statekeel.cli.grade.store import open_for
from statekeel.cli.output import say, say_json, warn
from statekeel.drivers import InputError
from statekeel.drivers.grade import Grading, reports
from statekeel.drivers.grade.config import Config
from statekeel.drivers.grade.files import Files
from statekeel.grade.scoring import Verdict

_AS_LINES = {
    "text": reports.as_text,
    "markdown": reports.as_markdown,
    "github": reports.as_annotations,
}


def report(
    paths: Sequence[str], config_path: str, store: str | None, form: str, fail_on: Verdict | None
) -> int:
    config = Config(config_path)
    config.check_references()
    with open_for(config, store, absent="empty" if store is None else "error") as db:
        grading = config.grading(db)
        names = _find(paths, config, grading)
        standings = grading.standings(Files(config.folder, names))
    if fail_on and not names:  # A gate that looks at nothing would pass for ever.
        raise InputError("no file there matches `include`, so there is nothing to check")
    if deleted := len(names) - len(standings):
        warn(f"deleted documents left out: {deleted}; `grade prune` forgets them")
    shown = {name: os.path.relpath(config.folder.path_of(name)) for name in standings}
    by_path = {shown[name]: standing for name, standing in standings.items()}
    if form == "json":
        for name, standing in standings.items():
            say_json({"document": name, "path": shown[name], **asdict(standing)})
    elif form == "sarif":
        say_json(reports.as_sarif(by_path))
    else:
        for line in _AS_LINES[form](by_path):
            say(line)
    failing = {path: each for path, each in by_path.items() if fail_on and each.fails(fail_on)}
    if failing:
        warn(f"--fail-on {fail_on} is not met by {reports.totals(failing).partition(';')[0]}")
    return FAILED if failing else 0


def _find(paths: Sequence[str], config: Config, grading: Grading) -> list[str]:
    """The documents that `grade run` would look at."""
    known = list(grading.documents())
    if paths:
        names, known = config.folder.find(paths, known), config.folder.within(paths, known)
    else:
        outside = [name for name in known if name.startswith(os.pardir + os.sep)]
        names = sorted({*config.folder.find([config.folder.root], known), *outside})
    for name in sorted(set(known).difference(names)):
        warn(f"{name}: left out by `include`; name it to see its grade")
    return names
