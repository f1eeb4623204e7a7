"""Looking after data."""

from collections.abc import Iterable
from contextlib import closing
from typing import TYPE_CHECKING

import click

from statekeel.cli.exits import FAILED
from statekeel.cli.options import json_option, store_option

if TYPE_CHECKING:
    from statekeel.host.copying import Copied
    from statekeel.store import Store


@click.group("store")
def store_group() -> None:
    """Verify, back up, copy, migrate and erase stored data.

    \b
    Example:
      statekeel store verify
    """


@store_group.command()
@click.option(
    "--machine", "machines", metavar="MACHINE", multiple=True, help="Replay this one too."
)
@store_option
@json_option
def verify(machines: tuple[str, ...], store: str | None, as_json: bool) -> int:
    """Read every commit and attachment, and exit 1 if any is damaged.

    The streams of built-in machines, and of each --machine, are replayed as well. Their
    states must keep the invariants and match their snapshots, and each task's archive its ledger.

    \b
    Example:
      statekeel store verify --store file:state --machine approval:MACHINE
    """
    from statekeel.cli.lookup import BUILT_IN, find_machine
    from statekeel.drivers.continuity.records import check_archive
    from statekeel.host.verifying import verify
    from statekeel.store import Damaged

    definitions = [find_machine(name) for name in (*BUILT_IN, *machines)]
    tally = _Tally(as_json, "streams", "commits", "replayed")
    try:
        with _open_to_read(store) as opened:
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

    SOURCE defaults to the store, and is copied as it is at one moment. Running it again adds only
    what is new. A stream whose history differs in TARGET is left alone and reported, and the exit
    code is then 1.

    \b
    Example:
      statekeel store copy sqlite:///state.db postgresql://db.example/app
    """
    from statekeel.cli.lookup import open_raw_store
    from statekeel.host.copying import copy

    if len(urls) + (store is not None) > 2:
        raise click.UsageError("give one source and one target")
    with (
        _open_to_read(urls[0] if len(urls) == 2 else store) as source,
        open_raw_store(urls[-1], create=True) as target,
    ):
        return _tell_copied(copy(source, target), as_json)


@store_group.command()
@click.argument("target")
@store_option
@json_option
def backup(target: str, store: str | None, as_json: bool) -> int:
    """Copy the store to a new one, whole or not at all.

    Hosts can go on writing meanwhile. TARGET, a sqlite: or file: URL, does not appear if
    any stream is damaged: the exit code is then 1, and `store copy` can save the rest.

    \b
    Example:
      statekeel store backup sqlite:///backups/monday.db
    """
    from statekeel.host.backup import back_up

    with _open_to_read(store, may_migrate=False) as source:
        return _tell_copied(back_up(source, target), as_json)


@store_group.command()
@store_option
@json_option
def migrate(store: str | None, as_json: bool) -> int:
    """Bring a store of an older format up to date.

    A host does this when it opens the store, if it has the right to. Run this as the store's owner
    when the hosts don't.

    \b
    Example:
      statekeel store migrate --store postgresql://owner@db.example/app
    """
    from statekeel.cli.lookup import open_raw_store
    from statekeel.cli.output import tell

    with open_raw_store(store):
        tell(as_json, {"ok": True}, "the store's format is up to date")
    return 0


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
    from statekeel.cli.lookup import find_machine, open_raw_store
    from statekeel.cli.output import redacted, tell
    from statekeel.store.interface import check_name

    name, code = find_machine(machine).name if ":" in machine else machine, 0
    for each in (name, *streams):
        check_name(each, "a name")
    with open_raw_store(store) as opened:
        for stream in dict.fromkeys(streams):
            erased = _erase(opened, name, stream)
            if not erased:
                code, stream = FAILED, redacted(stream)
            told = f"{stream}: {'erased' if erased else f'no such {name} stream'}"
            tell(as_json, {"machine": name, "stream": stream, "erased": erased}, told, flush=True)
    return code


def _erase(store: "Store", machine: str, stream: str) -> bool:
    if machine != "continuity":
        return store.erase(machine, stream)
    from statekeel.drivers.continuity import Continuity
    from statekeel.host import connect

    return Continuity(connect(store)).task(stream).erase()  # That keeps the user's opt-out.


def _open_to_read(given: str | None, *, may_migrate: bool = True) -> "closing[Store]":
    """A backup from before an upgrade is the way back, so reading a local store never migrates it.

    PostgreSQL can be read only in today's format, so an older one is refused unless `may_migrate`.
    """
    from statekeel.cli.lookup import store_url
    from statekeel.host.urls import local_path, open_store

    url = store_url(given)
    as_it_is = local_path(url) is not None or not may_migrate
    return closing(open_store(url, create=False, as_it_is=as_it_is))


def _tell_copied(results: "Iterable[Copied]", as_json: bool) -> int:
    tally = _Tally(as_json, "streams", "copied_commits")
    for each in results:
        tally.add(each.machine, each.stream, each.problem, each.stream is not None, each.commits)
    return tally.conclude()


class _Tally:
    """Prints each problem as it comes, and then the totals."""

    def __init__(self, as_json: bool, *names: str) -> None:
        self._as_json, self._totals = as_json, dict.fromkeys((*names, "problems"), 0)

    def add(
        self, machine: str | None, stream: str | None, problem: str | None, *counts: int
    ) -> None:
        from statekeel.cli.output import tell

        for name, count in zip(self._totals, (*counts, problem is not None), strict=True):
            self._totals[name] += count
        if problem:
            fields = {"machine": machine, "stream": stream, "problem": problem}
            tell(self._as_json, fields, problem, flush=True)

    def conclude(self) -> int:
        from statekeel.cli.output import counts_text, tell

        ok = not self._totals["problems"]
        tell(self._as_json, {"ok": ok, **self._totals}, counts_text(self._totals))
        return 0 if ok else FAILED
