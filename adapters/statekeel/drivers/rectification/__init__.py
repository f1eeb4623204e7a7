"""Run rectification cases against an engine, from a sync or an async host."""

from statekeel.drivers.rectification.handlers import Engine, engine_handlers
from statekeel.drivers.rectification.rectifying import Rectifying

__all__ = ["Engine", "Rectifying", "engine_handlers"]
