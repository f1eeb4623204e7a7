"""Drivers run the work that a machine says is due."""

from statekeel.drivers.inputs import InputError

__all__ = ["InputError"]
