"""Looking after data."""

from contextlib import closing

import click

from statekeel.cli.options import FAILED, json_option, store_option


@click.group("store")
def store_group() -> None:
    """Verify, copy and erase stored data."""


@store_group.command()
@click.option("--machine", "machines", multiple=True, help="Also replay this module:attribute.")
@store_option
@json_option
def verify(machines: tuple[str, ...], store: str | None, as_json: bool) -> int:
    """Read every commit and attachment, and exit 1 if any is damaged.

    The streams of built-in machines, and of each --machine, are replayed as well, and each
    task's archive is compared with its ledger.

    \b
    Example:
      statekeel store verify --store file:state --machine approval:MACHINE
    """
    from statekeel.cli.lookup import BUILT_IN, find_machine, store_url
    from statekeel.drivers.continuity.records import check_archive
    from statekeel.host.urls import open_store
    from statekeel.host.verifying import verify
    from statekeel.store import Damaged

    definitions = [find_machine(name) for name in (*BUILT_IN, *machines)]
    tally = _Tally(as_json, "streams", "commits", "replayed")
    try:
        with closing(open_store(store_url(store), create=False)) as opened:
            for each in verify(opened, definitions, {"continuity": check_archive}):
                counts = (each.stream is not None, each.commits, each.replayed)
                tally.add(each.machine, each.stream, each.problem, *counts)
    except Damaged as error:
        tally.add(None, None, str(error), 0, 0, 0)
    return tally.conclude()


@store_group.command()
@click.argument("urls", metavar="[SOURCE] TARGET", nargs=-1, required=True)
@store_option
@json_option
def copy(urls: tuple[str, ...], store: str | None, as_json: bool) -> int:
    """Copy every stream, with its command ids and attachments.

    SOURCE defaults to the store. Running it again adds only what is new. A stream whose history
    differs in TARGET is left alone and reported, and the exit code is then 1.

    \b
    Example:
      statekeel store copy sqlite:///state.db postgresql://db.example/app
    """
    from statekeel.cli.lookup import announce, store_url
    from statekeel.host.copying import copy
    from statekeel.host.urls import open_store

    if len(urls) + (store is not None) > 2:
        raise click.UsageError("give one source and one target")
    source_url = urls[0] if len(urls) == 2 else store_url(store)
    tally = _Tally(as_json, "streams", "copied_commits")
    with (
        closing(open_store(source_url, create=False)) as source,
        closing(open_store(urls[-1], create=True)) as target,
    ):
        if target.created:
            announce(urls[-1])
        for each in copy(source, target):
            tally.add(
                each.machine, each.stream, each.problem, each.stream is not None, each.commits
            )
    return tally.conclude()


@store_group.command()
@click.argument("machine")
@click.argument("streams", metavar="STREAM...", nargs=-1, required=True)
@store_option
@json_option
def erase(machine: str, streams: tuple[str, ...], store: str | None, as_json: bool) -> int:
    """Delete streams for good, with their attachments and snapshots.

    MACHINE may also be just the name that a machine is stored under. Exits 1 if a stream wasn't
    there, since a misspelt name must not pass for an erasure.

    \b
    Example:
      statekeel store erase grade docs/a.md
    """
    from statekeel.cli.lookup import find_machine, store_url
    from statekeel.cli.output import redacted, say, say_json
    from statekeel.host.urls import open_store
    from statekeel.store.interface import check_name

    name, code = find_machine(machine).name if ":" in machine else machine, 0
    for each in (name, *streams):
        check_name(each, "a name")
    with closing(open_store(store_url(store), create=False)) as opened:
        for stream in dict.fromkeys(streams):
            erased = opened.erase(name, stream)
            if not erased:
                code, stream = FAILED, redacted(stream)
            if as_json:
                say_json({"machine": name, "stream": stream, "erased": erased}, flush=True)
            else:
                say(f"{stream}: {'erased' if erased else f'no such {name} stream'}", flush=True)
    return code


class _Tally:
    """Prints each problem as it comes, and then the totals."""

    def __init__(self, as_json: bool, *names: str) -> None:
        self._as_json, self._totals = as_json, dict.fromkeys((*names, "problems"), 0)

    def add(
        self, machine: str | None, stream: str | None, problem: str | None, *counts: int
    ) -> None:
        from statekeel.cli.output import say, say_json

        for name, count in zip(self._totals, (*counts, problem is not None), strict=True):
            self._totals[name] += count
        if problem and self._as_json:
            say_json({"machine": machine, "stream": stream, "problem": problem}, flush=True)
        elif problem:
            say(problem, flush=True)

    def conclude(self) -> int:
        from statekeel.cli.output import say, say_json

        if self._as_json:
            say_json({"ok": not self._totals["problems"], **self._totals})
        else:
            say(", ".join(f"{name.replace('_', ' ')}: {n}" for name, n in self._totals.items()))
        return FAILED if self._totals["problems"] else 0
