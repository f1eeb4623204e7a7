"""A pipeline bound to its graders and its store."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from inspect import iscoroutinefunction
from typing import Final

from attrs import frozen

from statekeel import grade
from statekeel.core import Rejected
from statekeel.core.due import Failed
from statekeel.drivers.grade.answers import viewpoints_of
from statekeel.drivers.grade.ledger import Ledger, split_stream
from statekeel.drivers.grade.model import ModelGrader
from statekeel.drivers.grade.stages import Stage, Task
from statekeel.drivers.runtime import then
from statekeel.grade.work import Reading, References, StageRequest
from statekeel.inputs import InputError
from statekeel.store import Codec, InvalidValue
from statekeel.worker import Attempt, Handlers

_COMMANDS: Final = Codec(grade.MACHINE).command


@frozen
class GradingSetup:
    ledger: Ledger
    pipeline: grade.Pipeline
    stages: Sequence[Stage]
    max_failures: int
    lease_ms: int
    content_hash: Callable[[str], str]

    def handlers(self) -> Handlers[object]:
        async def handle_async(request: StageRequest, attempt: Attempt) -> object:
            reading = self._handle(request, attempt)
            return await reading if isinstance(reading, Awaitable) else reading

        is_async = all(iscoroutinefunction(stage.grader) for stage in self.stages)
        return {StageRequest: handle_async if is_async else self._handle}

    def _handle(self, request: StageRequest, attempt: Attempt) -> object:
        """Calls a stage's grader, and reads its answer there, away from the run's own thread."""
        stage, reading, rubric = self.stages[request.index], request.reading, self.pipeline.rubric
        document, references = split_stream(attempt.stream)[1], reading.references[request.index]
        task = Task(
            document,
            reading.content,
            references,
            stage.name,
            attempt.cancelled,
            rubric,
            request.refusal,
        )
        return then(stage.grader(task), self._report)

    def _report(self, answer: object) -> grade.Report | Failed:
        """The machine would refuse a bad grade too, but the breaker must hear of it first."""
        try:
            report = grade.Report(0, None, viewpoints_of(answer, self.pipeline.rubric), 0)
            _COMMANDS.encode(report)
        except InvalidValue as invalid:
            return Failed("invalid_output", str(invalid))
        assessed = grade.assess(report.viewpoints, self.pipeline.rubric)
        return (
            Failed("invalid_output", assessed.message) if isinstance(assessed, Rejected) else report
        )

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
        hashes = [
            f"{number}:{grade.content_hash(self.content_hash(texts[name]))}"
            for number, texts in enumerate(references, 1)
            for name in sorted(texts)
        ]
        # A model's instructions say what a grade means, just as a reference does.
        for number, stage in enumerate(self.stages, 1):
            if isinstance(stage.grader, ModelGrader) and stage.grader.instructions:
                hashes.append(f"{number}:{grade.content_hash(stage.grader.instructions)}")
        return tuple(hashes)

    def source(self, content: str, hashes: tuple[str, ...] | None = None) -> grade.Source:
        """What `content` would be graded as now. Pass `hashes` to spare reading the references."""
        if not isinstance(content, str):
            raise InputError(f"a document's content must be str, not {type(content).__name__}")
        if hashes is None:
            hashes = self.hash_references(self.read_references())
        return grade.Source(self.content_hash(content), hashes)
