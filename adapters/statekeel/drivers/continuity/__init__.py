"""Notes, a searchable archive and a budget for long tasks."""

from statekeel.drivers.continuity.budget import Budget
from statekeel.drivers.continuity.capturing import Archived
from statekeel.drivers.continuity.embedding import Embedder, OnnxEmbedder
from statekeel.drivers.continuity.search.excerpts import Excerpt
from statekeel.drivers.continuity.task import Continuity, Found, Task
from statekeel.drivers.continuity.tools import tool_definitions

__all__ = [
    "Archived",
    "Budget",
    "Continuity",
    "Embedder",
    "Excerpt",
    "Found",
    "OnnxEmbedder",
    "Task",
    "tool_definitions",
]
