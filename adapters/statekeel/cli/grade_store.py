"""Which store a pipeline uses."""

import os
from typing import Literal

from statekeel.cli.lookup import open_store, store_url
from statekeel.cli.options import DEFAULT_STORE
from statekeel.drivers.grade.config import Config
from statekeel.host import Database, connect
from statekeel.host.urls import anchored, local_path


def open_for(
    config: Config, given: str | None, *, absent: Literal["create", "empty", "error"]
) -> Database:
    """`absent` says what to make of a store that doesn't exist yet."""
    # The config outranks the environment, so that cron and a shell agree on where the state is.
    root = config.folder.root
    if given is None and config.store is not None:
        given = anchored(config.store, root)
    url = store_url(given, anchored(DEFAULT_STORE, root))
    path = local_path(url)
    if absent == "empty" and path is not None and not os.path.exists(path):
        return connect("memory:")
    return open_store(url, create=absent == "create")
