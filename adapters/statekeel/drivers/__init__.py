"""Drivers run the work that a machine says is due."""

from statekeel.inputs import InputError

__all__ = ["InputError"]
