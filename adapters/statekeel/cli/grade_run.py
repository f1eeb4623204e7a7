"""`grade run` and `grade list`."""

import os
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext

from statekeel import grade
from statekeel.cli.grade import Choice
from statekeel.cli.grade_store import open_for
from statekeel.cli.grade_view import Narrator, progress_bar
from statekeel.cli.options import FAILED, TRY_LATER
from statekeel.cli.output import say, say_json, say_table, warn
from statekeel.drivers.grade import Notice
from statekeel.drivers.grade.config import Config
from statekeel.drivers.grade.files import Files
from statekeel.drivers.grade.results import Results
from statekeel.store import NoStore


def run(choice: Choice, jobs: int, results: str | None) -> int:
    config = Config(choice["config"])
    config.check_graders()
    config.check_references()
    narrator = Narrator(config.stages, choice["as_json"])
    outlets: list[AbstractContextManager[Callable[[Notice], None]]] = [nullcontext(narrator.tell)]
    if results is not None:
        outlets.append(Results(results, config.stages))
    if sys.stderr.isatty() and not choice["as_json"]:
        outlets.append(progress_bar())
    try:
        db = open_for(config, choice["store"], absent="error")
    except NoStore:
        _plan(choice, config)  # A mistake that this finds must not leave a new store behind.
        db = open_for(config, choice["store"], absent="create")
    with db, ExitStack() as stack:
        grading = config.grading(db, choice["max_stage_failures"])
        names = config.folder.find(choice["paths"], grading.documents())
        listeners = [stack.enter_context(outlet) for outlet in outlets]

        def notify(notice: Notice) -> None:
            for listener in listeners:
                listener(notice)

        summary = grading.run(
            Files(config.folder, names),
            _selection(choice),
            run_id=choice["run_id"] or "",
            jobs=jobs,
            notify=notify,
        )
    narrator.conclude(summary, found=len(names))
    return TRY_LATER if summary.rate_limited else FAILED if summary.failed else 0


def list_due(choice: Choice) -> None:
    _print_plan(choice, Config(choice["config"]), table=False)


def preview(choice: Choice) -> int:
    config = Config(choice["config"])
    config.check_graders()
    _print_plan(choice, config, table=True)
    return 0


def _plan(choice: Choice, config: Config) -> grade.Plan:
    with open_for(config, choice["store"], absent="empty") as db:
        grading = config.grading(db, choice["max_stage_failures"])
        files = Files(config.folder, config.folder.find(choice["paths"], grading.documents()))
        return grading.plan(files, _selection(choice), run_id=choice["run_id"] or "")


def _print_plan(choice: Choice, config: Config, *, table: bool) -> None:
    config.check_references()
    plan = _plan(choice, config)
    here = os.path.join(os.getcwd(), "")
    rows = [
        (
            pick.document,
            config.folder.path_of(pick.document).removeprefix(here),
            pick.stage,
            pick.reason,
        )
        for pick in plan.picks
    ]
    columns = ("document", "path", "stage", "reason")
    if choice["as_json"]:
        for row in rows:
            say_json(dict(zip(columns, row, strict=True)))
    elif table:
        say_table(columns[1:], (row[1:] for row in rows))
    else:
        for row in rows:
            say(row[1])
    for what, names in (("exhausted", plan.exhausted), ("missing", plan.missing)):
        for name in names:
            warn(f"{name}: {what}")


def _selection(choice: Choice) -> grade.Selection:
    return grade.Selection(
        changed=choice["changed_only"],
        ungraded=choice["ungraded"],
        incomplete=choice["incomplete"],
        regrade=choice["regrade"],
        limit=choice["limit"],
    )
