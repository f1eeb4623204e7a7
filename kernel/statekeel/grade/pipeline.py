"""A round's identity: what is graded, and under which pipeline."""

from hashlib import sha256

from attrs import frozen

from statekeel.grade.scoring import Grade, Rubric, Verdict, repeated


@frozen
class Source:
    """Hashes of the document, and of the reference documents that its graders read."""

    content: str
    references: tuple[str, ...] = ()


@frozen
class Gate:
    """What the previous stage's grade must meet for a stage to run."""

    verdict: Verdict | None = None
    min_score: int = 0
    max_findings: int | None = None

    def admits(self, grade: Grade | None) -> bool:
        """A gate on an unknown grade is open."""
        return grade is None or (
            self.verdict in (None, grade.verdict)
            and grade.score >= self.min_score
            and (self.max_findings is None or len(grade.findings) <= self.max_findings)
        )


@frozen
class StageSpec:
    """A stage's name, and the gate that the grade before it must meet for it to run."""

    name: str
    when: Gate | None = None


@frozen
class Pipeline:
    """Stages, numbered from 1. How a stage is run is no part of it, and may change freely."""

    stages: tuple[StageSpec, ...]
    rubric: Rubric = Rubric()

    def continues(self, completed: int, grade: Grade | None) -> bool:
        """Whether another stage runs, once `completed` have passed and the last gave `grade`."""
        if completed >= len(self.stages):
            return False
        gate = self.stages[completed].when
        return gate is None or gate.admits(grade)

    def problem(self) -> str | None:
        """Why a round can't use it, or None if it can."""
        if not self.stages:
            return "a pipeline needs a stage"
        if self.stages[0].when is not None:
            return "the first stage can't have a gate: no grade comes before it"
        if (twice := repeated(stage.name for stage in self.stages)) is not None:
            return f"two stages are named {twice!r}"
        for stage in self.stages:
            gate = stage.when or Gate()
            if not stage.name.strip():
                return "a stage needs a name"
            if not 0 <= gate.min_score <= 100 or (gate.max_findings or 0) < 0:
                return f"the gate of stage {stage.name!r} has a number out of range"
        return self.rubric.problem()


def content_hash(text: str) -> str:
    """SHA-256 of `text` as UTF-8. A byte-order mark and CRLF make no difference."""
    return sha256(normalize(text).encode(errors="surrogatepass")).hexdigest()


def normalize(text: str) -> str:
    """`text` without what only tells how it was saved: a byte-order mark and CRLF."""
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n") if "\r" in text else text  # One character is found sooner.
