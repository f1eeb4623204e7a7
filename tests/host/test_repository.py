from concurrent.futures import ThreadPoolExecutor

import pytest
from attrs import evolve, frozen

from approval import MACHINE, Approve, Approved, Draft, Drafted, Reply, Send
from statekeel import core, grade
from statekeel.core import Violation, on, row
from statekeel.host import Commit, Committed, connect, repository
from statekeel.store import Busy, Damaged, InvalidValue, WrongStore
from statekeel.store.errors import Conflict
from tests.samples import THREE, A


@pytest.fixture
def db(url):
    with connect(url, clock=lambda: 42) as db:
        yield db


@pytest.fixture
def replies(db):
    return db.repository(MACHINE)


@pytest.fixture
def rival(db):
    """Another cache on the same store."""
    return db.repository(MACHINE)


def test_a_command_is_committed_with_its_id_time_and_events(replies, rival):
    state = Reply("in_review", "hello")
    outcome = replies.execute("r", Draft("hello"), command_id="id")
    assert outcome == Committed(state, (Drafted("hello"),), 1)
    assert (rival.load("r"), rival.load("absent")) == ((state, 1), (Reply(), 0))
    assert list(rival.history("r")) == [Commit(1, "id", 42, Draft("hello"), outcome.events)]
    assert list(rival.streams()) == list(rival.streams("in_review")) == [("r", "in_review")]
    assert list(rival.streams("sent")) == []


@pytest.mark.parametrize("then", [Draft("other"), Approve("support")])
def test_a_repeat_gives_the_first_events_with_the_current_state(replies, rival, then):
    replies.execute("r", Draft("hello"))
    replies.execute("r", Approve("legal"), command_id="id")
    now = rival.execute("r", then).state
    for caller in (rival, replies):
        again = caller.execute("r", Approve("legal"), command_id="id")
        assert again == Committed(now, (Approved("legal"),), 2, repeated=True)
    assert replies.execute("r", Approve("other"), command_id="id").code == "command_id_reused"
    assert replies.load("r")[1] == 3
    assert not replies.execute("elsewhere", Draft("hello"), command_id="id").repeated


def test_a_retry_may_carry_a_fresh_clock(db):
    documents = db.repository(grade.MACHINE)
    documents.execute("a", grade.Begin(A, THREE))
    documents.execute("a", grade.Claim(1, "run", 0, 10, at_ms=1), command_id="id")
    assert documents.execute("a", grade.Claim(1, "run", 0, 10, at_ms=2), command_id="id").repeated


def test_rejections_and_no_ops_spend_no_id(replies):
    replies.execute("r", Draft("hello"))
    assert replies.execute("r", Send(), command_id="id").code == "wrong_phase"
    assert replies.execute("r", Draft("hello"), command_id="id").version == 1
    assert replies.execute("r", Approve("legal"), command_id="id").version == 2


def test_a_stale_cache_never_shows(replies, rival):
    replies.execute("r", Draft("one"))
    rival.execute("r", Draft("two"))
    assert replies.execute("r", Draft("one")).events == (Drafted("one"),)  # Not a no-op.
    rival.execute("r", Approve("legal"))
    assert replies.execute("r", Approve("legal")).code == "already_approved"  # Not accepted.
    rival.execute("r", Approve("support"))
    assert replies.execute("r", Send()).state.phase == "sent"  # Not rejected.
    assert rival.get("r").phase == "sent"


def test_no_cache_brings_back_an_erased_stream(db, replies, rival):
    replies.execute("r", Draft("private"))
    db._store.erase("approval", "r")
    rival.execute("r", Draft("new"))
    assert replies.execute("r", Approve("legal")).state.text == "new"
    db._store.erase("approval", "r")
    assert replies.load("r") == (Reply(), 0)


def test_a_fault_in_the_machine_changes_nothing(db):
    def explode(state, command):
        raise ZeroDivisionError

    table = [MACHINE.table[0], evolve(MACHINE.table[1], decide=explode), MACHINE.table[2]]
    short = core.invariant("Text is short.")(lambda state: len(state.text) < 9)
    replies = db.repository(evolve(MACHINE, table=table, invariants=[short]))
    replies.execute("r", Draft("hello"))
    for command, error in ((Approve("legal"), ZeroDivisionError), (Draft("x" * 9), Violation)):
        with pytest.raises(error):
            replies.execute("r", command)
    assert replies.load("r") == (Reply("in_review", "hello"), 1)


@pytest.mark.parametrize(
    ("stream", "command", "command_id"),
    [
        ("\ud800", Draft("a"), None),
        (7, Draft("a"), None),
        ("r", Draft("\ud800"), None),
        ("r", Draft("x" * 2**23), None),
        ("r", grade.Reset(), None),
        ("r", Send(), ""),
    ],
    ids=range(6),
)
def test_what_cannot_be_stored_is_refused_before_anything_is(replies, stream, command, command_id):
    with pytest.raises(InvalidValue):
        replies.execute(stream, command, command_id=command_id)
    assert list(replies.streams()) == []


def test_threads_that_race_each_commit_once(replies):
    with ThreadPoolExecutor(8) as pool:
        outcomes = pool.map(lambda n: replies.execute("r", Draft(f"text {n}")), range(200))
    assert sorted(outcome.version for outcome in outcomes) == list(range(1, 201))


def test_a_writer_that_always_loses_gives_up(db, replies, monkeypatch):
    def lose(batch):
        raise Conflict

    monkeypatch.setattr(repository, "MAX_CONFLICTS", 3)
    monkeypatch.setattr(db._store, "append", lose)
    with pytest.raises(Busy, match="3 times"):
        replies.execute("r", Draft("hello"))


def test_long_histories_and_lists_are_paged_and_the_cache_is_bounded(replies, rival, monkeypatch):
    monkeypatch.setattr(repository, "_PAGE", 2)
    monkeypatch.setattr(repository, "CACHED_STREAMS", 3)
    for number in range(5):
        replies.execute("long", Draft(str(number)))
        replies.execute(f"short {number}", Draft("a"))
    assert rival.load("long") == (Reply("in_review", "4"), 5)
    assert [commit.version for commit in rival.history("long")] == [1, 2, 3, 4, 5]
    assert (len(list(rival.streams())), len(replies._cache)) == (6, 3)


def test_data_that_the_code_cannot_read_is_named(db, replies):
    db.repository(evolve(MACHINE, revision=2)).execute("newer", Draft("hello"))
    with pytest.raises(WrongStore, match="commit 1 of approval stream 'newer' is from revision 2"):
        replies.get("newer")

    @frozen
    class Written:
        text: str

    renamed = evolve(
        MACHINE,
        events=MACHINE.events | Written,
        table=[
            row("empty", Draft, lambda s, c: [Written(c.text)], "in_review"),
            *MACHINE.table[1:],
        ],
        reducers=[*MACHINE.reducers, on(Written, MACHINE.reducers[0].reduce)],
    )
    db.repository(renamed).execute("renamed", Draft("hello"))
    with pytest.raises(Damaged, match=r"stream 'renamed' no longer fits.*'Written'"):
        replies.get("renamed")


@pytest.mark.parametrize(
    "url",
    ["mysql://me:hunter2@host/db", "hunter2.db", "sqlite://hunter2", "sqlite:///:memory:",
     "sqlite:///a.db?key=hunter2", "me:hunter2@host", ""],
)  # fmt: skip
def test_a_url_that_is_not_understood_is_refused_without_repeating_it(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WrongStore) as caught:
        connect(url)
    assert "hunter2" not in str(caught.value)
    assert list(tmp_path.iterdir()) == []
