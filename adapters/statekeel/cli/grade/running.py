"""`grade run` and `grade list`."""

import os
import shlex
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext

from statekeel import grade
from statekeel.cli.exits import FAILED, TRY_LATER
from statekeel.cli.grade import SelectionOptions
from statekeel.cli.grade.store import open_for
from statekeel.cli.grade.view import Narrator, run_progress
from statekeel.cli.output import say, say_json, say_table, warn
from statekeel.cli.progress import is_watched
from statekeel.drivers.grade import Grading, Notice
from statekeel.drivers.grade.config import Config
from statekeel.drivers.grade.files import Files
from statekeel.drivers.grade.results import Results
from statekeel.drivers.runtime import new_run_id
from statekeel.store import NoStore


def run(choice: SelectionOptions, jobs: int, results: str | None) -> int:
    config = Config(choice["config"])
    config.check_graders()
    config.check_references()
    narrator = Narrator(config.pipeline, choice["as_json"])
    outlets: list[AbstractContextManager[Callable[[Notice], None]]] = [nullcontext(narrator.tell)]
    if results is not None:
        outlets.append(Results(results, config.stages))
    if is_watched(choice["as_json"]):
        outlets.append(run_progress())
    try:
        db = open_for(config, choice["store"], absent="error")
    except NoStore:
        _plan(choice, config)  # A mistake that this finds must not leave a new store behind.
        db = open_for(config, choice["store"], absent="create")
    with db, ExitStack() as stack:
        grading = config.grading(db, choice["max_stage_failures"])
        names = _find(choice, config, grading)
        listeners = [stack.enter_context(outlet) for outlet in outlets]

        def notify(notice: Notice) -> None:
            for listener in listeners:
                listener(notice)

        run_id, ended = choice["run_id"] or new_run_id(), False
        try:
            files, selection = Files(config.folder, names), _selection(choice)
            summary = grading.run(files, selection, run_id=run_id, jobs=jobs, notify=notify)
            ended = not (summary.rate_limited or summary.outage)
        finally:
            if choice["regrade"] and not ended:
                warn(f"to go on with this regrading, add --run-id {shlex.quote(run_id)}")
    narrator.conclude(summary, found=len(names))
    return TRY_LATER if summary.rate_limited else FAILED if summary.failed else 0


def list_due(choice: SelectionOptions) -> None:
    _print_plan(choice, Config(choice["config"]), table=False)


def preview(choice: SelectionOptions) -> int:
    config = Config(choice["config"])
    config.check_graders()
    _print_plan(choice, config, table=True)
    return 0


def _find(choice: SelectionOptions, config: Config, grading: Grading) -> list[str]:
    names = config.folder.find(choice["paths"], grading.documents())
    waiting = {
        name for phase in ("ready", "running", "failed") for name in grading.documents(phase)
    }
    for name in sorted(config.folder.within(choice["paths"], waiting.difference(names))):
        warn(f"{name}: unfinished, but left out by `include`")
    return names


def _plan(choice: SelectionOptions, config: Config) -> grade.Plan:
    with open_for(config, choice["store"], absent="empty") as db:
        grading = config.grading(db, choice["max_stage_failures"])
        files = Files(config.folder, _find(choice, config, grading))
        return grading.plan(files, _selection(choice), run_id=choice["run_id"] or "")


def _print_plan(choice: SelectionOptions, config: Config, *, table: bool) -> None:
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


def _selection(choice: SelectionOptions) -> grade.Selection:
    return grade.Selection(
        changed=choice["changed_only"],
        ungraded=choice["ungraded"],
        incomplete=choice["incomplete"],
        regrade=choice["regrade"],
        limit=choice["limit"],
    )
