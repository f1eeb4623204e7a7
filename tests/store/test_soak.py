import subprocess
import sys

import pytest

from tests.postgres import Cluster
from tests.soak.faults import Round

pytestmark = pytest.mark.slow

FAULTS = ["kill", "interrupt", "interrupt", "restore"] * 2


@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_a_short_soak_loses_and_repeats_nothing(new_url, kind, tmp_path):
    assert Round(new_url(kind), tmp_path, None, seed=0).play(FAULTS)["commands answered"] > 8


def test_a_short_soak_through_a_crash_and_a_failover_of_postgresql(cluster, tmp_path):
    with Cluster() as server:
        counts = Round(server.url, tmp_path, server, seed=0).play([*FAULTS, "crash", "fail_over"])
    assert counts["commands answered"] > 8


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_short_soak_of_workers_ends_every_run_once(cluster, kind):
    words = [sys.executable, "-m", "tests.soak.workers", kind, "--kills", "10"]
    assert subprocess.check_output(words, text=True).startswith(f"{kind}: ok")
