"""Keep evidence about an agent's memories, and rank by it."""

from statekeel.drivers.evidence.logs import Logs, Skipped
from statekeel.drivers.evidence.memories import Added, Memories
from statekeel.drivers.evidence.session import Receipt, Session

__all__ = ["Added", "Logs", "Memories", "Receipt", "Session", "Skipped"]
