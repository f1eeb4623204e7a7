"""`statekeel work`."""

import signal
from collections.abc import Mapping, Sequence

from statekeel.cli.exits import FAILED, INTERRUPTED
from statekeel.cli.lookup import open_database
from statekeel.cli.output import counts_text, say_json, tell, warn
from statekeel.cli.work.modules import find_work
from statekeel.drivers import InputError
from statekeel.worker import Problem, Worker


def run_worker(
    names: Sequence[str],
    streams: Sequence[str] | None,
    until_idle: bool,
    store: str | None,
    as_json: bool,
    options: Mapping[str, int],
) -> int:
    found, left_work, was_stopped = find_work(names), False, False
    if not any(machine.due for machine in found.machines):
        raise InputError(f"no machine in {', '.join(names)} has a `due`, so there is no work")

    def notify(problem: Problem) -> None:
        nonlocal left_work
        left_work = left_work or problem.kind != "failed"
        if as_json:
            fields = {"machine": problem.machine, "stream": problem.stream, "key": problem.key}
            say_json({"problem": problem.kind, **fields, "reason": problem.reason}, flush=True)
        else:
            warn(str(problem))

    def stop(*_: object) -> None:
        nonlocal was_stopped
        if was_stopped:
            raise KeyboardInterrupt
        was_stopped = True
        worker.stop()

    with open_database(store, create=True) as db:
        worker = Worker(
            db,
            found.machines,
            found.handlers,
            limits=found.limits,
            notify=notify,
            concurrency=options["concurrency"],
            lease_ms=options["lease_ms"],
            grace_ms=options["grace_ms"],
        )
        stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        before = {n: was for n in stops if (was := signal.getsignal(n)) != signal.SIG_IGN}
        try:
            for number in before:
                signal.signal(number, stop)
            summary = (worker.run_until_idle if until_idle else worker.serve)(streams)
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
    counts = {"jobs": summary.jobs, "timers": summary.timers, "sends": summary.sends}
    tell(as_json, counts, counts_text(counts))
    if until_idle and was_stopped:
        return INTERRUPTED
    return FAILED if until_idle and left_work else 0
