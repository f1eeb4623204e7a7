"""A pipeline bound to its graders and its store."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from attrs import frozen

from statekeel import grade
from statekeel.drivers.grade.ledger import Ledger
from statekeel.drivers.grade.stages import Stage

References: TypeAlias = Sequence[Mapping[str, str]]
"""The texts of each stage's reference documents, by name."""


@frozen
class Setup:
    ledger: Ledger
    pipeline: grade.Pipeline
    stages: Sequence[Stage]
    max_failures: int
    lease_ms: int
    content_hash: Callable[[str], str]
    now_ms: Callable[[], int]

    def read_references(self) -> References:
        return [dict(stage.references) for stage in self.stages]

    def hash_references(self, references: References) -> tuple[str, ...]:
        return tuple(
            f"{number}:{digest}"
            for number, texts in enumerate(references, 1)
            for digest in sorted(map(self.content_hash, texts.values()))
        )

    def source(self, content: str, hashes: tuple[str, ...] | None = None) -> grade.Source:
        """What `content` would be graded as now. Pass `hashes` to spare reading the references."""
        if hashes is None:
            hashes = self.hash_references(self.read_references())
        return grade.Source(self.content_hash(content), hashes)
