"""Drivers run the work that a machine says is due."""

from statekeel.store.inputs import InputError

__all__ = ["InputError"]
