"""The manual's Celery task, under a real Celery worker whose broker is a SQLite file."""

import os
import subprocess
import sys

import pytest

from tests.docs.test_manual import ROOT, blocks

CLIENT = """if True:
    import time
    from shop import ORDERS, Place
    from statekeel.host import connect
    from tasks import drive

    def wait_for(name):
        while orders.get(name).phase == "quoting":
            time.sleep(0.02)
        print([orders.get(each).phase for each in "ab"])

    orders = connect("sqlite:///shop.db").repository(ORDERS)
    for name in "ab":
        orders.execute(name, Place("tea"))
    drive.delay("a"), drive.delay("a")
    wait_for("a")
    drive.delay()
    wait_for("b")
    print(len(list(orders.history("a"))))
"""


@pytest.mark.slow
def test_a_repeated_task_works_once_and_the_scheduled_run_finds_a_lost_one(tmp_path):
    for _, title, text in blocks(ROOT / "docs/work.md"):
        if title:
            (tmp_path / title).write_text(text)
    env = os.environ | {"CELERY_BROKER_URL": "sqla+sqlite:///broker.db", "C_FORCE_ROOT": "1"}
    place = {"cwd": tmp_path, "env": env}
    # The broker makes its tables on first use, and two processes would race to.
    subprocess.run([sys.executable, "-m", "celery", "-A", "tasks", "purge", "-f"], **place)
    words = [sys.executable, "-m", "celery", "-A", "tasks", "worker", "--concurrency", "2"]
    with subprocess.Popen(words, **place) as celery:
        try:
            told = subprocess.check_output([sys.executable, "-c", CLIENT], timeout=90, **place)
        finally:
            celery.terminate()
    assert told.decode().splitlines() == ["['offered', 'quoting']", "['offered', 'offered']", "2"]
