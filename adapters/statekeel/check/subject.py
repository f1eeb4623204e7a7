"""One stream of a machine under test, alone or in step with a store."""

import os
from collections.abc import Iterable
from typing import Generic, Self

from attrs import evolve

from statekeel.check.failures import Failure, diagnose
from statekeel.check.laws import Laws, broken
from statekeel.core import Accepted, Rejected, Trial
from statekeel.core.machine import C, E, Machine, S
from statekeel.host import Committed, connect
from statekeel.host.urls import open_store
from statekeel.store import Damaged


class Bench(Generic[S, C, E]):
    """What the subjects of one check share. Use it in a `with` block."""

    def __init__(self, machine: Machine[S, C, E], url: str | None = None) -> None:
        self.machine, self.laws, self._url = machine, Laws(machine), url
        # Under a name of its own, so that the real machine's listings never meet its streams.
        self._stored = evolve(machine, name=f"{machine.name[:59]}.fuzz")
        self._store = None if url is None else open_store(url, create=True)
        self.repository = self._store and connect(self._store).repository(self._stored)

    def reopen(self) -> None:
        if self._store and self._url:
            if self._url != "memory:":  # For that one, a new cache is all that there is to it.
                self._store.close()
                self._store = open_store(self._url, create=False)
            self.repository = connect(self._store).repository(self._stored)

    def play(self, commands: Iterable[C]) -> Failure | None:
        """The failure that `commands` meet, with a reopening and a repeat after each."""
        with Subject(self) as subject:
            try:
                for command in commands:
                    subject.send(command)
                    subject.reopen()
                    subject.repeat(0)
            except Failure as failure:
                return failure
        return None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._store:
            self._store.close()


class Subject(Generic[S, C, E]):
    """Each method raises `Failure`. Leaving its `with` block erases what it stored."""

    def __init__(self, bench: Bench[S, C, E]) -> None:
        self.bench, self._stream = bench, os.urandom(12).hex()
        self.trial = Trial.of(bench.machine)
        self.sent: list[C] = []
        self._commits: list[tuple[str, C, tuple[E, ...]]] = []

    def send(self, command: C) -> Accepted[S, E] | Rejected:
        self.sent.append(command)
        try:
            before = self.trial.state
            self.trial, outcome = self.bench.laws.step(self.trial, command)
            if isinstance(outcome, Accepted):
                for witness in self.bench.machine.witnesses:
                    witness.happens(before, command, outcome)  # It mustn't raise.
        except Exception as error:
            raise self._failure(error) from error
        if repository := self.bench.repository:
            command_id, expected = str(len(self.sent)), outcome
            if isinstance(outcome, Accepted):
                self._commits += [(command_id, command, outcome.events)] if outcome.events else []
                expected = Committed(outcome.state, outcome.events, len(self._commits))
            if repository.execute(self._stream, command, command_id=command_id) != expected:
                raise self._failure(broken("store_agrees"))
        return outcome

    def reopen(self) -> None:
        self.bench.reopen()
        if repository := self.bench.repository:
            try:
                stored = repository.load(self._stream)
            except Damaged as error:
                raise self._failure(broken("store_agrees", f"({error})")) from error
            if stored != (self.trial.state, len(self._commits)):
                raise self._failure(broken("store_agrees"))

    def repeat(self, age: int) -> None:
        """Send again the commit that is `age` before the latest."""
        if self._commits and (repository := self.bench.repository):
            index = -1 - age % len(self._commits)
            command_id, command, events = self._commits[index]
            expected = Committed(self.trial.state, events, len(self._commits) + index + 1, True)
            if repository.execute(self._stream, command, command_id=command_id) != expected:
                raise self._failure(broken("repeats_change_nothing"))

    def _failure(self, error: Exception) -> Failure:
        return Failure(self.bench.machine, *diagnose(error), self.sent)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._commits and (repository := self.bench.repository):
            repository.erase(self._stream)
