"""`rectify` on a terminal. The store holds the case, so the conversation can end anywhere."""

import io
import shlex
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Final

from statekeel import rectification as r
from statekeel.cli.exits import FAILED, TRY_LATER
from statekeel.cli.lookup import find_object, open_database
from statekeel.cli.output import say, warn
from statekeel.drivers import InputError
from statekeel.drivers.rectification import Engine, Rectifying
from statekeel.drivers.rectification.conversation import Conversation, Turn, words
from statekeel.drivers.rectification.conversation.meanings import Language
from statekeel.drivers.rectification.conversation.talk import MAX_REPLY
from statekeel.drivers.rectification.rectifying import TIMEOUT_MS
from statekeel.host import connect
from statekeel.rectification.inference import candidate_set_id
from statekeel.rectification.state import birth_of
from statekeel.store import NoStore, StoreError
from statekeel.store.interface import MAX_NAME_BYTES, check_name

_ENGINES: Final = {"chart": "statekeel.drivers.rectification.chart:ChartEngine"}
_CHART_TIMEOUT_MS: Final = 15_000  # After a kill, a rerun waits this long for the lost claim.
_POLL_SECONDS: Final = 0.2
_NO_STORE: Final = "无法打开存储，请检查 --store 或 STATEKEEL_STORE 的地址，或者稍后再试（{}）"
_NO_CHART: Final = "自带的计算引擎还没有安装：请安装 statekeel[chart]"
_NO_ENGINE: Final = "无法加载计算引擎：--engine 应该是 chart，或者“模块:属性”（{}）"


def converse(case: str, language: Language, named: str | None, store: str | None) -> int:
    with _in_chinese(language, f"名称必须是 1 到 {MAX_NAME_BYTES} 个字节的文字"):
        check_name(case, "a case's name")
    with _in_chinese(language, _NO_STORE):
        state = _stored(store, case)
    language = language if state.phase == "unopened" else state.policy.language
    is_chart = named in (None, "chart")
    with _in_chinese(language, _NO_CHART if is_chart else _NO_ENGINE):
        engine = _engine(named or "chart")
    if named is None and not _suits_the_chart(state):
        raise InputError(words.say("other_engine", language, case))
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)
    # Coming back is asking to go on. Whichever of the two doesn't apply is refused.
    first: list[r.Command] = [r.Resume(), r.Retry()]
    if state.phase == "unopened":
        try:
            first = [_opening(case, language, getattr(engine, "max_latitude", 90))]
        except EOFError:
            warn(words.say("nothing_kept", language))
            return 0
    news = "已创建存储：{}" if language == "zh" else None
    with _in_chinese(language, _NO_STORE):
        db = open_database(store, create=True, news=news)
    with db:
        cases = Rectifying(db, engine, timeout_ms=_CHART_TIMEOUT_MS if is_chart else TIMEOUT_MS)
        for command in first:
            cases.send(case, command, wait=False)
        try:
            return _run(Conversation(db), cases, case, language)
        except EOFError:
            again = shlex.join(
                ["statekeel", "rectify", case, *(["--engine", named] if named else [])]
            )
            say(words.say("kept", language, f"{again}{' --store ...' if store else ''}"))
            return 0


@contextmanager
def _in_chinese(language: Language, sentence: str) -> Iterator[None]:
    """Puts an error as `sentence`, whose `{}` is the cause as the store or Python gave it."""
    try:
        yield
    except (InputError, ImportError, StoreError, OSError) as error:
        if language != "zh":
            raise
        raise type(error)(sentence.format(error)) from None  # Its type decides the exit code.


def _opening(case: str, language: Language, max_latitude: int) -> r.Command:
    """The opening is held in memory, so that a person who leaves it has made no store."""
    with connect("memory:") as db:
        talk = Conversation(db, policy=r.Policy(language=language), max_latitude=max_latitude)
        turn = talk.turn(case)
        while turn.view.kind == "unopened":
            turn = _exchange(talk, case, turn, turn.lines)
        return next(db.repository(r.MACHINE).history(case)).command


def _run(talk: Conversation, cases: Rectifying, case: str, language: Language) -> int:
    turn, drawn = talk.turn(case), tuple[str, ...]()
    while turn.outcome != "adopted":
        match turn.view:
            case r.Waiting():
                say(turn.lines[0], flush=True)
                _await_engine(cases, case, language)
                turn = talk.turn(case)
            case r.Unavailable(reason=reason):
                warn(words.say("retry", language, turn.lines[0], reason))
                return TRY_LATER
            case r.Inactive():
                warn(turn.lines[0])
                return FAILED
            case r.Delivery(confirmed=True):
                _put(turn.lines)
                return 0
            case _:
                is_news = turn.lines != drawn or isinstance(turn.view, r.Delivery)
                lines, drawn = turn.lines if is_news else (), turn.lines or drawn
                turn = _exchange(talk, case, turn, lines)
    return 0


def _exchange(talk: Conversation, case: str, turn: Turn, lines: tuple[str, ...]) -> Turn:
    """Put a turn until a reply leads to another. Raises `EOFError` if the person leaves."""
    _put(lines)
    _put((*filter(None, [turn.question]), f"  {turn.hint}"))
    while True:
        after = talk.reply(case, _read_line(), turn.context)
        for line in after.said:
            say(line if after.outcome == "adopted" else f"  {line}")
        if after.outcome == "left":
            raise EOFError
        is_same = (after.lines, after.question, after.view) == (
            turn.lines,
            turn.question,
            turn.view,
        )
        if after.outcome in ("taken", "adopted") or not is_same:
            return after
        if after.outcome == "shown":  # The help or a list has pushed the question out of sight.
            _put((after.question or f"  {after.hint}",))
        if after.outcome == "asked_again":
            say(f"  {after.hint}")
        turn = after


def _put(lines: tuple[str, ...]) -> None:
    for line in ("", *lines) if lines else ():
        say(line)


def _read_line() -> str:
    """The next line that isn't blank. Of a line that is too long, only enough to refuse it."""
    while True:
        print("> ", end="", flush=True)
        line = rest = sys.stdin.readline(MAX_REPLY + 1)
        if not (line and sys.stdin.isatty()):
            say(line.strip())  # As a terminal would have shown it.
        if not line:
            raise EOFError
        while len(line) > MAX_REPLY and rest and not rest.endswith("\n"):
            rest = sys.stdin.readline(MAX_REPLY)
        if line.strip():
            return line.removesuffix("\n")


def _await_engine(cases: Rectifying, case: str, language: Language) -> None:
    told = False
    while isinstance(shown := cases.advance(case), r.Waiting):
        if shown.deadline_ms and not told:
            seconds, told = max(shown.deadline_ms // 1000 - int(time.time()), 1), True
            say(words.say("other_worker", language, seconds), flush=True)
        time.sleep(_POLL_SECONDS)


def _stored(store: str | None, case: str) -> r.State:
    with suppress(NoStore), open_database(store) as db:
        return db.repository(r.MACHINE).get(case)
    return r.MACHINE.initial


def _engine(name: str) -> Engine:
    found = find_object(name, _ENGINES, "engine")
    engine = found() if isinstance(found, type) else found
    if not isinstance(engine, Engine):
        raise InputError(f"{name} is not an engine, with the methods score and refresh")
    return engine


def _suits_the_chart(state: r.State) -> bool:
    from statekeel.drivers.rectification.chart import VERSION

    inference = state.inference_state
    return inference is None or inference.candidate_set_id == candidate_set_id(
        inference.window, birth_of(state).place, VERSION
    )
