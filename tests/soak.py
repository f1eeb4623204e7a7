"""Eight processes contend for three streams while they are killed at random. Run `make soak`."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import count
from pathlib import Path

from statekeel.check.notebook import NOTEBOOK, Notebook, Write
from statekeel.core import step
from statekeel.host import connect
from statekeel.host.verifying import verify
from statekeel.store import Busy, UnknownOutcome

WORKERS = 8
STREAMS = "abc"


def streams_of(number):
    """Every fifth command is a batch over two streams."""
    return [STREAMS[number % 3], STREAMS[(number + 1) % 3]][: 1 + (number % 5 == 0)]


def persist(action):
    while True:
        try:
            return action()
        except (Busy, UnknownOutcome):
            time.sleep(0.05)


def work(url, ledger):
    """Like an honest client: note each answer, and after a crash send the unanswered one again."""
    name = Path(ledger).name
    with persist(lambda: connect(url)) as db, open(ledger, "ab", buffering=0) as answers:
        for number in count(len(Path(ledger).read_bytes().splitlines())):
            text = f"{name}/{number}"

            def send(batch, text=text, number=number):
                options = {"command_id": text, "attachments": {"last": text.encode()}}
                return [
                    batch.execute(NOTEBOOK, s, Write(text), **options) for s in streams_of(number)
                ]

            outcomes = persist(lambda: db.atomically(send))
            # Lines of one size never straddle a page, so a kill can't tear one.
            line = " ".join([str(outcomes[0].repeated), *(str(each.version) for each in outcomes)])
            answers.write(f"{line:<31}\n".encode())


def soak(url, folder, kills, midway=None, seed=0):
    """Returns how many commands were acknowledged, and how many of them only when sent again."""
    chance = random.Random(seed)
    ledgers = [Path(folder, f"worker{number}") for number in range(WORKERS)]

    def start(ledger):
        ledger.touch()
        words = [sys.executable, "-m", "tests.soak", "--work", url, ledger]
        return subprocess.Popen(words, cwd=Path(__file__).parents[1]), ledger.stat().st_size

    workers = [start(ledger) for ledger in ledgers]
    try:
        for kill in range(kills):
            if midway and kill == kills // 2:
                midway()
            deadline = time.monotonic() + 60
            # Killing one that is still starting would prove nothing.
            while not (
                busy := [n for n, w in enumerate(workers) if ledgers[n].stat().st_size > w[1]]
            ):
                assert time.monotonic() < deadline, "no worker is making progress"
                time.sleep(0.01)
            time.sleep(chance.uniform(0.1, 0.6))
            victim = chance.choice(busy)
            workers[victim][0].kill()
            assert workers[victim][0].wait() == -9, "a worker died by itself"
            workers[victim] = start(ledgers[victim])
    finally:
        for process, _ in workers:
            process.kill()
        codes = [process.wait() for process, _ in workers]
    assert codes == [-9] * WORKERS, "a worker died by itself"
    return check(url, ledgers)


def check(url, ledgers):
    with connect(url) as db:
        notebooks, stored = db.repository(NOTEBOOK), {}
        for stream in STREAMS:
            state = Notebook()
            for commit in notebooks.history(stream):
                assert (commit.command.text, stream) not in stored, "a command was applied twice"
                stored[commit.command.text, stream] = commit.version
                outcome = step(NOTEBOOK, state, commit.command)
                assert outcome.events == commit.events
                state = outcome.state
            assert notebooks.get(stream) == state
            assert notebooks.attachment(stream, "last") == state.last.encode()
        assert [each for each in verify(db._store, [NOTEBOOK]) if each.problem] == []
    acknowledged = repeated = 0
    for ledger in ledgers:
        lines = ledger.read_text().splitlines()
        for number, line in enumerate(lines):
            was_repeated, *versions = line.split()
            found = [stored.pop((f"{ledger.name}/{number}", s), None) for s in streams_of(number)]
            assert found == list(map(int, versions)), "an acknowledged command was lost or moved"
            acknowledged, repeated = acknowledged + 1, repeated + (was_repeated == "True")
        last = [
            stored.pop((f"{ledger.name}/{len(lines)}", s), None) for s in streams_of(len(lines))
        ]
        assert all(last) or not any(last), "half of a batch landed"
    assert not stored, "a command came from nowhere"
    return acknowledged, repeated


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.work:
        work(*options.work)
    from tests.postgres import Cluster

    os.makedirs("build", exist_ok=True)
    for kind in ("file", "sqlite", "postgres"):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="build"))).resolve()
            urls, restart = (
                {"file": (folder / "s").as_uri(), "sqlite": f"sqlite:///{folder}/s"},
                None,
            )
            if kind == "postgres":
                cluster = stack.enter_context(Cluster())
                urls[kind], restart = cluster.url, cluster.crash_and_restart
            done, repeated = soak(urls[kind], folder, options.kills, restart, options.seed)
        print(f"{kind}: {options.kills} kills, {done} acknowledged ({repeated} resent), none lost")


if __name__ == "__main__":
    main()
