"""Run rectification cases against an engine, from a sync or an async host."""

from statekeel.drivers.rectification.rectifying import Rectifying
from statekeel.drivers.rectification.work import Engine

__all__ = ["Engine", "Rectifying"]
