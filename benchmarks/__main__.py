"""`python -m benchmarks --help`"""

import json
import os
import platform
import signal
import subprocess
import sys
from importlib.metadata import distributions

import click

from benchmarks import live_cases, machine_cases, results, scale_cases, target_cases, work_cases
from benchmarks.running import Failed, Runner, needs_postgres
from tests.postgres import Cluster

GROUPS = {
    "targets": [*target_cases.CASES, *work_cases.CASES],
    "machines": [*machine_cases.CASES, *live_cases.CASES],
    "scale": scale_cases.CASES,
}
_PEERS = """apache-burr automat dbos eventsourcing hypothesis langgraph pgqueuer python-statemachine
transitions"""


def _setting() -> dict:
    installed = {each.name.lower(): each.version for each in distributions()}
    versions = {"Python": platform.python_version()}
    if binaries := Cluster.binaries():
        told = subprocess.check_output([binaries / "postgres", "--version"], text=True)
        versions["PostgreSQL"] = told.split()[2]
    versions |= {name: installed[name] for name in _PEERS.split() if name in installed}
    system = f"{platform.system()} on {platform.machine()}"
    return {
        "system": system,
        "cores": os.cpu_count(),
        "load": os.getloadavg()[0],
        "versions": versions,
    }


@click.command()
@click.argument("words", nargs=-1)
@click.option("--group", type=click.Choice(list(GROUPS)), help="Default: all.")
@click.option("--rounds", type=click.IntRange(1), help="In place of each case's own number.")
@click.option("--json", "as_json", is_flag=True, help="JSON Lines; tables go to standard error.")
def main(words: tuple[str, ...], group: str | None, rounds: int | None, as_json: bool) -> None:
    """Run the cases whose titles have all of WORDS.

    Exits 1 if a contender broke or didn't do its work. A missed target is only reported.

    \b
    Example:
      python -m benchmarks postgres batches --rounds 3
    """
    chosen = [
        (name, case)
        for name, cases in GROUPS.items()
        for case in cases
        if group in (None, name) and all(word.lower() in case.title.lower() for word in words)
    ]
    if not chosen:
        raise click.UsageError("no case's title has those words")
    if as_json:
        print(json.dumps({"setting": _setting()}))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the server is stopped.
    failed = False
    with Runner() as runner:
        for name, case in chosen:
            if needs_postgres(case) and not Cluster.binaries():
                click.echo(f"{case.title}: skipped, since PostgreSQL isn't installed\n", err=True)
                continue
            try:
                outcomes = runner.run(case, rounds or case.rounds)
            except Failed as error:
                failed = True
                click.echo(f"{case.title}: {error}", err=True)
                continue
            for table in results.tables(name, case, outcomes):
                click.echo(results.text(table), err=as_json)
                if as_json:
                    print(json.dumps(table), flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
