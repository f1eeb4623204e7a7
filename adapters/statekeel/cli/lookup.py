"""From the words on a command line to a machine and a store."""

import importlib
import os
import sys
from typing import Final

from statekeel.cli.options import DEFAULT_STORE
from statekeel.cli.output import warn
from statekeel.core.machine import Machine, Phased
from statekeel.drivers import InputError
from statekeel.host import Database, connect
from statekeel.host.urls import local_path

BUILT_IN: Final = {
    "grade": "statekeel.grade:MACHINE",
    "continuity": "statekeel.continuity:MACHINE",
}


def find_machine(name: str) -> Machine[Phased, object, object]:
    module, _, attribute = BUILT_IN.get(name, name).partition(":")
    if not (attribute and module and not module.startswith(".")):
        raise InputError(f"no machine {name!r}: use {', '.join(BUILT_IN)} or module:attribute")
    if name not in BUILT_IN:
        sys.path.insert(0, os.getcwd())
    try:
        machine = getattr(importlib.import_module(module), attribute, None)
    except (ImportError, SyntaxError) as error:
        raise InputError(f"can't import {module}: {error}") from None
    if not isinstance(machine, Machine):
        raise InputError(f"{module} has no Machine called {attribute}")
    return machine


def store_url(given: str | None, default: str = DEFAULT_STORE) -> str:
    return given if given is not None else os.environ.get("STATEKEEL_STORE") or default


def open_database(url: str, *, create: bool = False) -> Database:
    db = connect(url, create=create)
    if db.created:
        announce(url)
    return db


def announce(url: str) -> None:
    path = local_path(url)
    warn(f"created a store {f'at {os.path.abspath(path)}' if path else 'in PostgreSQL'}")
