import os
import signal
from contextlib import ExitStack, closing
from itertools import count

import pytest
from hypothesis import HealthCheck, __version_info__, settings

from statekeel.host.urls import open_store
from statekeel.memory import MemoryStore
from tests.postgres import Cluster, database, sql
from tests.samples import DURABLE, STORES

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
# Hypothesis also draws on the constants of whichever of our modules are loaded, so a seeded test
# would change with the tests that ran before it, and with any edit.
if __version_info__ >= (6, 131, 1):
    from hypothesis.internal.conjecture import providers

    assert providers._get_local_constants
    providers._get_local_constants = lambda: providers._local_constants

# A shell starts a background job with SIGINT ignored, which the processes under test inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def cluster():
    """A PostgreSQL server of our own, which a test may restart."""
    if not Cluster.binaries():
        lacking = (
            "no PostgreSQL: install Debian's postgresql, or set STATEKEEL_TEST_POSTGRES to a URL"
        )
        (pytest.fail if os.environ.get("CI") else pytest.skip)(lacking)
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(scope="session")
def databases(request):
    server = os.environ.get("STATEKEEL_TEST_POSTGRES") or request.getfixturevalue("cluster").url
    with database(server) as first, database(server) as second:
        yield first, second


@pytest.fixture
def new_url(request, tmp_path):
    """Gives the URL of an empty store of some kind. The latest two are distinct."""
    numbers = count()

    def new_url(kind):
        number = next(numbers)
        if kind == "postgres":
            url = request.getfixturevalue("databases")[number % 2]
            sql(url, "DROP SCHEMA IF EXISTS statekeel CASCADE")
            return url
        path = tmp_path / f"store {number}"
        return {"memory": "memory:", "file": path.as_uri(), "sqlite": f"sqlite:///{path}.db"}[kind]

    return new_url


@pytest.fixture(params=STORES)
def url(request, new_url):
    return new_url(request.param)


@pytest.fixture(params=DURABLE)
def durable_url(request, new_url):
    return new_url(request.param)


@pytest.fixture
def open_again():
    """Opens another connection to a store. A memory store has only the one."""
    memory = MemoryStore()
    with ExitStack() as stack:
        yield (
            lambda url: (
                memory
                if url == "memory:"
                else stack.enter_context(closing(open_store(url, create=True)))
            )
        )


@pytest.fixture(autouse=True)
def _no_store_from_the_environment(monkeypatch):
    monkeypatch.delenv("STATEKEEL_STORE", raising=False)
