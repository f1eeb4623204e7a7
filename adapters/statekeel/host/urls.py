"""Store URLs. By their own conventions, `sqlite:` is literal and the rest are percent-encoded."""

import os
import re
from typing import Final

from statekeel.store.errors import WrongStore
from statekeel.store.interface import Store

_SQLITE: Final = "sqlite:///"
_FILE: Final = "file:"
_POSTGRES: Final = r"postgres(ql)?(\+\w+)?://"  # SQLAlchemy's URLs name a driver.

POOL_SIZE: Final = 8


def open_store(
    url: str, *, create: bool, pool_size: int = POOL_SIZE, as_it_is: bool = False
) -> Store:
    """The store at `url`, which is migrated if it has an older format.

    With `as_it_is`, the caller must only read, and the store keeps its format. PostgreSQL can't be
    read in an older one, so that raises `WrongStore`.
    """
    # Each store is imported only when it is asked for, to keep start-up short.
    path = local_path(url)
    if path is not None and url.startswith(_SQLITE):
        from statekeel.sql.sqlite import SqliteStore

        return SqliteStore(path, create=create, as_it_is=as_it_is)
    if path is not None:
        from statekeel.file import FileStore

        return FileStore(path, create=create, as_it_is=as_it_is)
    if re.match(_POSTGRES, url):
        try:
            from statekeel.sql.postgres import PostgresStore
        except ImportError as error:
            raise WrongStore("PostgreSQL needs the extra: install statekeel[postgres]") from error
        return PostgresStore.open(url, create=create, pool_size=pool_size, as_it_is=as_it_is)
    if url == "memory:":
        from statekeel.memory import MemoryStore

        return MemoryStore()
    # The URL itself isn't repeated, since it may hold a password.
    scheme = re.match(r"([\w+]{1,20}):", url)
    cause = f"this {scheme[1]}: URL is not one" if scheme else "this has no scheme"
    raise WrongStore(
        f"a store URL starts with sqlite:///, file:, postgresql:// or memory:, and {cause}"
    )


def local_path(url: str) -> str | None:
    """The file or folder that `url` names, if it names one."""
    if url.startswith(_SQLITE):
        path = url.removeprefix(_SQLITE)
    elif url.startswith(_FILE):
        from urllib.parse import unquote

        path = re.sub(r"^//(localhost)?(?=/)", "", url.removeprefix(_FILE))
        if path.startswith("//"):
            raise WrongStore("a file: URL is file:relative or file:///absolute, with no host")
        path = unquote(path, errors="surrogateescape")
    else:
        return None
    # Other libraries give these a meaning. Here they would quietly name a new, empty store.
    if path in ("", ":memory:") or "\0" in path or re.search(r"\?\w+=", url):
        raise WrongStore("a local store's URL takes a path, and no options; see also memory:")
    return os.path.expanduser(path)


def anchored(url: str, folder: str) -> str:
    """`url`, with a relative path in it taken from `folder`."""
    if (path := local_path(url)) is None:
        return url
    return with_path(url, os.path.join(folder, path))


def with_path(url: str, path: str) -> str:
    """The URL of a store of the same local kind as `url`, at an absolute path."""
    return _SQLITE + path if url.startswith(_SQLITE) else f"file://{path.replace('%', '%25')}"
