"""One round of the soak: clients contend for three streams while faults come at random."""

import json
import multiprocessing
import os
import random
import signal
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

from statekeel.host import connect
from statekeel.host.verifying import verify
from statekeel.store import HistoryChanged
from tests.restoring import back_up, restore
from tests.samples import wait_until
from tests.soak import client, oracle

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["tests.soak.client", "statekeel.sql.postgres"])


class Round:
    """With `server`, the store is all that is on that PostgreSQL cluster."""

    def __init__(self, url, folder, server, seed):
        self.url, self.folder, self.server, self.chance = url, folder, server, random.Random(seed)
        self.ledgers = [Path(folder, f"ledger {n}") for n in range(client.CLIENTS)]
        self.counts, self.undone, self.outages = Counter(), [], []
        self.position, self.followed = "", {}

    def play(self, faults):
        """Returns the counts of what happened. `faults` has the names of methods."""
        with connect(self.url) as self.db:
            self.clients = [self.start(number) for number in range(client.CLIENTS)]
            try:
                for fault in faults:
                    getattr(self, fault)()
                    self.follow()
                self.let_all_go_on()
            finally:
                for process in self.clients:
                    process.kill()
                    process.join()
            assert {process.exitcode for process in self.clients} == {-9}, "a client died"
            return self.conclude()

    def start(self, number):
        self.ledgers[number].touch()
        process = _processes.Process(
            target=client.run, args=(self.url, self.ledgers[number], number)
        )
        process.start()
        return process

    def wait_for(self, number):
        """Until it has made another call. A fault in one that is still starting proves nothing."""
        process, size = self.clients[number], self.ledgers[number].stat().st_size
        wait_until(lambda: self.ledgers[number].stat().st_size > size or not process.is_alive())
        assert process.is_alive(), "a client died"
        return process

    def let_all_go_on(self):
        for number in [*range(client.CLIENTS)] * 2:
            self.wait_for(number)

    def kill(self):
        process = self.wait_for(number := self.chance.randrange(client.CLIENTS))
        process.kill()
        process.join()
        self.clients[number] = self.start(number)
        self.counts["kills"] += 1

    def interrupt(self):
        process = self.wait_for(self.chance.randrange(client.CLIENTS))
        os.kill(process.pid, self.chance.choice([signal.SIGINT, signal.SIGUSR1]))

    def restore(self):
        path = Path(self.folder, f"backup {len(self.undone)}")
        with self.going_back(lambda: back_up(self.url, path), "restores"):
            restore(self.url, path)

    def crash(self):
        with self.outage("crashes of the server"):
            self.server.crash_and_restart()

    def fail_over(self):
        with self.going_back(self.server.copy_to_replica, "failovers"):
            self.server.fail_over()

    def move(self):
        path = Path(self.folder, f"dump {len(self.undone)}")
        with self.going_back(lambda: back_up(self.url, path), "moves to a new cluster"):
            self.server.start_afresh()
            restore(self.url, path)

    @contextmanager
    def outage(self, name):
        began = time.monotonic()
        yield
        self.outages.append((began, time.monotonic()))
        self.counts[name] += 1

    @contextmanager
    def going_back(self, save, name):
        began = time.monotonic()
        save()
        self.let_all_go_on()
        if self.chance.random() < 0.7:
            self.follow()
        oracle.check_history(oracle.stored(self.url))
        with self.outage(name):
            yield
        self.undone.append((began, time.monotonic()))
        self.let_all_go_on()  # So that the lost versions come again.
        self.follow()
        assert self.followed.items() <= self.ids_stored().items(), "a follower wasn't told"

    def follow(self):
        try:
            for each in self.db.follow(self.position):
                key = (each.stream, each.record.version)
                assert key not in self.followed, "a follower saw a version twice"
                assert key[1] == 1 or (key[0], key[1] - 1) in self.followed, (
                    "a follower skipped one"
                )
                self.position, self.followed[key] = each.position, each.record.command_id
        except HistoryChanged:
            self.position, self.followed = "", {}
            self.counts["followers told"] += 1

    def ids_stored(self):
        return {key: command_id for key, (command_id, _, _) in oracle.stored(self.url).items()}

    def conclude(self):
        notes = []
        for line in (line for ledger in self.ledgers for line in ledger.read_text().split("\n")):
            with suppress(ValueError):  # A kill may have torn it.
                notes.append(json.loads(line))
        # A server may still be finishing a killed client's commit.
        wait_until(lambda: (self.follow(), self.followed == self.ids_stored())[1])
        oracle.check_notes(notes, commits := oracle.stored(self.url), self.undone, self.outages)
        assert [each for each in verify(self.db._store, [client.MACHINE]) if each.problem] == []
        for stream in client.STREAMS:
            last = max((key for key in commits if key[0] == stream), default=None)
            attached = self.db.repository(client.MACHINE).attachment(stream, "last")
            assert attached == (last and commits[last][0].encode())
        self.counts["interrupts"] = sum("interrupted" in note for note in notes)
        self.counts["commands answered"] = sum("versions" in note for note in notes)
        return self.counts
