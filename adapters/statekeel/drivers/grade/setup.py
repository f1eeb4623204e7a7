"""A pipeline bound to its graders and its store."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from attrs import frozen

from statekeel import grade
from statekeel.drivers.grade.ledger import Ledger
from statekeel.drivers.grade.stages import Stage
from statekeel.store.inputs import InputError

References: TypeAlias = Sequence[Mapping[str, str]]
"""The texts of each stage's reference documents, by name."""


@frozen
class Reading:
    """A document and its references at one moment, with their hashes."""

    content: str
    references: References
    source: grade.Source


@frozen
class Setup:
    ledger: Ledger
    pipeline: grade.Pipeline
    stages: Sequence[Stage]
    max_failures: int
    lease_ms: int
    content_hash: Callable[[str], str]
    now_ms: Callable[[], int]

    def read(self, documents: Mapping[str, str], name: str) -> Reading | None:
        content = documents.get(name)
        if content is None:
            return None
        references = self.read_references()
        return Reading(content, references, self.source(content, self.hash_references(references)))

    def read_references(self) -> References:
        return [dict(stage.references) for stage in self.stages]

    def hash_references(self, references: References) -> tuple[str, ...]:
        # Hashed again, because a host's own `content_hash` may hand back the text itself.
        return tuple(
            f"{number}:{grade.content_hash(self.content_hash(texts[name]))}"
            for number, texts in enumerate(references, 1)
            for name in sorted(texts)
        )

    def source(self, content: str, hashes: tuple[str, ...] | None = None) -> grade.Source:
        """What `content` would be graded as now. Pass `hashes` to spare reading the references."""
        if not isinstance(content, str):
            raise InputError(f"a document's content must be str, not {type(content).__name__}")
        if hashes is None:
            hashes = self.hash_references(self.read_references())
        return grade.Source(self.content_hash(content), hashes)
