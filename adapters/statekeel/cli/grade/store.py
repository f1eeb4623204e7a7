"""Which store a pipeline uses."""

from typing import Literal

from statekeel.cli.lookup import open_database, store_url
from statekeel.cli.options import DEFAULT_STORE
from statekeel.drivers.grade.config import Config
from statekeel.host import Database, connect
from statekeel.host.urls import anchored
from statekeel.store import NoStore


def open_for(
    config: Config, given: str | None, *, absent: Literal["create", "empty", "error"]
) -> Database:
    """`absent` says what to make of a store that doesn't exist yet."""
    # The config outranks the environment, so that cron and a shell agree on where the state is.
    root = config.folder.root
    if given is None and config.store is not None:
        given = anchored(config.store, root)
    try:
        return open_database(
            store_url(given, anchored(DEFAULT_STORE, root)), create=absent == "create"
        )
    except NoStore:
        if absent != "empty":
            raise
        return connect("memory:")
