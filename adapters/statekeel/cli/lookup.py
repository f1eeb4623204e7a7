"""From the words on a command line to a machine and a store."""

import importlib
import os
import sys
from collections.abc import Mapping
from contextlib import closing
from types import ModuleType
from typing import Final

from statekeel.cli.options import DEFAULT_STORE
from statekeel.cli.output import warn
from statekeel.core import System
from statekeel.core.machine import Machine, Phased
from statekeel.drivers import InputError
from statekeel.host import Database, connect
from statekeel.host.urls import local_path, open_store
from statekeel.store.interface import Store

BUILT_IN: Final = {
    "grade": "statekeel.grade:MACHINE",
    "rectification": "statekeel.rectification:MACHINE",
    "evidence": "statekeel.evidence:MACHINE",
    "tally": "statekeel.evidence:TALLY",
    "continuity": "statekeel.continuity:MACHINE",
}


def find_machine(name: str) -> Machine[Phased, object, object]:
    machine = find_object(name, BUILT_IN, "machine")
    if isinstance(machine, System):
        raise InputError(f"{name} is a System, and this command takes one Machine")
    if not isinstance(machine, Machine):
        module, _, attribute = name.partition(":")
        raise InputError(f"{module} has no Machine called {attribute}")
    return machine


def find_checkable(name: str) -> Machine[Phased, object, object] | System:
    found = find_object(name, BUILT_IN, "machine")
    return found if isinstance(found, System) else find_machine(name)


def find_object(name: str, built_in: Mapping[str, str], noun: str) -> object:
    """What a built-in name or `module:attribute` stands for; None if the module hasn't got it."""
    module, _, attribute = built_in.get(name, name).partition(":")
    if not (attribute and module and not module.startswith(".")):
        raise InputError(f"no {noun} {name!r}: use {', '.join(built_in)} or module:attribute")
    if name in built_in:
        return getattr(importlib.import_module(module), attribute)
    return getattr(import_module(module), attribute, None)


def import_module(name: str) -> ModuleType:
    """A user's module, which is looked for in the working folder first."""
    if not name or name.startswith(".") or name.endswith(".py") or "/" in name:
        raise InputError(f"{name!r} is not a module's name, such as app or app.orders")
    sys.path.insert(0, os.getcwd())
    try:
        return importlib.import_module(name)
    except (ImportError, SyntaxError) as error:
        raise InputError(f"can't import {name}: {error}") from None


def store_url(given: str | None, default: str = DEFAULT_STORE) -> str:
    return given if given is not None else os.environ.get("STATEKEEL_STORE") or default


def open_database(given: str | None, *, create: bool = False, news: str | None = None) -> Database:
    """`news` is what to say if a store is made, in another language, with `{}` for where."""
    db = connect(url := store_url(given), create=create)
    if db.created:
        _announce(url, news)
    return db


def open_raw_store(given: str | None, *, create: bool = False) -> closing[Store]:
    store = open_store(url := store_url(given), create=create)
    if store.created:
        _announce(url)
    return closing(store)


def _announce(url: str, news: str | None = None) -> None:
    path = local_path(url)
    where = os.path.abspath(path) if path else "PostgreSQL"
    warn(news.format(where) if news else f"created a store {'at' if path else 'in'} {where}")
