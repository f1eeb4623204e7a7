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

_BUILT_IN: Final = {"grade": "statekeel.grade:MACHINE"}


def find_machine(name: str) -> Machine[Phased, object, object]:
    module, _, attribute = _BUILT_IN.get(name, name).partition(":")
    if not (attribute and module and not module.startswith(".")):
        raise InputError(f"no machine {name!r}: use {', '.join(_BUILT_IN)} or module:attribute")
    if name not in _BUILT_IN:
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


def open_store(url: str, *, create: bool = False) -> Database:
    db = connect(url, create=create)
    if db.created:
        warn(f"created a store at {os.path.abspath(local_path(url) or url)}")
    return db
