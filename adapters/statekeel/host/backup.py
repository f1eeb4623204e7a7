"""A copy of a store that is there whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import closing
from tempfile import TemporaryDirectory

from statekeel.host.copying import Copied, copy
from statekeel.host.urls import local_path, open_store, with_path
from statekeel.store.disk import create_private, sync_folder
from statekeel.store.errors import WrongStore
from statekeel.store.interface import Store


def back_up(source: Store, url: str) -> Iterator[Copied]:
    """As `copy`, to a new local store that takes its name only if all of it was copied.

    Raises `WrongStore` if `url` isn't of a local store, or something is there already.
    """
    if (given := local_path(url)) is None:
        raise WrongStore("a backup's URL starts with sqlite:/// or file:; see also `store copy`")
    folder, name = os.path.split(path := os.path.abspath(given))
    # SQLite would apply a log that another file has left to this one.
    if taken := [each for each in (path, f"{path}-wal") if os.path.lexists(each)]:
        raise WrongStore(f"{taken[0]} exists, and a backup never replaces anything")
    create_private(folder, folder=True)
    if not os.path.isdir(folder):
        raise WrongStore(f"{folder} is not a folder, so the backup can't go in it")
    with TemporaryDirectory(prefix=f"{name}.unfinished-", dir=folder) as unfinished:
        draft, is_whole = os.path.join(unfinished, name), True
        with closing(open_store(with_path(url, draft), create=True)) as target:
            for each in copy(source, target):
                is_whole &= each.problem is None
                yield each
        if is_whole:
            os.rename(draft, path)
            sync_folder(folder)
