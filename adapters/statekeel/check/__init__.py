"""Checks for users' own code."""

from statekeel.check.contract import StoreContract

__all__ = ["StoreContract"]
