"""The simulator, with every fault on, on the worker's own workload."""

import time

from benchmarks.harness import Trial
from benchmarks.work import JOBS_A_RUN, RUNS, Go, Step, step
from statekeel import check


def jobs(trial: Trial, streams: int, workers: int) -> None:
    def scenario(world: check.World) -> None:
        world.start_workers([RUNS], {Step: step}, count=workers)
        for number in range(streams):
            world.execute(RUNS, f"run {number}", Go(JOBS_A_RUN), command_id="go")
        world.settle()

    check.simulate(scenario, runs=1)
    began = time.process_time()
    with trial.timing(1):
        report = check.simulate(scenario, runs=trial.documents)
        trial.documents = report.jobs
    trial.notes["jobs a second of CPU"] = report.jobs / (time.process_time() - began)
    trial.notes["faults a run"] = report.faults.total() / report.runs
    assert min(report.jobs, report.faults.total()) > 0
