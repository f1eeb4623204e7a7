"""Faults that users of similar libraries have met, on each store that can have them."""

import asyncio
import resource
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

import pytest
from attrs import evolve, frozen

from statekeel import grade
from statekeel.check.notebook import NOTEBOOK, Notebook, Shut, WasShut, Write
from statekeel.core import Accepted, Machine, on, row
from statekeel.host import aio, connect
from statekeel.store import Damaged, StoreError, UnknownOutcome
from tests.postgres import database, sql
from tests.samples import GOOD, THREE, A

PRELUDE = """
import os, sys
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import connect
url, number = sys.argv[1], int(sys.argv[2])
"""


def python(code, url, number=0):
    words = [sys.executable, "-c", PRELUDE + code, url, str(number)]
    return subprocess.Popen(words, stdout=subprocess.PIPE, text=True)


def finish(process):
    out, _ = process.communicate(timeout=60)
    return process.returncode, out.split()


@pytest.fixture
def claimed(url, open_again):
    """Two connections to a document whose first stage is claimed under token 1 until 10 ms."""
    pair = [connect(open_again(url)).repository(grade.MACHINE) for _ in range(2)]
    for document in map(str, range(10)):
        pair[0].execute(document, grade.Begin(A, THREE))
        pair[0].execute(document, grade.Claim(1, "A", 0, 10, 0))
        pair[1].get(document)
    return pair


def race(repositories, document, commands):
    start = threading.Barrier(2, timeout=30)

    def execute(repository, command):
        start.wait()
        return isinstance(repository.execute(document, command), Accepted)

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(execute, repositories, commands))


JOB = """
from statekeel.drivers.grade import Grading, Stage
from statekeel.grade import Viewpoint

db = connect(url)
append, writes = db._store.append, []

def die_after_a_write(batch):
    lives = append(batch)
    writes.append(batch)
    if len(writes) == number % 100:
        os.kill(os.getpid(), 9)
    return lives

def grader(task):
    print(task.stage, flush=True)
    return [Viewpoint("clarity", 4)]

db._store.append = die_after_a_write
with db:
    Grading(db, [Stage(n, grader) for n in "123"]).run({str(number // 100): ""}, run_id="job")
"""


def test_a_job_killed_at_each_write_repeats_nothing_recorded(durable_url):
    with connect(durable_url) as db:
        documents = db.repository(grade.MACHINE)
        for write in range(1, 5):  # Each begins the round or reports a stage, and claims the next.
            code, before = finish(python(JOB, durable_url, 100 * write + write))
            state = documents.get(str(write))
            assert (code, state.stage_completed) == (-9, write - 1)
            assert (state.phase == "running") == (write < 4)
            code, after = finish(python(JOB, durable_url, 100 * write))
            assert (code, before + after, documents.get(str(write)).final) == (0, [*"123"], True)


def test_a_worker_is_refused_after_a_takeover(claimed):
    a, b = claimed
    b.execute("0", grade.Expire(1, "B", 10))
    b.execute("0", grade.Claim(1, "B", 10, 10, 10))
    assert a.execute("0", grade.Report(1, A, GOOD, 9)).code == "stale_token"


def test_two_supervisors_that_expire_one_attempt_spend_one_retry(claimed):
    for document in map(str, range(10)):
        assert sum(race(claimed, document, [grade.Expire(1, name, 10) for name in "BC"])) == 1
        assert claimed[0].get(document).consecutive_failures == 1


def test_of_a_cancel_and_a_completion_one_wins_and_the_other_is_told(claimed):
    for document in map(str, range(10)):
        commands = [grade.Release(1, "interrupted"), grade.Report(1, A, GOOD, 5)]
        cancelled, completed = race(claimed, document, commands)
        assert cancelled != completed == claimed[0].get(document).stage_completed


def test_a_deciding_function_that_raises_changes_nothing(url):
    machine = evolve(
        NOTEBOOK, table=[NOTEBOOK.table[0], row("open", Shut, lambda s, c: 1 / 0, "shut")]
    )
    with connect(url) as db:
        notebooks = db.repository(machine)
        notebooks.execute("s", Write("one"))
        with pytest.raises(ZeroDivisionError):
            db.atomically(
                lambda batch: [batch.execute(machine, "s", c) for c in (Write("two"), Shut())]
            )
        assert notebooks.load("s") == (Notebook("open", 1, "one"), 1)
        assert notebooks.execute("s", Write("two")).version == 2


@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_a_full_disk_surfaces_and_a_retry_works(new_url, kind):
    with connect(new_url(kind)) as db:
        notebooks, long = db.repository(NOTEBOOK), Write("x" * 9999)
        notebooks.execute("s", Write("one"))
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
        try:
            with pytest.raises(StoreError):
                notebooks.execute("s", long, command_id="id")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert notebooks.get("s").last == "one"
        assert notebooks.execute("s", long, command_id="id").version == 2


def test_a_connection_lost_at_commit_is_an_unknown_outcome_and_a_retry_works(new_url):
    with connect(url := new_url("postgres")) as db:
        notebooks = db.repository(NOTEBOOK)
        sql(
            url,
            """
            CREATE FUNCTION statekeel.die() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(9); END';
            CREATE CONSTRAINT TRIGGER die AFTER INSERT ON statekeel.commits
            INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION statekeel.die()
            """,
        )
        with pytest.raises(UnknownOutcome):
            notebooks.execute("s", Write("one"), command_id="id")
        sql(url, "DROP FUNCTION statekeel.die CASCADE")
        assert notebooks.load("s")[1] == 0
        assert notebooks.execute("s", Write("one"), command_id="id").version == 1


WRITER = """
with connect(url) as db:
    print(db.created)
    for line in range(25):
        text = f"{number} {line}"
        db.repository(NOTEBOOK).execute("s", Write(text), command_id=text)
"""


def test_eight_processes_create_one_store_at_once_and_contend_for_one_stream(durable_url):
    writers = [python(WRITER, durable_url, number) for number in range(8)]
    assert sorted(map(finish, writers)) == [(0, ["False"])] * 7 + [(0, ["True"])]
    with connect(durable_url) as db:
        texts = [commit.command.text for commit in db.repository(NOTEBOOK).history("s")]
    assert sorted(texts) == sorted(f"{number} {line}" for number in range(8) for line in range(25))


def test_an_iterator_left_open_holds_up_no_writer(url, open_again):
    reader, writer = (connect(open_again(url)).repository(NOTEBOOK) for _ in range(2))
    for text in "ab":
        writer.execute(text, Write("one"))
        writer.execute(text, Write("two"))
    abandoned = [reader.history("a"), reader.streams()]
    assert all(map(next, abandoned))
    assert [each.execute("a", Write(str(id(each)))).version for each in (writer, reader)] == [3, 4]
    assert writer.erase("a")


FORKER = """
with connect(url) as db:
    notebooks = db.repository(NOTEBOOK)
    notebooks.execute("s", Write("first"))
    child = os.fork()
    for line in range(50):
        notebooks.execute("s", Write(f"{child} {line}"))
    if child:
        print(os.waitpid(child, 0)[1])
        print(notebooks.execute("s", Write("last")).version, db._store.check())
"""


def test_both_sides_of_a_fork_go_on_writing(durable_url):
    assert finish(python(FORKER, durable_url)) == (0, ["0", "102", "[]"])


def test_a_caller_cancelled_mid_commit_harms_no_other_and_the_cache_stays_true(url, open_again):
    store, entered, proceed = open_again(url), threading.Event(), threading.Event()
    append = store.append

    def slowly(batch):
        entered.set()
        assert proceed.wait(30)
        return append(batch)

    async def main():
        async with aio.connect(store) as db:
            notebooks = db.repository(NOTEBOOK)
            victim = asyncio.create_task(notebooks.execute("s", Write("one"), command_id="id"))
            await asyncio.to_thread(entered.wait, 30)
            others = asyncio.gather(*(notebooks.execute(name, Write("two")) for name in "stu"))
            victim.cancel()
            await asyncio.wait([victim])
            proceed.set()
            assert [outcome.version for outcome in await others] == [2, 1, 1]
            assert (await notebooks.execute("s", Write("one"), command_id="id")).repeated
            assert await notebooks.get("s") == Notebook("open", 2, "two")

    store.append = slowly
    asyncio.run(main())


def test_the_pool_outlives_a_restart_of_postgresql(cluster):
    with database(cluster.url) as url, connect(url) as db, ThreadPoolExecutor(8) as pool:
        notebooks = db.repository(NOTEBOOK)
        notebooks.execute("s", Write("one"))
        list(pool.map(notebooks.get, ["s"] * 200))  # So that the pool holds several connections.
        cluster.stop()
        during = pool.submit(notebooks.execute, "s", Write("two"))
        cluster.start()
        assert during.result().version == 2
        assert set(pool.map(notebooks.get, ["s"] * 20)) == {Notebook("open", 2, "two")}


def renamed_machine(**past):
    @frozen
    class Notebook:
        phase: Literal["open", "closed"] = "open"
        last: str = ""

    @frozen
    class Written:
        line: str

    return Machine(
        name="notebook",
        initial=Notebook(),
        commands=Write | Shut,
        events=Written | WasShut,
        table=[
            row("open", Write, lambda state, command: [Written(command.text)]),
            row("open", Shut, lambda state, command: [WasShut()], to="closed"),
        ],
        reducers=[
            on(Written, lambda state, event: Notebook("open", event.line)),
            on(WasShut, lambda state, event: Notebook("closed", state.last)),
        ],
        **past,
    )


def test_a_renamed_field_or_phase_is_upcast_or_named(url):
    def upcast(old):
        return {"type": "Written", "line": old["text"]} if old["type"] == "Written" else old

    with connect(url) as db:
        for command in (Write("one"), Shut()):
            db.repository(NOTEBOOK).execute("old", command)
        careless = db.repository(renamed_machine())
        with pytest.raises(
            Damaged, match=r"commit 1 of notebook stream 'old'.*unknown field `text`"
        ):
            careless.get("old")
        with pytest.raises(Damaged, match="phase 'shut'"):
            list(careless.streams("closed"))

        past = {"revision": 2, "upcasters": {1: upcast}, "renamed_phases": {"shut": "closed"}}
        careful = db.repository(renamed_machine(**past))
        careful.execute("new", Shut())
        assert careful.get("old").last == "one"
        assert list(careful.streams("closed")) == [("new", "closed"), ("old", "closed")]


@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_erased_content_is_in_no_file(new_url, kind, tmp_path):
    def found(marker):
        # In another process: closing a handle on a SQLite file would drop this one's locks.
        return subprocess.run(["grep", "-rq", marker, tmp_path]).returncode == 0

    def fill(batch):
        for line in range(70):
            for name in map("<{}>".format, range(40)):
                options = {
                    "command_id": f"{name}{line}",
                    "attachments": {name: name.encode() * line},
                }
                batch.execute(NOTEBOOK, name, Write(f"{name}{line}" * (line % 9 + 1)), **options)

    with connect(url := new_url(kind)) as db, connect(url) as bystander:
        db.atomically(fill)
        for name in map("<{}>".format, range(0, 40, 3)):
            assert (bystander.repository(NOTEBOOK).get(name).lines, found(name)) == (70, True)
            assert (db.repository(NOTEBOOK).erase(name), found(name)) == (True, False)
