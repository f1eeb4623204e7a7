"""Contenders take turns, each turn in a fresh process and an empty place."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from benchmarks.case import Call, Case, Contender
from benchmarks.harness import Place
from tests.postgres import Cluster, database, sql

ROOT = Path(__file__).parents[1]
_SCRATCH = ROOT / "build"  # Not the temporary folder, which may be in memory and never sync.
# Peers take servers, keys and tracing endpoints from the environment, so they are given none of it.
_INHERITED = ("HOME", "LANG", "PATH", "PYTHONPATH")


class Failed(Exception):
    """A contender broke, or didn't do the work."""


def needs_postgres(case: Case) -> bool:
    return any(_on_postgres(each.call) for each in case.contenders)


def _on_postgres(call: Call) -> bool:
    return call.options.get("store") == "postgres"


class Runner(ExitStack):
    """Holds the fixtures, and one throwaway PostgreSQL server with its default durability."""

    def __init__(self) -> None:
        super().__init__()
        self._fixtures: dict[str, Place] = {}

    def run(self, case: Case, rounds: int) -> dict[str, list[dict]]:
        """Each contender's outcome in each round. The order flips, so that drift favours none."""
        fixtures = {each.name: self._fixture(case, each) for each in case.contenders}
        outcomes: dict[str, list[dict]] = {each.name: [] for each in case.contenders}
        for round_ in range(rounds):
            for each in case.contenders[:: -1 if round_ % 2 else 1]:
                with self._place(each.call) as place:
                    documents = each.documents or case.documents
                    outcome = _spawn(each.call, documents, place, fixtures[each.name])
                if not outcome["rates"]:
                    raise Failed(f"{each.call.function} timed nothing")
                outcomes[each.name].append(outcome)
        return outcomes

    @cached_property
    def _server(self) -> str:
        return self.enter_context(Cluster()).url

    def _fixture(self, case: Case, contender: Contender) -> Place | None:
        if (call := contender.fixture) is None:
            return None
        documents = contender.documents or case.documents
        if (key := f"{call} {documents}") not in self._fixtures:
            place = self.enter_context(self._place(call))
            _spawn(call, documents, place, None)
            if place.postgres:
                sql(place.postgres, "VACUUM ANALYZE")  # Or autovacuum would, during some trial.
            os.sync()  # Or the trials' syncs would wait behind its writes.
            self._fixtures[key] = place
        return self._fixtures[key]

    @contextmanager
    def _place(self, call: Call) -> Iterator[Place]:
        _SCRATCH.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_SCRATCH) as folder:
            if not _on_postgres(call):
                yield Place(folder, "")
                return
            with database(self._server) as url:
                sql(url, "CHECKPOINT")
                yield Place(folder, url)


def _spawn(call: Call, documents: int, place: Place, fixture: Place | None) -> dict:
    order = asdict(call) | {"documents": documents, "place": asdict(place)}
    order["fixture"] = fixture and asdict(fixture)
    env = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    words = [sys.executable, "-m", "benchmarks.harness", json.dumps(order)]
    done = subprocess.run(words, cwd=ROOT, env=env, capture_output=True, text=True)
    if done.returncode:
        raise Failed(f"{call.function} {call.options} exited {done.returncode}:\n{done.stderr}")
    return json.loads(done.stdout.splitlines()[-1])
