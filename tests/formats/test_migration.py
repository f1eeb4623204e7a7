"""Format 1 becomes today's by itself, whatever happens meanwhile."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import apsw
import pytest

from statekeel import grade
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import connect
from statekeel.host.copying import copy
from statekeel.host.urls import local_path, with_path
from statekeel.host.verifying import verify
from statekeel.store import Busy, HistoryChanged, WrongStore
from tests.formats.kept import FOLDER, put_in_place
from tests.formats.make import GRADED, ODD
from tests.postgres import database, sql
from tests.restoring import back_up, restore
from tests.samples import DURABLE, wait_until

ROOT = Path(__file__).parents[2]
RELEASED = "0f29ce3"
COMMITS = len(GRADED) + 65


@pytest.fixture
def old_url(durable_url):
    return put_in_place(FOLDER / "1", durable_url)


def check_whole(url):
    with connect(url, create=False) as db:
        results = list(verify(db._store, [grade.MACHINE, NOTEBOOK]))
        assert ([r for r in results if r.problem], sum(r.commits for r in results)) == ([], COMMITS)
        notebooks = db.repository(NOTEBOOK)
        assert (notebooks.spent(ODD, ODD), notebooks.attachment(ODD, ODD)) == (True, b"\0\xff")


def layout(url):
    if url.startswith("sqlite:"):
        query = """
        SELECT tbl_name, s.name, c.* FROM sqlite_schema s, pragma_table_info(s.name) c
        WHERE s.name != 'sqlite_sequence'
        UNION ALL SELECT tbl_name, s.name, c.* FROM sqlite_schema s, pragma_index_xinfo(s.name) c
        ORDER BY 1, 2, 3
        """
        with closing(apsw.Connection(local_path(url))) as connection:
            return connection.execute(query).fetchall()
    columns = """
    SELECT table_name, column_name, ordinal_position, data_type, is_nullable, column_default,
           is_identity, collation_name
    FROM information_schema.columns WHERE table_schema = 'statekeel' ORDER BY 1, 3
    """
    indexes = "SELECT indexdef FROM pg_indexes WHERE schemaname = 'statekeel' ORDER BY 1"
    return sql(url, columns), sql(url, indexes)


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_migrated_store_has_the_tables_of_a_new_one(new_url, kind):
    urls = [put_in_place(FOLDER / "1", new_url(kind)), new_url(kind)]
    for url in urls:
        connect(url).close()
    assert layout(urls[0]) == layout(urls[1])


def test_it_clears_the_stray_index_entries_of_an_older_sqlite(new_url):
    path = Path(local_path(url := put_in_place(FOLDER / "1", new_url("sqlite"))))
    with closing(apsw.Connection(str(path))) as connection:
        page = connection.execute(
            "SELECT rootpage FROM sqlite_schema WHERE name = 'commits_by_id'"
        ).get
        size = connection.pragma("page_size")
    with path.open("r+b") as file:
        file.seek((page - 1) * size + size // 2)  # The unused middle of the index's page.
        assert file.read(16) == bytes(16)
        file.write(b"a stray id")
    check_whole(url)
    assert b"a stray id" not in path.read_bytes()


def test_rival_hosts_migrate_it_once(old_url):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(check_whole, [old_url] * 6))


def test_copies_that_were_made_before_it_are_still_copies(new_url):
    urls = [put_in_place(FOLDER / "1", new_url(kind)) for kind in DURABLE]
    with connect(urls[0]) as source:
        source.repository(NOTEBOOK).execute(ODD, Write("later"))
        for url in urls[1:]:
            with connect(url) as target:
                copied = [(r.commits, r.problem) for r in copy(source._store, target._store)]
                assert copied == [(0, None), (1, None)]


def test_a_backup_of_format_1_can_be_restored_under_a_host(old_url, tmp_path):
    backup = back_up(old_url, tmp_path / "backup")
    with connect(old_url) as db:
        notebooks = db.repository(NOTEBOOK)
        for _ in range(2):
            assert notebooks.execute(ODD, Write("later")).version == 66
            restore(old_url, backup, older=True)
        assert notebooks.get(ODD).last == ODD
    check_whole(old_url)


KILLER = """
import itertools, os, shutil, sys, apsw
from tests.formats.kept import FOLDER, put_in_place
from tests.formats.test_migration import check_whole, connect

for point in itertools.count():
    url = put_in_place(FOLDER / "1", f"{sys.argv[1]}{point}")
    if (child := os.fork()) == 0:
        steps = itertools.count()
        step = lambda *_: next(steps) != point or os.kill(os.getpid(), 9)
        apsw.connection_hooks.append(lambda connection: connection.set_exec_trace(step))
        calls = ("fsync", "rename", "flush", "unlink", "chmod")
        sys.setprofile(lambda _, __, called: getattr(called, "__name__", "") in calls and step())
        connect(url)
        os._exit(0)
    status = os.waitpid(child, 0)[1]
    check_whole(url)
    if status != 9:
        sys.exit(status or point < 6)
"""


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_it_survives_a_kill_at_each_step(new_url, kind):
    subprocess.run([sys.executable, "-c", KILLER, new_url(kind)], cwd=ROOT, check=True)


@pytest.mark.slow
def test_it_survives_the_loss_of_postgresql_s_connection_at_each_step(cluster):
    with database(cluster.url) as url:
        put_in_place(FOLDER / "1", url)
        before = layout(url)
        sql(
            url,
            """
            CREATE SEQUENCE steps_left MINVALUE -999 MAXVALUE 999 START -1 INCREMENT -1;
            CREATE FUNCTION die() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
                IF nextval('public.steps_left') = 0 THEN
                    PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(9);
                END IF;
            END $$;
            CREATE EVENT TRIGGER die ON ddl_command_end EXECUTE FUNCTION die()
            """,
        )
        for point in count():
            sql(url, f"SELECT setval('steps_left', {point + 1})")
            try:
                connect(url).close()
                break
            except Busy:
                assert layout(url) == before
        assert point > 20
        check_whole(url)


def test_a_role_that_may_not_migrate_is_told_what_to_run_and_keeps_its_rights(cluster):
    with database(cluster.url) as url:
        put_in_place(FOLDER / "1", url)
        role = f"app_{os.urandom(4).hex()}"
        sql(
            url,
            f"""
            CREATE ROLE {role} LOGIN; GRANT USAGE ON SCHEMA statekeel TO {role};
            GRANT SELECT, INSERT, DELETE ON ALL TABLES IN SCHEMA statekeel TO {role};
            GRANT UPDATE ON statekeel.streams, statekeel.snapshots TO {role}
            """,
        )
        with pytest.raises(WrongStore, match="run `statekeel store migrate"):
            connect(f"{url}&user={role}")
        connect(url).close()
        sql(url, "UPDATE statekeel.format SET started = NULL")  # As if the server had restarted.
        with connect(f"{url}&user={role}") as db:
            notebooks = db.repository(NOTEBOOK)
            notebooks.execute(ODD, Write("later"), attachments={ODD: b"new"})
            notebooks.execute(ODD, Write(""), command_id="refused")
            assert (notebooks.spent(ODD, "refused"), notebooks.erase(ODD)) == (True, True)


READER = """
import os, sys
from tests.formats.test_migration import WrongStore, check_whole, connect
import statekeel.file, statekeel.sql.sqlite, tempfile, urllib.parse
check_whole(sys.argv[2])  # It imports all that is needed, while it still can.
if os.geteuid() == 0:
    os.setuid(65534)
try:
    check_whole(sys.argv[1])
except WrongStore as error:
    print(error)
"""


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "told"), [("file", ""), ("sqlite", "store migrate")])
def test_a_store_that_may_only_be_read_is_left_as_it_is(new_url, kind, told):
    with TemporaryDirectory() as folder:
        url = put_in_place(FOLDER / "1", f"{kind}:{'///' * (kind == 'sqlite')}{folder}/store")
        subprocess.run(["chmod", "-R", "a=rX", folder], check=True)
        os.chmod(folder, 0o777)  # SQLite makes its log there, even to read.
        words = [sys.executable, "-c", READER, url, put_in_place(FOLDER / "1", new_url(kind))]
        out = subprocess.run(words, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
    assert told in out if told else not out


VERIFIER = """
import os, sys
from statekeel.host.urls import open_store
from statekeel.host.verifying import verify
import statekeel.file, statekeel.sql.sqlite, tempfile, urllib.parse
if os.geteuid() == 0:
    os.setuid(65534)
for url in sys.argv[1:]:
    results = list(verify(open_store(url, create=False, as_it_is=True), []))
    print(sum(each.commits for each in results), any(each.problem for each in results))
"""


@pytest.mark.slow
def test_a_backup_in_a_read_only_folder_can_be_read():
    with TemporaryDirectory(prefix="50% #") as folder:
        urls = [
            put_in_place(FOLDER / "1", with_path(scheme, f"{folder}/{number}"))
            for number, scheme in enumerate(["sqlite:///", "file:"] * 2)
        ]
        for url in urls[2:]:
            connect(url).close()
        subprocess.run(["chmod", "-R", "a=rX", folder], check=True)
        out = subprocess.check_output([sys.executable, "-c", VERIFIER, *urls], text=True)
    assert out.splitlines() == [f"{COMMITS} False"] * 4


OLD_HOST = """
import sys
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import connect
from statekeel.store import StoreError
from statekeel.store.interface import Snapshot

db = connect(sys.argv[1])
notebooks = db.repository(NOTEBOOK)
for stream in ("kept", "erased"):
    notebooks.execute(stream, Write("one"), command_id="id")
while len(seen := list(db.follow())) < 2:
    pass
life = db._store.read("notebook", "kept", 0, 1).life
notebooks.erase("erased")
print(*(each.position for each in seen), flush=True)
input()
for use in (
    lambda: notebooks.execute("kept", Write("two")),
    lambda: db.atomically(lambda batch: [batch.execute(NOTEBOOK, s, Write("x")) for s in "abcd"]),
    lambda: notebooks.erase("kept"),
    lambda: db._store.save_snapshot("notebook", "kept", Snapshot(life, 1, "old", b"{}")),
    lambda: notebooks.get("kept"),
    lambda: notebooks.spent("kept", "id"),
    lambda: list(db.follow()),
    lambda: connect(sys.argv[1]),
):
    try:
        use()
        print("overlooked")
    except StoreError:
        print("refused")
"""


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """An environment in which Python imports the released code."""
    folder = tmp_path_factory.mktemp("released")
    words = ["git", "archive", RELEASED, "kernel", "adapters"]
    archive = shutil.which("git") and subprocess.run(words, cwd=ROOT, capture_output=True).stdout
    if not archive:
        pytest.skip("this checkout doesn't have the released commit")
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    return os.environ | {"PYTHONPATH": f"{folder}/kernel{os.pathsep}{folder}/adapters"}


@pytest.mark.slow
def test_older_code_that_is_connected_fails_and_its_followers_positions_hold(durable_url, released):
    words, pipe = [sys.executable, "-c", OLD_HOST, durable_url], subprocess.PIPE
    with subprocess.Popen(words, env=released, stdin=pipe, stdout=pipe, text=True) as old:
        positions = old.stdout.readline().split()
        with connect(durable_url) as db:
            assert old.communicate("\n", 60)[0].split() == ["refused"] * 8
            notebooks = db.repository(NOTEBOOK)
            assert (list(notebooks.streams()), notebooks.load("kept")[1]) == ([("kept", "open")], 1)
            notebooks.execute("new", Write("one"))
            wait_until(lambda: list(db.follow(positions[1])))
            for position in positions:
                (only,) = db.follow(position)
                assert (only.stream, list(db.follow(only.position))) == ("new", [])
            # Format 1 never gave this out, so it is from a history that a restore has undone.
            with pytest.raises(HistoryChanged):
                next(db.follow(positions[1] + "0"))
