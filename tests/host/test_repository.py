from enum import Enum

import pytest
from attrs import evolve, frozen

from approval import MACHINE, Approve, Approved, Draft, Drafted, Reply, Send
from statekeel import core, grade
from statekeel.core import Violation, on, row
from statekeel.host import Commit, Committed, connect
from statekeel.host.fingerprint import fingerprint
from statekeel.store import Busy, InvalidValue, WrongStore, waiting
from statekeel.store.errors import Conflict
from tests.samples import THREE, A, wait_until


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
    return connect(db._store).repository(MACHINE)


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


def test_a_retryable_rejection_or_no_op_spends_no_id(replies):
    options = {"command_id": "id", "retryable": True}
    replies.execute("r", Draft("hello"))
    assert replies.execute("r", Send(), **options).code == "wrong_phase"
    assert replies.execute("r", Draft("hello"), **options).version == 1
    assert replies.execute("r", Approve("legal"), **options).version == 2
    assert replies.execute("r", Approve("legal"), **options).repeated


def test_a_stale_cache_never_shows(replies, rival):
    replies.execute("r", Draft("one"))
    rival.execute("r", Draft("two"))
    assert replies.execute("r", Draft("one")).events == (Drafted("one"),)  # Not a no-op.
    rival.execute("r", Approve("legal"))
    assert replies.execute("r", Approve("legal")).code == "already_approved"  # Not accepted.
    rival.execute("r", Approve("support"))
    assert replies.execute("r", Send()).state.phase == "sent"  # Not rejected.
    assert rival.get("r").phase == "sent"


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
        ("r", Draft("a"), Enum("Id", {"A": "a"}, type=str).A),
    ],
    ids=range(7),
)
def test_what_cannot_be_stored_is_refused_before_anything_is(replies, stream, command, command_id):
    with pytest.raises(InvalidValue):
        replies.execute(stream, command, command_id=command_id)
    assert list(replies.streams()) == []


def test_a_writer_that_always_loses_gives_up(db, replies, monkeypatch):
    def lose(batch):
        raise Conflict

    monkeypatch.setattr(waiting, "BUSY_SECONDS", 0.02)
    monkeypatch.setattr(db._store, "append", lose)
    with pytest.raises(Busy, match="kept winning"):
        replies.execute("r", Draft("hello"))


def test_long_histories_and_lists_are_paged_and_the_cache_is_bounded(db, rival):
    small = connect(db._store, cache_size=3)
    small.atomically(
        lambda batch: [
            batch.execute(MACHINE, stream, Draft(str(number)))
            for number in range(1_100)
            for stream in ("long", f"short {number:04}")
        ]
    )
    assert len(small.repository(MACHINE)._loader.cache) == 3
    assert [commit.version for commit in rival.history("long", after=50)] == [*range(51, 1_101)]
    assert len(list(rival.streams("in_review"))) == 1_101
    page = rival.streams(after="short 0007", limit=2)
    assert [name for name, _ in page] == ["short 0008", "short 0009"]


def test_any_earlier_version_can_be_read_whatever_is_cached_or_saved(replies, rival):
    for number in range(1, 141):
        replies.execute("r", Draft(str(number)))
    for host in (replies, rival):
        for version in (1, 32, 33, 127, 128, 129, 140):
            assert host.get("r", version=version).text == str(version)
        assert (host.get("r", version=0), host.get("r").text) == (Reply(), "140")
        for version in (-1, 141):
            with pytest.raises(InvalidValue, match=f"no version {version}"):
                host.get("r", version=version)


def test_a_snapshot_from_other_code_is_not_used(db, replies):
    for number in range(128):
        replies.execute("r", Draft(f"text {number}"))
    shouting = on(Drafted, lambda reply, event: Reply("in_review", event.text.upper()))
    changed = evolve(MACHINE, reducers=[shouting, *MACHINE.reducers[1:]])
    assert db._store.snapshots("approval", ["r"], fingerprint(MACHINE))["r"].version == 128
    assert db.repository(changed).get("r").text == "TEXT 127"


def test_attachments_change_only_with_a_commit(replies, rival):
    replies.execute("r", Draft("hello"), command_id="id", attachments={"scan": b"first"})
    for command, command_id in ((Draft("hello"), "id"), (Draft("hello"), None), (Send(), None)):
        replies.execute("r", command, command_id=command_id, attachments={"scan": b"other"})
    with pytest.raises(InvalidValue, match="bytes, not str"):
        replies.execute("r", Draft("new"), attachments={"scan": "text"})
    assert rival.attachment("r", "scan") == b"first"
    replies.execute("r", Draft("new"), attachments={"scan": None})
    assert rival.attachment_keys("r") == []


def test_a_follower_goes_on_from_a_saved_position(db, replies):
    replies.execute("r", Draft("one"))
    db.repository(grade.MACHINE).execute("a", grade.SetCap(9))
    replies.execute("r", Draft("two"))
    wait_until(lambda: len(list(db.follow())) == 3)
    first, second, third = db.follow()
    assert list(db.follow(first.position)) == [second, third]
    assert (second.machine, replies.decode(third).events) == ("grade", (Drafted("two"),))
    for mistake in (
        lambda: replies.decode(second),
        lambda: list(connect("memory:").follow(first.position)),
    ):
        with pytest.raises(InvalidValue):
            mistake()


def test_each_command_is_measured_and_logged_without_users_text(db, caplog):
    seen = []

    def observe(measurement):
        seen.append((measurement.command, measurement.outcome))
        raise OSError("The metrics server is down.")

    caplog.set_level("DEBUG", "statekeel")
    replies = connect(db._store, observe=observe).repository(MACHINE)
    for command, command_id in [(Draft("private"), "id")] * 2 + [
        (Draft("private"), None),
        (Send(), None),
    ]:
        replies.execute("private", command, command_id=command_id)
    with pytest.raises(InvalidValue):
        replies.execute("private", Draft(7))
    assert [outcome for _, outcome in seen] == [
        "committed",
        "repeated",
        "no_op",
        "wrong_phase",
        "error",
    ]
    logged = [record.getMessage() for record in caplog.records]
    assert sum("command='Draft'" in line for line in logged) == 4
    assert "private" not in "".join(logged)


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
    with pytest.raises(WrongStore, match=r"stream 'renamed' is from newer code.*'Written'"):
        replies.get("renamed")


@pytest.mark.parametrize(
    "url",
    ["mysql://me:hunter2@host/db", "hunter2.db", "sqlite://hunter2", "sqlite:///:memory:",
     "sqlite:///a.db?key=hunter2", "me:hunter2@host", "", "file://hunter2/state", "postgresql://me:a@hunter2@/db",
     "postgresql://me:hunter2/x@/db", "postgresql://%2Fnowhere:hunter2/db", "postgresql://me:hunter2%zz@/db"],
)  # fmt: skip
def test_a_url_that_is_not_understood_is_refused_without_repeating_it(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WrongStore) as caught:
        connect(url)
    assert "hunter2" not in str(caught.value)
    assert list(tmp_path.iterdir()) == []


def test_a_clock_that_gives_floats_is_refused_before_it_can_spoil_a_checksum(db, replies):
    with pytest.raises(InvalidValue, match="whole milliseconds"):
        connect(db._store, clock=lambda: 1e3).repository(MACHINE).execute("r", Draft("a"))
    assert list(replies.streams()) == []


def test_a_batch_past_the_limit_is_refused(db, replies):
    attachments = dict.fromkeys("abcdefghi", bytes(2**24))
    with pytest.raises(InvalidValue, match="a batch is limited to 128 MiB"):
        replies.execute("r", Draft("a"), attachments=attachments)
