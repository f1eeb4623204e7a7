"""A store that lives and dies with its process."""

from statekeel.memory.store import MemoryStore

__all__ = ["MemoryStore"]
