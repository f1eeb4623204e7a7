"""Finding records, and never those that have gone."""

import gc
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statekeel.continuity import MACHINE, Limits, OptOut
from statekeel.drivers.continuity import Continuity
from statekeel.drivers.continuity.records import check_archive
from statekeel.host import connect
from statekeel.host.verifying import verify
from statekeel.store import Append, Busy, Damaged, Record
from tests.continuity.chat import assistant, call, filler, result, texts, user
from tests.samples import STORES, wait_until

SAID = [
    "数据库迁移的批量大小改为17。",
    "明日の会議は東京タワーで行います。",
    "我的猫在睡觉。",
    "배치 크기를 줄였습니다",
    "The café was retrying its uploads🎉",
    "ＡＢＣ１２３ ｶﾀｶﾅ",  # noqa: RUF001
    'He typed NEAR(alpha beta) and "gamma*".',
    "พรุ่งนี้ประชุมเรื่องงบประมาณที่เชียงใหม่",
    "ຂ້ອຍມັກກິນເຂົ້າໜຽວ",
    "ខ្ញុំចង់ទៅសៀមរាប",
    "ကျွန်တော်ရန်ကုန်မှာနေတယ်",
    "كَتَبَ أَحْمَدُ رِسَالَةً",
    "בְּרֵאשִׁית בָּרָא",
    "Ο δρόμος είναι κλειστός",  # noqa: RUF001
    "Ещё один замо́к",
    "Set maxRetryCount on the HTTPServer",
    "कल काम है",
    "कल कम है",
    "Łódź ۹۸۷",
    "وافقنا بالميزانية على مشروع",
    "נפגשנו בירושלים והתקציב אושר",
]


@pytest.fixture
def said(task):
    task.archive([m for n, text in enumerate(SAID) for m in (user(text), *filler(4, 4 * n))])
    return task


@pytest.mark.parametrize(
    ("query", "number"),
    [
        ("批量大小是多少", 0),
        ("迁移", 0),
        ("会議はどこですか", 1),
        ("タワー", 1),
        ("猫", 2),
        ("크기", 3),
        ("CAFE", 4),
        ("retries", 4),
        ("upload", 4),
        ("abc123", 5),
        ("カタカナ", 5),
        ("我的猫叫什么", 2),
        *zip(("เชียงใหม่", "ເຂົ້າໜຽວ", "សៀមរាប", "ရန်ကုန်"), range(7, 11), strict=True),
        *zip(("احمد", "בראשית", "ΔΡΟΜΟΣ", "еще"), range(11, 15), strict=True),
        *zip(("رِسالة", "בָּרָא", "ειναι", "замок"), range(11, 15), strict=True),
        *((each, 15) for each in ("retry count", "max_retry", "maxretrycount", "server")),
        ("theUploads", 4),
        ("काम", 16),
        ("कम", 17),
        ("lodz", 18),
        ("987", 18),
        *((each, 19) for each in ("ميزانية", "الميزانية", "للمشروع")),
        *((each, 20) for each in ("ירושלים", "לירושלים", "תקציב", "התקציב")),
        *(
            (each, 6)
            for each in ("NEAR(", '"gamma', "-alpha", "alpha NOT beta", "text:beta", "^beta*")
        ),
    ],
)
def test_a_query_finds_its_record(said, query, number):
    assert texts(said.search(query))[0] == SAID[number]


@pytest.mark.parametrize("query", ["gam*", "*", '"', "-", "()", "\0", "\ud800"])
def test_search_syntax_is_only_text(said, query):
    assert said.search(query).hits == ()


@given(st.text(min_size=1) | st.text('"*-(): NEAR猫\u0301_.', min_size=1))
@settings(max_examples=60)
def test_any_text_can_be_archived_and_searched_for(text):
    task = Continuity(connect("memory:")).task("t")
    task.enable()
    task.archive([user(f"{text} " * 200, name=text)])
    assert task.search(f"{text}x", tokens=200).tokens <= 200


def test_an_answer_is_found_by_its_question_its_speaker_and_its_date(task):
    task.archive([*filler(20), assistant("Which region?"), user("Frankfurt."), *filler(20, 20)])
    assert texts(task.search("region"))[:2] == ["Which region?", "Frankfurt."]
    for name, day in (("Ann", "2021-03-04"), ("Bo", "2021-03-09"), ("Cy", "2022-07-01")):
        task.archive([user("We deployed.", name=name, timestamp=day)])
    for query in ("Ann deployed", "deployed on 4 March", "March 4th deploy", "deploy 2021-03-04"):
        assert task.search(query).hits[0].name == "Ann"


@pytest.mark.parametrize(
    "identifier", ["job_4711", "ERR-4012", "src/io/pool.py", "9f3ac1e", "getUser"]
)
@pytest.mark.parametrize("embedder", [None, lambda texts: [[1, len(t) % 5] for t in texts]])
def test_no_neighbour_outranks_the_record_with_an_exact_identifier(db, identifier, embedder):
    task, random = Continuity(db, embedder=embedder).task("t"), Random(0)
    task.enable()

    def log(*more):
        lines = [f"INFO worker {random.randrange(999)} is idle" for _ in range(500)]
        return "\n".join([*lines[:300], *more, *lines[300:]])

    # Its neighbours are short, have all the other words, and have near misses of it too.
    decoy = (
        f"Why the upload timed out: {identifier}_old x{identifier} {identifier.replace('_', ' ')}2"
    )
    messages = [m for n in range(8) for m in (call(f"c{n}", "logs", "{}"), result(f"c{n}", log()))]
    messages[9:10] = [user(decoy), result("c4", log(f"FATAL {identifier} lost")), assistant(decoy)]
    ids = task.archive([*filler(30), *messages]).ids
    for query in (identifier, f"Why did the upload time out in {identifier}?"):
        for tokens in (256, 1024):
            best = task.search(query, tokens=tokens).hits[0]
            assert best.id == ids[40]
            assert f"FATAL {identifier}" in best.text


@pytest.mark.parametrize(
    ("match", "query"),
    [
        ("We are retrying", "retries"),
        ("Crème brûlée", "creme"),
        ("批量大小为17", "批量"),
        ("a cat", "cats"),
        ("the batchSize", "size"),
        ("שָׁלוֹם", "שלום"),
        ("เรื่องงบประมาณ", "งบประมาณ"),
    ],
)
def test_an_excerpt_is_centred_on_the_match(task, match, query):
    text = f"{'İ category. ' * 300}{match}{' More text.' * 300}"
    task.archive([user(text)])
    (hit,) = task.search(query).hits
    assert 250 < hit.text.index(match) < 350
    assert text[hit.offset : hit.next_offset] == hit.text


VERBS = [
    "Lowering",
    "Raising",
    "Pinning",
    "Dropping",
    "Doubling",
    "Checking",
    "Resetting",
    "Caching",
]
NOUNS = ["the workers", "swap and its limits", "every index", "our old timeout", "a lock file"]
ATTEMPTS = {
    "calls": lambda n: [
        call(f"c{n}", "migrate", '{"batch_size": 64}'),
        result(f"c{n}", f"12:{n:02} out of memory at row {n * 977}, batch_size=64", status="error"),
    ],
    "a sweep": lambda n: [assistant(f"Attempt {n} with batch_size={100 + n} failed.")],
    "in other words": lambda n: [assistant(f"{VERBS[n % 8]} {NOUNS[n % 5]}, batch_size 64.")],
    "pasted": lambda n: [user(f"Run {n} failed too: batch_size=64")],
}


@pytest.mark.parametrize("attempt", ATTEMPTS)
@pytest.mark.parametrize(
    "change",
    [
        user("Use 17 from now on."),
        user("That will never work on this machine, so use a batch size of 17 from now on."),
        assistant("That will never work on this machine, so I will use batch_size 17 from now on."),
    ],
    ids=["a reply", "in words", "the agent's"],
)
@pytest.mark.parametrize(
    ("tries", "embedder"), [(40, None), (40, lambda t: [[1, len(x) % 5] for x in t]), (600, None)]
)
def test_many_attempts_do_not_crowd_out_a_change_of_plan(db, attempt, change, tries, embedder):
    task = Continuity(db, embedder=embedder).task("t")
    task.enable()
    attempts = [each for n in range(tries) for each in ATTEMPTS[attempt](n)]
    task.archive([user("Use batch_size 64."), *attempts, change, *filler(5)])
    found = texts(task.search("batch_size", tokens=400))
    assert change["content"] in found
    assert "64" in "".join(found)


def test_a_different_value_among_repeats_is_found(task):
    names = ["postgres"] * 30 + ["sqlite, it seems"] + ["postgres"] * 30
    task.archive(
        assistant(f"Step {n}: for this next run of ours the database is {each}")
        for n, each in enumerate(names)
    )
    assert "sqlite" in "".join(texts(task.search("database", tokens=200)))


def test_a_search_does_not_find_earlier_searches(task):
    asked = [call("s", "history_search", '{"query": "zebra"}'), result("s", "zebra zebra")]
    ids = task.archive(asked).ids
    assert task.search("zebra", live=[call("t", "history_search", "zebra")]).hits == ()
    assert task.read(ids[1]).text == "zebra zebra"


@pytest.mark.parametrize("cost", [10, 9.25])
def test_tokens_are_counted_by_the_host_s_function(db, cost):
    task = Continuity(db, count_tokens=lambda text: cost).task("t")
    task.enable()
    task.archive(filler(9))
    found = task.search("routine", tokens=45)
    assert (len(found.hits), found.tokens, found.left_out) == (3, 30, 4)
    assert task.search("routine", tokens=0).code == "invalid_tokens"


def test_a_word_in_most_of_a_long_history_is_still_found_alone(task):
    task.archive([*filler(1100), user("A routine zebra.")])
    assert texts(task.search("routine zebra"))[0] == "A routine zebra."
    assert task.search("routine").hits


def test_every_store_ranks_alike_and_so_do_warm_and_cold_indexes(new_url):
    answers = []
    for kind in STORES:
        random = Random(0)
        with connect(new_url(kind), clock=lambda: 0) as db:
            task = Continuity(db).task("t")
            task.enable(Limits(3, 20))
            for _ in range(6):
                words = (random.choices(range(60), k=random.randint(1, 30)) for _ in range(20))
                messages = [user(" ".join(f"word{n}" for n in each)) for each in words]
                task.search("word1", live=messages[5:])
                task.archive(messages)
            answers += (t.search("word1 word2 word3") for t in (task, Continuity(db).task("t")))
    assert answers[0].hits
    assert answers == answers[:1] * 8


def holds(root, secret):
    """Whether any text that can be reached from `root`, its indexes' pages included, has it."""
    seen, pending = set(), [root]
    while pending:
        each = pending.pop()
        if id(each) in seen or callable(each):
            continue
        seen.add(id(each))
        if type(each).__name__ == "Keywords":
            each = each._connection.serialize("main")
        if isinstance(each, str | bytes) and secret in str(each):
            return True
        pending += [*gc.get_referents(each), *getattr(each, "__dict__", {}).values()]
    return False


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("by_another_process", [False, True])
@pytest.mark.parametrize("how", ["evicted", "erased", "erased and begun again", "opted out"])
def test_text_that_has_gone_is_in_no_index(db, how, by_another_process, live):
    tasks = Continuity(db, embedder=lambda texts: [[1.0]] * len(texts))
    task, other, secret = tasks.task("t"), tasks.task("other"), [user("The key is xyzzyplugh.")]
    task.enable(Limits(1, 1)), other.enable()
    task.archive(filler(1) if live else secret)
    assert task.search("xyzzyplugh", live=secret * live).hits
    assert holds(tasks._indexes, "yzzyplugh")
    actor, streams = (
        Continuity(db).task("t") if by_another_process else task,
        db.repository(MACHINE),
    )
    if how == "evicted":
        actor.archive(secret), actor.archive(filler(1, start=1))
    elif how == "opted out":
        streams.execute("t", OptOut()) if by_another_process else task.opt_out()
    else:
        streams.erase("t") if by_another_process else task.erase()
        if how != "erased":
            actor.enable(), actor.archive(filler(1, start=1))
    if by_another_process:
        assert other.search("xyzzyplugh").hits == ()
    assert not holds(tasks._indexes, "yzzyplugh")


@pytest.mark.parametrize("kind", ["file", "sqlite"])
def test_evicted_text_is_in_no_file(new_url, tmp_path, kind):
    def in_files():
        return any(b"xyzzy" in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())

    url = new_url(kind)
    for messages, there in (([user("The key is xyzzy.")], True), (filler(1), False)):
        with connect(url) as db:
            task = Continuity(db).task("t")
            task.enable(Limits(1, 1)), task.archive(messages), task.search("xyzzy")
        assert in_files() == there


@pytest.mark.parametrize("damage", [lambda old: None, lambda old: old.replace(b"17", b"64")])
def test_damaged_text_is_reported_and_never_delivered(db, task, damage):
    (id,), streams = task.archive([user("Use 17.")]).ids, db.repository(MACHINE)
    attachments = {"batch-1": damage(streams.attachment("t", "batch-1"))}
    streams.execute("t", OptOut(), attachments=attachments)
    task.enable()
    assert task.search("use").status == "unavailable"
    assert task.read(id).code == task.note("k", "x", [id]).code == "source_unavailable"
    task.archive([user("Use it.")])
    found = task.search("use")
    assert (found.status, texts(found)) == ("partially_expired", ["Use it."])


def test_a_note_says_when_its_live_source_was_lost(db, task, monkeypatch):
    task.archive([user("Use 17."), user("Why?")])
    live = [user("Use 17."), user("Because.")]  # A repeat, and a message that has none.
    task.note("plan", "17", task.ids(live), live=live)
    monkeypatch.setattr("statekeel.store.interface.MAX_VALUE_BYTES", 2000)
    assert "is limited to" in str(task.archive([*live, user("x" * 3000)]).error)
    assert task.render_notes().count('"expired"') == 2


def refuse(*appends, **options):
    raise Busy("The disk is full.")


@pytest.mark.parametrize("by_another_process", [False, True])
def test_a_gap_that_is_owed_outlasts_an_opt_out(db, task, monkeypatch, by_another_process):
    with monkeypatch.context() as outage:
        outage.setattr(db._store, "append", refuse)
        assert task.archive([user("Use 17.")]).error
    (Continuity(db).task("t") if by_another_process else task).opt_out()
    assert task.search("17").code == "disabled"
    task.enable()
    assert task.search("17").status == "unavailable"


def test_another_process_sees_a_gap_as_soon_as_the_store_is_back(db, task, monkeypatch):
    with monkeypatch.context() as outage:
        outage.setattr(db._store, "append", refuse)
        assert task.archive([user("Use 17.")]).error
    wait_until(lambda: Continuity(db).task("t").search("17").status == "unavailable")
    assert task.state().archive.gaps == 1


def test_a_gap_that_is_owed_is_recorded_when_the_database_closes(new_url, monkeypatch):
    monkeypatch.setattr("statekeel.drivers.continuity.gaps._FIRST_WAIT_SECONDS", 3600)
    with connect(url := new_url("sqlite")) as db, monkeypatch.context() as outage:
        (task := Continuity(db).task("t")).enable()
        outage.setattr(db._store, "append", refuse)
        assert task.archive([user("Use 17.")]).error
    with connect(url) as db:
        assert Continuity(db).task("t").search("17").status == "unavailable"


def test_searches_and_verifications_are_right_while_a_rival_evicts(url, open_again):
    ours, theirs = (Continuity(connect(open_again(url))).task("t") for _ in range(2))
    store = open_again(url)
    ours.enable(Limits(1, 1)), ours.archive([user("zebra 0")])
    with ThreadPoolExecutor(1) as pool:
        rival = pool.submit(lambda: [theirs.archive([user(f"zebra {n}")]) for n in range(1, 30)])
        while not rival.done():
            assert len(ours.search("zebra").hits) == 1
            checked = verify(store, [MACHINE], {"continuity": check_archive})
            assert [each.problem for each in checked] == [None]
    assert [each.stored for each in rival.result()] == [1] * 29
    assert texts(ours.search("zebra")) == ["zebra 29"]


def test_one_task_s_damage_does_not_fail_another_s_search(db):
    tasks = Continuity(db)
    broken, sound = tasks.task("broken"), tasks.task("sound")
    broken.enable(), sound.enable(), broken.search("zebra")
    _, version, stamp, *_ = db._store.read("continuity", "broken", 0, 1)
    rubbish = Record(version + 1, None, 0, 1, "open", b"{}", b"[{}]", 1)
    db._store.append([Append("continuity", "broken", version, stamp, [rubbish])])
    with pytest.raises(Damaged):
        broken.search("zebra")
    assert sound.search("zebra").status == "available"


def test_a_common_word_still_finds_its_records_beside_a_rare_one(task):
    task.archive([*(assistant(f"retry {n}") for n in range(450)), user("zebra"), user("okay")])
    assert "okay" in texts(task.search("retry"))
    found = texts(task.search("zebra retry"))
    assert found[0] == "zebra"
    assert sum(text.startswith("retry") for text in found) > 10
