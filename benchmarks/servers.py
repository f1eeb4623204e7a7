"""One throwaway PostgreSQL server, with its default durability, for all contenders."""

import atexit
from functools import cache

from tests.postgres import Cluster, sql


@cache
def _url() -> str:
    cluster = Cluster().__enter__()
    atexit.register(cluster.__exit__)
    return cluster.url


def empty_postgres() -> str:
    sql(_url(), "DROP SCHEMA IF EXISTS statekeel, public CASCADE; CREATE SCHEMA public; CHECKPOINT")
    return _url()
