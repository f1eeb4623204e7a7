"""`grade run` and `grade list`."""

import os
from collections.abc import Callable
from contextlib import ExitStack

from statekeel import grade
from statekeel.cli.grade import Choice
from statekeel.cli.grade_store import open_for
from statekeel.cli.grade_view import Narrator, progress_bar
from statekeel.cli.options import FAILED, TRY_LATER
from statekeel.cli.output import say, say_json, say_table, warn
from statekeel.drivers import InputError
from statekeel.drivers.grade import Notice
from statekeel.drivers.grade.config import Config
from statekeel.drivers.grade.files import Files
from statekeel.drivers.grade.results import Results, check_results_path


def run(choice: Choice, jobs: int, results: str | None) -> int:
    config = Config(choice["config"])
    config.check_graders()
    config.check_references()
    if results is not None:
        check_results_path(results)
    # Paths are checked before a store is made, so that a mistake leaves nothing behind.
    with open_for(config, choice["store"], absent="empty") as db:
        names = config.folder.find(choice["paths"], config.grading(db).documents())
    with open_for(config, choice["store"], absent="create") as db, ExitStack() as stack:
        narrator = Narrator(config.stages, choice["as_json"])
        listeners: list[Callable[[Notice], None]] = [narrator.tell]
        if results is not None:
            try:
                file = stack.enter_context(open(results, "w", encoding="utf-8", newline=""))
            except OSError as error:
                raise InputError(f"{results}: {error.strerror}") from None
            listeners.append(Results(file, config.stages).add)
        if not choice["as_json"]:
            listeners.append(stack.enter_context(progress_bar()))

        def notify(notice: Notice) -> None:
            for listener in listeners:
                listener(notice)

        summary = config.grading(db, choice["max_stage_failures"]).run(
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


def _print_plan(choice: Choice, config: Config, *, table: bool) -> None:
    config.check_references()
    with open_for(config, choice["store"], absent="empty") as db:
        grading = config.grading(db, choice["max_stage_failures"])
        files = Files(config.folder, config.folder.find(choice["paths"], grading.documents()))
        plan = grading.plan(files, _selection(choice), run_id=choice["run_id"] or "")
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
