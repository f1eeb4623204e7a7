"""A store, held to what the pure machine does."""

import os
from collections.abc import Sequence
from typing import Generic

from attrs import evolve

from statekeel.check.failures import Failure, diagnose
from statekeel.check.laws import broken
from statekeel.core import Accepted, Violation, step
from statekeel.core.machine import C, E, Machine, S
from statekeel.host import Committed, connect
from statekeel.host.urls import open_store
from statekeel.store import Damaged


class StoreMirror(Generic[S, C, E]):
    def __init__(self, machine: Machine[S, C, E], url: str) -> None:
        self._machine, self._url = machine, url
        # Under a name of its own, so that the real machine's listings never meet its streams.
        self._stored = evolve(machine, name=f"{machine.name[:59]}.fuzz")
        self._store = open_store(url, create=True)
        self._repository = connect(self._store).repository(self._stored)

    def close(self) -> None:
        self._store.close()

    def play(self, commands: Sequence[C], *, disturb_every: int = 1) -> Failure | None:
        stream, state = os.urandom(12).hex(), self._machine.initial
        commits: list[tuple[str, C, tuple[E, ...]]] = []
        try:
            for count, command in enumerate(commands, 1):
                expected: object
                expected = outcome = step(self._machine, state, command)
                if isinstance(outcome, Accepted):
                    state = outcome.state
                    commits += [(str(count), command, outcome.events)] if outcome.events else []
                    expected = Committed(state, outcome.events, len(commits))
                if self._repository.execute(stream, command, command_id=str(count)) != expected:
                    raise broken("store_agrees")
                if commits and (count % disturb_every == 0 or count == len(commands)):
                    self._check_reopened(stream, state, len(commits))
                    for index in (len(commits) - 1, count % len(commits)):
                        command_id, repeated, events = commits[index]
                        again = self._repository.execute(stream, repeated, command_id=command_id)
                        if again != Committed(state, events, index + 1, True):
                            raise broken("repeats_change_nothing")
        except Violation as error:
            return Failure(self._machine, *diagnose(error), commands[:count])
        finally:
            self._repository.erase(stream)  # Even with no commit, its command ids are stored.
        return None

    def _check_reopened(self, stream: str, state: S, version: int) -> None:
        if self._url != "memory:":  # For that one, a new cache is all that there is to it.
            self._store.close()
            self._store = open_store(self._url, create=False)
        self._repository = connect(self._store).repository(self._stored)
        try:
            stored = self._repository.load(stream)
        except Damaged as error:
            raise broken("store_agrees", f"({error})") from error
        if stored != (state, version):
            raise broken("store_agrees")
