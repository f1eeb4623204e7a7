"""The grade driver's front door."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from inspect import iscoroutinefunction

from statekeel import grade
from statekeel.core import Accepted, Rejected
from statekeel.drivers import runtime
from statekeel.drivers.grade.ledger import Ledger
from statekeel.drivers.grade.notices import Notice, Summary
from statekeel.drivers.grade.run import GradingRun
from statekeel.drivers.grade.setup import GradingSetup
from statekeel.drivers.grade.stages import LEASE_MS, Stage, pipeline_of
from statekeel.grade import Rubric, Selection
from statekeel.grade.state import MAX_FAILURES
from statekeel.grade.work import Terms
from statekeel.host import Committed, Database
from statekeel.inputs import InputError
from statekeel.store.interface import check_name


class Grading:
    """A pipeline of stages, with its progress kept in `db`.

    Documents are a mapping from name to content. It is read again around each attempt, so one
    that is backed by files or a table lets an edit be noticed; a `KeyError` means "deleted". If
    the mapping holds hashes of your own, pass `content_hash=str`.
    """

    def __init__(
        self,
        db: Database,
        stages: Sequence[Stage],
        *,
        rubric: Rubric = Rubric(),
        name: str | None = None,
        max_failures: int = MAX_FAILURES,
        lease_ms: int = LEASE_MS,
        content_hash: Callable[[str], str] = grade.content_hash,
    ) -> None:
        pipeline = pipeline_of(stages, rubric)
        if problem := pipeline.problem():
            raise InputError(problem)
        numbers = (max_failures, lease_ms, *(stage.timeout_ms for stage in stages))
        if not all(type(number) is int and number >= 1 for number in numbers):
            raise InputError("max_failures, lease_ms and timeout_ms are whole numbers, from 1")
        if not all(callable(stage.grader) for stage in stages):
            raise InputError("a stage's grader must be callable")
        ledger = Ledger(db, name)
        self._setup = GradingSetup(
            ledger, pipeline, tuple(stages), max_failures, lease_ms, content_hash
        )

    def plan(
        self, documents: Mapping[str, str], selection: Selection = Selection(), *, run_id: str = ""
    ) -> grade.Plan:
        """What `run` would take. Nothing is written."""
        return self._plan(documents, selection, run_id, save=False)

    def run(
        self,
        documents: Mapping[str, str],
        selection: Selection = Selection(),
        *,
        run_id: str = "",
        jobs: int = 1,
        notify: Callable[[Notice], object] | None = None,
    ) -> Summary:
        """Grade what is due, `jobs` documents at a time. An interrupt gives up the claims."""
        run = self._prepare(documents, selection, run_id, jobs, notify)
        run.run()
        return run.summary()

    async def run_async(
        self,
        documents: Mapping[str, str],
        selection: Selection = Selection(),
        *,
        run_id: str = "",
        jobs: int = 1,
        notify: Callable[[Notice], object] | None = None,
    ) -> Summary:
        """`run`, with async graders on the caller's loop. Cancelling it gives up the claims."""
        run = await runtime.on_a_thread(self._prepare)(documents, selection, run_id, jobs, notify)
        await run.run_async()
        return run.summary()

    def state(self, document: str) -> grade.State:
        """The document's stored state. One that was never graded has the initial state."""
        return self._setup.ledger.get(document)

    def standings(self, documents: Mapping[str, str]) -> dict[str, grade.Standing]:
        """The verdict and the findings of each document as it is now, unless it is deleted."""
        setup = self._setup
        hashes = setup.hash_references(setup.read_references())
        return {
            name: grade.standing(state, setup.source(content, hashes), setup.pipeline)
            for name, state in setup.ledger.states(list(documents))
            if (content := documents.get(name)) is not None
        }

    def forget(self, document: str) -> bool:
        """Erase all that is stored of a document, and tell whether there was anything."""
        return self._setup.ledger.erase(document)

    def documents(self, phase: str | None = None) -> Iterator[str]:
        """The names that this pipeline has stored."""
        return self._setup.ledger.documents(phase)

    def reset(self, document: str) -> bool:
        """Clear a document's failures, and tell whether it had any. Its progress stays."""
        return isinstance(self.execute(document, grade.Reset()), Accepted)

    def execute(
        self, document: str, command: grade.Command
    ) -> Committed[grade.State, grade.Event] | Rejected:
        """Send any command to a document's stream."""
        return self._setup.ledger.execute(document, command)

    plan_async = runtime.on_a_thread(plan)
    state_async = runtime.on_a_thread(state)
    standings_async = runtime.on_a_thread(standings)
    forget_async = runtime.on_a_thread(forget)
    reset_async = runtime.on_a_thread(reset)
    execute_async = runtime.on_a_thread(execute)

    def source(self, content: str) -> grade.Source:
        """The hashes that a round of `content` would have, for commands made by hand."""
        return self._setup.source(content)

    def _plan(
        self, documents: Mapping[str, str], selection: Selection, run_id: str, *, save: bool
    ) -> grade.Plan:
        if run_id:
            check_name(run_id, "a run id")
        setup = self._setup
        hashes = setup.hash_references(setup.read_references())

        def source(name: str) -> grade.Source | None:
            content = documents.get(name)
            return None if content is None else setup.source(content, hashes)

        states = setup.ledger.states(list(documents), save=save)
        return grade.select(
            ((name, state, source(name)) for name, state in states),
            setup.pipeline,
            selection,
            max_failures=setup.max_failures,
            run_id=run_id,
        )

    def _prepare(
        self,
        documents: Mapping[str, str],
        selection: Selection,
        run_id: str,
        jobs: int,
        notify: Callable[[Notice], object] | None,
    ) -> GradingRun:
        if jobs < 1:
            raise InputError("jobs must be at least 1")
        if iscoroutinefunction(notify):
            raise InputError("notify is called on the run's thread, and can't be async")
        run_id = run_id or runtime.new_run_id()
        setup, timeouts_ms = self._setup, [stage.timeout_ms for stage in self._setup.stages]
        terms = Terms(
            run_id, setup.ledger.db.now_ms(), setup.pipeline, setup.max_failures, timeouts_ms
        )
        plan = self._plan(documents, selection, run_id, save=True)
        return GradingRun(setup, documents, plan, terms, jobs, notify)
