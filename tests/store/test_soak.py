import pytest

from tests.postgres import database
from tests.soak import soak

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_a_short_soak_loses_and_repeats_nothing(new_url, kind, tmp_path):
    acknowledged, _ = soak(new_url(kind), tmp_path, kills=8)
    assert acknowledged > 8


def test_a_short_soak_through_a_crash_of_postgresql(cluster, tmp_path):
    with database(cluster.url) as url:
        acknowledged, _ = soak(url, tmp_path, kills=8, midway=cluster.crash_and_restart)
    assert acknowledged > 8
