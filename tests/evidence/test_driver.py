import asyncio
import logging
import traceback
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest

from statekeel import check, evidence
from statekeel.drivers import InputError
from statekeel.drivers.evidence import Added, Memories, Receipt
from statekeel.evidence import Cause, Evidence, Tally, deciders
from statekeel.host import aio, connect
from statekeel.host.copying import copy
from statekeel.host.verifying import verify
from tests.samples import Clock
from tests.stateful.planting import with_decider

A, B, C = (f"mem_{digit * 32}" for digit in "abc")
MINUTE = 60_000
MARKER = "zq7marker"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def db(clock):
    with connect("memory:", clock=clock) as db:
        yield db


@pytest.fixture
def memories(db):
    return Memories(db)


@pytest.fixture
def chat(memories):
    return memories.session("s", workspace="w")


def given(receipt):
    assert receipt.recorded, receipt.problem
    return [(piece.kind, piece.memory) for piece in receipt.evidence]


@pytest.mark.parametrize("text", ["不对", "错了", "不是"])
@pytest.mark.parametrize(("word", "kind"), [("cited", "cite"), ("read", "read")])
@pytest.mark.parametrize("wait", [4 * MINUTE, 5 * MINUTE, 5 * MINUTE + 1])
def test_a_correction_within_five_minutes_blames_the_memory(
    memories, chat, clock, text, word, kind, wait
):
    (used,) = chat.record(turn="1", **{word: [A]}).evidence
    clock.ms += wait
    receipt = chat.observe(text, turn="2")
    assert given(receipt) == [("correction", A)] * (wait <= 5 * MINUTE)
    assert list(memories.history(A)) == [used, *receipt.evidence]
    assert all(each.cause == Cause(kind, used.id, used.at_ms) for each in receipt.evidence)


def test_a_repeat_changes_nothing_however_late(db, chat, clock):
    def turns():
        yield chat.observe("wrong", turn="0")  # Nothing to blame yet, and nothing later either.
        yield chat.record(turn="1", read=[A, B])
        yield chat.observe("wrong", turn="2", seen=[C])
        yield chat.succeed(turn="3")

    assert [len(given(receipt)) for receipt in turns()] == [0, 2, 2, 1]
    commits = len(list(db.follow()))
    for wait in (0, 1, 10**10):
        clock.ms += wait
        assert list(turns()) == [Receipt(True)] * 4
    assert len(list(db.follow())) == commits


def test_a_turn_gives_a_memory_each_kind_once_over_several_calls(chat):
    assert given(chat.record(turn="1", cited=[A, A])) == [("cite", A)]
    assert given(chat.record(turn="1", cited=[A, B], at_ms=5)) == [("cite", B)]
    assert given(chat.observe(f"Thanks for {A}", turn="1")) == []
    assert given(chat.observe("wrong", turn="1")) == []


def test_names_in_a_message(chat):
    chat.record(turn="0", seen=[A], read=[B])
    for text, expected in {
        f"Use {A} and {C}": [("cite", A)],
        f"{A} is wrong, I said {A}": [("correction", A)],
        f"{A} and {B} are wrong": [],
        f"{C} is wrong": [],
    }.items():
        assert given(chat.observe(text, turn=str(len(text)))) == expected


def test_a_host_may_say_which_memories_are_known(db):
    chat = Memories(db, known={C}.__contains__).session("s")
    assert chat.observe(f"{C} is wrong", turn="1").corrected == C


def test_a_host_may_choose_the_window_and_the_detector(db, clock):
    chat = Memories(db, detector=lambda text: text == "bah", window_ms=60 * MINUTE).session("s")
    chat.record(turn="1", read=["any id"])
    clock.ms += 60 * MINUTE
    assert chat.observe("bah", turn="2").corrected == "any id"


def test_what_the_agent_reads_while_a_slow_detector_thinks_is_not_blamed(db, chat, clock):
    def slow(text):
        clock.ms += 2_000
        chat.record(turn="2", read=[B])
        return True

    chat.record(turn="1", read=[A])
    clock.ms += 5 * MINUTE
    listener = Memories(db, detector=slow).session("s", workspace="w")
    assert listener.observe("No.", turn="2").corrected == A


def test_a_detector_may_answer_as_a_classifier_does(db):
    numpy = pytest.importorskip("numpy")
    for turn, answer in enumerate([numpy.True_, numpy.int64(2), numpy.False_, 0.9]):
        chat = Memories(db, detector=lambda text, answer=answer: answer).session("s")
        receipt = chat.observe("Hm.", turn=str(turn), read=[A])
        assert (receipt.corrected, bool(receipt.problem)) == (A if turn < 2 else None, turn == 3)


def test_hits_are_reranked_by_importance(memories, chat):
    chat.observe("wrong", turn="1", reused=[B], cited=[A])
    assert memories.importance([A, B, C]) == {A: 0.3, B: 0.5875, C: 0.5}
    hits = [(A, 0.9), ("z", 0.8), (C, 0.8), (B, 0.8)]
    expected = [(B, 0.635), ("z", 0.6), (C, 0.6), (A, 0.585)]
    assert memories.rerank(hits) == [(memory, pytest.approx(score)) for memory, score in expected]
    with pytest.raises(InputError, match="'z' is NaN"):
        memories.rerank([(A, 0.5), ("z", float("nan"))])


def test_recent_days_are_a_query_over_the_history(memories, chat):
    chat.record(turn="1", read=[A, B], at_ms=99)
    chat.record(turn="2", seen=[A], at_ms=100)
    assert memories.tallies(since_ms=100) == {A: Tally(seen=1, sessions=("s",))}
    assert memories.tallies([B], since_ms=100) == {B: Tally()}


def test_the_async_calls_are_the_same(url):
    async def main():
        async with aio.connect(url) as db:
            memories = Memories(db.blocking)
            chat = memories.session("s")
            await asyncio.gather(*(chat.record_async(turn="1", cited=[A, B]) for _ in range(4)))
            assert (await chat.observe_async("不对", turn="2")).corrected == B
            assert given(await chat.succeed_async(turn="3")) == [("success", A)]
            assert await memories.add_async(memories.history(A)) == Added(0, 2)
            assert await memories.importance_async([B]) == {B: 0.3}
            assert await memories.rerank_async([(B, 1.0)]) == [(B, 0.65)]
            assert await memories.tallies_async() == memories.tallies()
            with pytest.raises(InputError, match=r"db\.blocking"):
                Memories(db)

    asyncio.run(main())


def test_rival_hosts_count_every_turn_once(url, open_again):
    hosts = [Memories(connect(open_again(url))) for _ in range(2)]

    def play(number):
        chat = hosts[number % 2].session(f"s{number // 2}")
        return [given(chat.observe("wrong", turn=str(n), read=[A, B])) for n in range(10)]

    with ThreadPoolExecutor(6) as pool:
        assert sum(len(each) for turns in pool.map(play, range(6)) for each in turns) == 90
    sessions = ("s0", "s1", "s2")
    assert hosts[0].tallies() == {
        A: Tally(read=30, sessions=sessions),
        B: Tally(read=30, correction=30, sessions=sessions),
    }


def raises(kind):
    def detector(text):
        try:
            raise ValueError(text)
        except ValueError as error:
            raise kind(text) from error

    return detector


def awaited(detector):
    async def detect(text):
        await asyncio.sleep(0)
        return detector(text)

    return detect


BROKEN = [raises(RuntimeError), raises(asyncio.CancelledError), lambda text: text, lambda _: -1]
BROKEN += [*map(awaited, BROKEN)]


@pytest.mark.parametrize("detector", BROKEN)
def test_if_detection_fails_the_rest_commits_and_the_message_can_follow(db, chat, detector, caplog):
    deaf = Memories(db, detector=detector).session("s", workspace="w")
    receipt = deaf.observe(f"wrong, {MARKER}", turn="1", cited=[A])
    assert given(receipt) == [("cite", A)]
    assert receipt.problem.startswith("the detector")
    assert receipt.problem in caplog.text
    assert MARKER not in caplog.text
    assert given(chat.observe("wrong", turn="1", cited=[A])) == [("correction", A)]


@pytest.mark.parametrize("kind", [KeyboardInterrupt, SystemExit])
def test_an_interrupt_in_a_detector_goes_on_without_the_words(db, kind):
    with pytest.raises(kind) as caught:
        Memories(db, detector=raises(kind)).session("s").observe(MARKER, turn="1")
    assert caught.value.__context__ is None
    assert MARKER not in "".join(traceback.format_exception(caught.value))


def test_if_attribution_fails_the_rest_commits(db, monkeypatch):
    def broken(state, command):
        return (*deciders.observe(state, command), deciders.note(command, "cite", B))

    monkeypatch.setattr(
        evidence, "MACHINE", with_decider(evidence.MACHINE, evidence.Observe, broken)
    )
    receipt = Memories(db).session("s").observe("wrong", turn="1", cited=[A])
    assert (given(receipt), receipt.problem) == ([("cite", A)], "attribution raised Violation")


def test_if_the_store_fails_nothing_is_recorded_and_that_is_logged(new_url, caplog):
    with connect(new_url("sqlite")) as db:
        chat = Memories(db).session("s")
    receipt = chat.observe(f"wrong, {MARKER}", turn="1", cited=[A])
    assert (receipt.recorded, receipt.evidence) == (False, ())
    assert receipt.problem.endswith("the store is closed")
    assert caplog.messages == ["evidence: a turn wasn't recorded: StoreError"]


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ({"turn": ""}, "a turn's id must take 1 to"),
        ({"turn": 7}, "a turn's id must be a plain str"),
        ({"read": B}, "in a list"),
        ({"cited": [B, ""]}, "a memory's id must take 1 to"),
        ({"at_ms": 1.5}, "at_ms is whole milliseconds"),
        ({"read": None}, "not iterable"),
        ({"at_ms": -1}, "before 1970"),
    ],
)
def test_a_caller_s_mistake_records_nothing_and_is_named(db, chat, mistake, cause):
    receipt = chat.observe("wrong", **{"turn": "1", "seen": [A], **mistake})
    assert (receipt.recorded, list(db.follow())) == (False, [])
    assert cause in receipt.problem
    assert given(chat.observe("wrong", turn="1", seen=[A])) == [("seen", A)]  # No id was spent.


def test_a_bad_setting_is_refused_at_once(db):
    async def detector(text):
        return True

    for options in ({"window_ms": 60 * MINUTE + 1}, {"text_of": detector}, {"known": {A}}):
        with pytest.raises(InputError, match=next(iter(options))):
            Memories(db, **options)


@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_the_user_s_words_are_nowhere(kind, new_url, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    stranger = "mem_" + "7e57" * 8  # An id that is no memory's is just more of the user's words.
    texts = [f"不对, {MARKER}", f"{MARKER} {A} {stranger}", f"\ud800{MARKER}", MARKER.encode()]
    with connect(new_url(kind)) as db:
        receipts = [
            Memories(db, detector=detector).session(str(s)).observe(text, turn=str(t), cited=[A])
            for s, detector in enumerate([evidence.count_phrases, *BROKEN])
            for t, text in enumerate(texts)
        ]
    stored = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    everything = stored.decode("latin-1") + caplog.text + repr(receipts)
    assert A.encode() in stored
    assert MARKER not in everything
    assert stranger not in everything
    assert f"evidence: 1 phrases of correction blamed {A[:12]}" in caplog.messages
    assert A not in caplog.text


def is_sound(store):
    machines = (evidence.MACHINE, evidence.TALLY)
    audits = [each for machine in machines for each in check.audit(machine, connect(store))]
    return not any(each.name for each in audits) and not any(
        each.problem for each in verify(store, machines)
    )


def test_a_copy_has_the_same_tallies_window_and_repeats(url, open_again, new_url):
    source, target = open_again(url), open_again(new_url("sqlite"))
    old, new = Memories(connect(source)), Memories(connect(target))
    for number in range(70):
        old.session("s").record(turn=str(number), read=[A])
    assert not any(each.problem for each in copy(source, target))
    assert new.tallies() == old.tallies()
    assert given(new.session("s").observe("wrong", turn="0", read=[A])) == [("correction", A)]
    assert is_sound(target)


def test_an_erased_memory_is_not_brought_back_by_what_a_session_remembers(url, open_again):
    memories, store = Memories(connect(open_again(url))), open_again(url)
    chat = memories.session("s")
    chat.record(turn="1", read=[A, B])
    assert store.erase("tally", B)
    assert given(chat.record(turn="1", read=[A, B])) == []
    assert given(chat.succeed(turn="2")) == [("success", A)]
    assert given(chat.observe("wrong", turn="3")) == []
    assert list(memories.tallies()) == [A]
    assert is_sound(store)


def test_the_turns_of_an_erased_session_still_count_once(url, open_again):
    memories, store = Memories(connect(open_again(url))), open_again(url)
    chat = memories.session("s")
    chat.observe("wrong", turn="1", read=[A])
    before = memories.tallies()
    assert store.erase("evidence", "s")
    assert given(chat.observe("wrong", turn="1", read=[A])) == []
    assert memories.tallies() == before
    assert is_sound(store)


def test_adding_in_several_commits_counts_each_id_once(url, monkeypatch):
    monkeypatch.setattr("statekeel.drivers.evidence.memories._SORTED_AT_ONCE", 50)
    monkeypatch.setattr("statekeel.drivers.evidence.memories._COMMITTED_AT_ONCE", 20)
    log = [Evidence(str(n), "seen", str(n % 3), str(n % 5), "", n) for n in range(200)]
    with connect(url) as db:
        memories = Memories(db)
        assert memories.add(log[100:150]) == Added(50, 0)
        assert memories.add([*log[:160], *log[:9]]) == Added(110, 59)
        assert memories.add(log) == Added(40, 160)
        assert memories.add([Evidence("0", "cite", "0", "s", "", 0)]) == Added(0, 1)
        assert memories.tallies() == evidence.aggregate(log)
        with pytest.raises(InputError, match="needs an id, a memory and a session"):
            memories.add([Evidence("x", "cite", "0", "", "", 0)])


def test_a_log_ranks_the_same_directly_and_however_it_is_imported():
    log = [Evidence("1", "read", A, "s", "", 0), Evidence("1", "cite", B, "s", "", 0)]
    expected = {A: Tally(read=1, sessions=("s",)), B: Tally(cite=1, sessions=("s",))}
    for imports in ([log], [log[::-1]], [log[:1], log[1:], log]):
        memories = Memories(connect("memory:"))
        assert sum(memories.add(each).new for each in imports) == 2
        assert memories.tallies() == evidence.aggregate(chain(*imports)) == expected


def test_async_detectors_all_wait_at_once_on_the_caller_s_loop(db):
    async def main():
        everyone = asyncio.Barrier(50)  # More than there are threads in the loop's pool.

        async def detector(text):
            await everyone.wait()
            return text == "bah"

        chats = (Memories(db, detector=detector).session(str(n)) for n in range(50))
        calls = (chat.observe_async("bah", turn="1", read=[A]) for chat in chats)
        return await asyncio.wait_for(asyncio.gather(*calls), 60)

    assert {receipt.corrected for receipt in asyncio.run(main())} == {A}


def test_a_message_can_be_observed_again_after_its_detector_was_cancelled(db):
    async def main():
        thinking = asyncio.Event()

        async def detector(text):
            thinking.set()
            await asyncio.Event().wait()

        slow = Memories(db, detector=detector).session("s")
        call = asyncio.create_task(slow.observe_async("bah", turn="1", read=[A]))
        await thinking.wait()
        call.cancel()
        with pytest.raises(asyncio.CancelledError):
            await call
        # The synchronous call takes an async detector too, even on a loop.
        return Memories(db, detector=awaited(bool)).session("s").observe("bah", turn="1", read=[A])

    assert given(asyncio.run(main())) == [("read", A), ("correction", A)]


def test_with_texts_a_correction_goes_to_the_memory_that_it_is_about(db):
    texts = {A: f"The {MARKER} server listens on port 3000.", B: "Maria owns billing."}
    chat = Memories(db, text_of=texts.get).session("s")
    chat.record(turn="0", cited=[A, B])
    said = [
        "The port is wrong.",
        "The font is wrong.",
        "That's wrong.",
        f"{B} has the wrong port. Wrong.",
    ]
    assert [chat.observe(each, turn=each).corrected for each in said] == [A, None, B, B]
    assert MARKER not in repr([*db.follow()])
    failing = Memories(db, text_of=raises(KeyError)).session("s")
    assert failing.observe("Wrong.", turn="1").problem == "attribution raised KeyError"


def test_a_false_correction_is_retracted_once_and_for_good(url, open_again):
    store = open_again(url)
    memories = Memories(connect(store))
    chat = memories.session("s")
    chat.record(turn="1", cited=[A])
    before = memories.tallies()
    (correction,) = chat.observe("wrong", turn="2").evidence
    assert chat.retract(turn="2") == Receipt(True, retracted=correction)
    assert chat.retract(turn="2") == chat.observe("wrong", turn="2") == Receipt(True)
    assert memories.add([correction]) == Added(0, 1)
    assert memories.tallies() == memories.tallies(since_ms=0) == before
    assert chat.retract(turn="1").problem == "that turn gave no correction"
    assert given(chat.succeed(turn="3")) == [("success", A)]
    assert is_sound(store)


def test_an_imported_correction_is_retracted_by_its_id(db, memories):
    memories.add([Evidence(kind, kind, A, "s", "", 0) for kind in ("cite", "correction")])
    for memory, id_ in ((A, "cite"), (A, "absent"), (B, "correction")):
        with pytest.raises(InputError, match="has no correction with the id"):
            memories.retract(memory, id_)
    assert [memories.retract(A, "correction") for _ in range(2)] == [True, False]
    assert memories.importance([A]) == {A: 0.55}
    assert [*db.repository(evidence.MACHINE).streams()] == []
