"""One of the soak's processes. It sends commands, resends some, and notes every answer."""

import json
import os
import random
import signal
import time
from itertools import count
from pathlib import Path

from attrs import evolve

from statekeel.core import Rejected, row
from statekeel.host import connect
from statekeel.store import StoreError
from tests.bank import BANK, Add, Added, add

CLIENTS, STREAMS, CAP = 4, "abc", 100


def add_and_tell(account, command):
    """Each event says what balance it was decided on, so a wrong state leaves a trace."""
    decision = add(account, command)
    return (
        decision
        if isinstance(decision, Rejected)
        else [Added(command.amount, str(account.balance))]
    )


MACHINE = evolve(BANK, table=[row("open", Add, add_and_tell)])


class OverCap(Exception):
    pass


class TimeLimit(TimeoutError):
    pass


def moves_of(command_id):
    """A deposit, a withdrawal or a transfer, as each stream's change. It is the same for anyone."""
    chance = random.Random(command_id)
    (one, other), amount = chance.sample(STREAMS, 2), chance.randint(1, 30)
    return chance.choice([[(one, amount)], [(one, -amount)], [(one, -amount), (other, amount)]])


def send(db, command_id):
    """The version of each move, or none if it was refused."""

    def work(batch):
        versions = []
        for stream, amount in moves:
            options = {"command_id": command_id, "attachments": {"last": command_id.encode()}}
            outcome = batch.execute(MACHINE, stream, Add(amount), **options)
            if isinstance(outcome, Rejected):
                return []
            versions.append(outcome.version)
        if moves[0][1] > 0 and total(batch) > CAP:
            raise OverCap
        return versions

    moves = moves_of(command_id)
    return db.atomically(work)


def total(batch):
    return sum(batch.get(MACHINE, stream).balance for stream in STREAMS)


class Client:
    def __init__(self, url, ledger):
        self.url, self.db, self.is_calling, self.interrupt = url, None, False, None
        self.ledger = os.open(ledger, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def on_signal(self, number, frame):
        if self.is_calling:
            self.is_calling = False
            self.interrupt = KeyboardInterrupt() if number == signal.SIGINT else TimeLimit()
            raise self.interrupt

    def call(self, action):
        """Note what came of it and when, and tell whether it was answered."""
        self.interrupt, began = None, time.monotonic()
        try:
            try:
                self.db = self.db or connect(self.url, create=False)
                self.is_calling = True
                note = action(self.db)
            finally:
                self.is_calling = False
        except OverCap:
            note = {"over cap": True}
        except StoreError as error:
            note = {"error": type(error).__name__, "cause": str(error)}
        except (TimeLimit, KeyboardInterrupt):
            note, self.interrupt = {"interrupted": True}, None
        note |= {"began": began, "ended": time.monotonic(), "swallowed": bool(self.interrupt)}
        os.write(self.ledger, f"\n{json.dumps(note)}".encode())
        return not note.keys() & {"error", "interrupted"}


def run(url, ledger, number):
    client, chance = Client(url, ledger), random.Random()
    for each in (signal.SIGINT, signal.SIGUSR1):
        signal.signal(each, client.on_signal)

    def read(db):
        state, version = db.repository(MACHINE).load(stream := chance.choice(STREAMS))
        return {"read": [stream, version, state.balance], "total": db.atomically(total)}

    # After a kill it starts a little way back, and so sends the unanswered command again.
    for own in count(max(Path(ledger).read_text().count('"own": true') - 2, 0)):
        late = f"{chance.randrange(CLIENTS)}/{chance.randint(max(own - 30, 0), own)}"
        for command_id, is_own in [(f"{number}/{own}", True), (late, False)][: 1 + (own % 3 == 0)]:

            def command(db, command_id=command_id, is_own=is_own):
                return {"id": command_id, "versions": send(db, command_id), "own": is_own}

            while not client.call(command):
                time.sleep(0.005)
        client.call(read)
