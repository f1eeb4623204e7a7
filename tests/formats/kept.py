"""The stores of each format that are kept here."""

import shutil
from pathlib import Path

from statekeel.host.urls import local_path
from tests.postgres import sql

FOLDER = Path(__file__).parent


def put_in_place(kept, url):
    """Give the empty store at `url` the content of the kept one of its kind, and return `url`."""
    if url.startswith("file:"):
        shutil.copytree(kept / "file", local_path(url))
    elif url.startswith("sqlite:"):
        shutil.copy(kept / "sqlite.db", local_path(url))
    else:
        sql(url, (kept / "postgres.sql").read_text())
    return url
