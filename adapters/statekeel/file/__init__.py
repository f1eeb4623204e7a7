"""A store that people can read, grep and back up: a folder with a log of JSON Lines."""

from statekeel.file.store import FileStore

__all__ = ["FileStore"]
