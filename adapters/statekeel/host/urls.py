"""Store URLs. A path in one is taken literally, with no percent-decoding."""

import os
import re
from typing import Final

from statekeel.store.errors import WrongStore
from statekeel.store.interface import Store

_SQLITE: Final = "sqlite:///"


def open_store(url: str, *, create: bool) -> Store:
    # Each store is imported only when it is asked for, to keep start-up short.
    if url == "memory:":
        from statekeel.memory import MemoryStore

        return MemoryStore()
    if (path := local_path(url)) is not None:
        from statekeel.sql.sqlite import SqliteStore

        return SqliteStore(path, create=create)
    # The URL itself isn't repeated, since it may hold a password.
    scheme = re.match(r"(\w{1,20}):", url)
    cause = f"this {scheme[1]}: URL is not one" if scheme else "this has no scheme"
    raise WrongStore(
        f"a store URL is sqlite:///relative.db, sqlite:////absolute.db or memory:, and {cause}"
    )


def local_path(url: str) -> str | None:
    """The file that `url` names, if it names one."""
    if not url.startswith(_SQLITE):
        return None
    path = url.removeprefix(_SQLITE)
    # Other libraries give these a meaning. Here they would quietly name a new, empty file.
    if path in ("", ":memory:") or re.search(r"\?\w+=|\0", path):
        raise WrongStore("a sqlite: URL takes a file's path, and no options; see also memory:")
    return os.path.expanduser(path)


def anchored(url: str, folder: str) -> str:
    """`url`, with a relative path in it taken from `folder`."""
    path = local_path(url)
    return url if path is None else _SQLITE + os.path.join(folder, path)
