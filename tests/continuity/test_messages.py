"""What is kept of each chat format, and how records get their ids."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statekeel.continuity import Limits
from statekeel.drivers.continuity import Continuity
from statekeel.host import connect
from tests.continuity.chat import assistant, call, filler, result, user

OPENAI = [
    {"role": "developer", "content": "SECRET"},
    user(
        [{"type": "text", "text": "Run it."}, {"type": "image_url", "image_url": {"url": "SECRET"}}]
    ),
    call("c1", "run", '{"path": "a.py"}') | {"content": "Running.", "reasoning_content": "SECRET"},
    result("c1", "Traceback", status="error"),
    user("SECRET", hidden=True),
    user("Use 17.", hidden=True, clarification=True),
]
ANTHROPIC = [
    {"role": "system", "content": "SECRET"},
    user([{"type": "text", "text": "Run it."}, {"type": "image", "source": {"data": "SECRET"}}]),
    assistant(
        [
            {"type": "thinking", "thinking": "SECRET"},
            {"type": "text", "text": "Running."},
            {"type": "tool_use", "id": "c1", "name": "run", "input": {"path": "a.py"}},
        ]
    ),
    user(
        [
            {
                "type": "tool_result",
                "tool_use_id": "c1",
                "is_error": True,
                "content": [{"type": "text", "text": "Traceback"}],
            }
        ]
    ),
    *OPENAI[-2:],
]


class Model:
    def __init__(self, fields):
        self.model_dump = lambda: fields


@pytest.mark.parametrize("messages", [OPENAI, ANTHROPIC, [*map(Model, OPENAI)]])
def test_what_was_said_is_kept_and_the_rest_is_counted(task, messages):
    pages = [*map(task.read, task.archive(messages).ids)]
    assert [(page.role, page.name, page.failed, page.text) for page in pages] == [
        ("user", "", False, "Run it."),
        ("assistant", "", False, 'Running.\nrun({"path": "a.py"})'),
        ("tool", "run", True, "Traceback"),
        ("user", "", False, "Use 17."),
    ]
    assert task.state().archive.dropped == 4
    found = task.search("SECRET")
    assert (found.hits, found.status) == ((), "available")


def kept(task, *messages):
    archived = task.archive(messages)
    assert archived.malformed == ()
    return [*map(task.read, archived.ids)]


def served(content):
    """The result of a tool that the provider runs itself."""
    return {"type": "web_fetch_tool_result", "tool_use_id": "s", "content": content}


def test_a_provider_s_own_tool_is_kept_in_order_with_its_failure(task):
    blocks = [
        {"type": "text", "text": "Looking."},
        {"type": "server_tool_use", "id": "s", "name": "web_fetch", "input": {}},
        served({"type": "web_fetch_tool_result_error"}),
        {"type": "document", "source": {"type": "text", "data": "The contract."}},
    ]
    assert [(each.name, each.failed, each.text) for each in kept(task, assistant(blocks))] == [
        ("", False, "Looking.\nweb_fetch({})"),
        ("web_fetch", True, '{"type": "web_fetch_tool_result_error"}'),
        ("", False, "The contract."),
    ]


@pytest.mark.parametrize(
    ("fields", "dropped"),
    [
        ({"encrypted_content": "SECRET"}, 0),
        ({"encrypted_stdout": "SECRET"}, 0),
        ({"content": {"type": "document", "source": {"type": "base64", "data": "SECRET"}}}, 1),
        ({"file_type": "image", "content": "SECRET"}, 1),
    ],
)
def test_a_provider_s_result_is_kept_without_its_files_and_ciphertext(task, fields, dropped):
    content = {"type": "some_result", "title": "Keels", **fields}
    (page,) = kept(task, assistant([served(content)]))
    assert ("Keels" in page.text, "SECRET" in page.text) == (True, False)
    assert task.state().archive.dropped == dropped
    # An SDK's object has a null for each field that its JSON leaves out.
    assert task.ids([assistant([Model(served({**content, "page_age": None}))])]) == [page.id]


def test_a_spoken_reply_is_kept_by_its_transcript(task):
    spoken = assistant(None, audio={"id": "a", "data": "SECRET", "transcript": "Use 17."})
    pages = kept(task, spoken, {"role": "assistant", "audio": {"id": "b"}})
    assert ([page.text for page in pages], task.state().archive.dropped) == (["Use 17."], 2)


@pytest.mark.parametrize(
    "kind", ["compaction", "fallback", "mcp_tool_listing", "tool_addition", "tool_removal", "audio"]
)
def test_what_nobody_said_is_counted_and_leaves_no_gap(task, kind):
    (page,) = kept(task, assistant([{"type": kind, "content": "SECRET"}, "Hello."]))
    assert (page.text, task.state().archive.dropped) == ("Hello.", 1)


ESCAPED = 'first\nzebra\t批量大小 café 🎉 "C:\\new"'


@pytest.mark.parametrize(
    "message",
    [
        call("c", "write", json.dumps({"text": ESCAPED})),
        assistant([{"type": "tool_use", "id": "c", "name": "write", "input": {"text": ESCAPED}}]),
        assistant([served({"type": "some_result", "stdout": ESCAPED})]),
        *(result("c", json.dumps(each)) for each in (ESCAPED, [[1, ESCAPED]], {"out": ESCAPED})),
        result("c", json.dumps({"cut": ESCAPED * 2})[:-30]),
        result("c", str({"out": ESCAPED})),
    ],
)
def test_words_are_found_behind_the_escapes_of_json(task, message):
    (page,) = kept(task, message)
    assert ("🎉" in page.text, "C:\\\\new" in page.text) == (True, True)
    assert [len(task.search(each).hits) for each in ("zebra", "批量", "cafe")] == [1, 1, 1]


@pytest.mark.parametrize("form", [str, json.dumps])
def test_words_are_found_behind_a_terminal_s_colours(task, form):
    kept(task, result("c", form("\x1b[01;31m\x1b[KFAILED\x1b[m zebra")))
    assert "FAILED zebra" in task.search("failed").hits[0].text


@pytest.mark.parametrize("text", ["C:\\new", '"""Doc."""\nprint("a\\n")', "[12:00] C:\\temp"])
def test_a_result_that_is_not_json_keeps_its_backslashes(task, text):
    assert kept(task, result("c", text))[0].text == text


@pytest.mark.parametrize(
    ("timestamp", "date"),
    [
        ("2021-03-04T23:30:59-05:00", "2021-03-04T23:30-05:00"),
        (1614900600, "2021-03-04T23:30Z"),
        (1614900600000, "2021-03-04T23:30Z"),
        *((each, "2023-05-08T13:56Z") for each in (None, "yesterday", float("nan"), 10**400)),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_record_has_its_own_date_or_else_the_compaction_s(task, timestamp, date):
    assert task.read(*task.archive([user("Hello", timestamp=timestamp)]).ids).date == date


def test_a_long_message_is_cut_flagged_and_read_in_pages(task):
    text = "".join(f"{n:05}" for n in range(4000))
    (id,) = task.archive([user(text)]).ids
    pages = [task.read(id, offset) for offset in range(0, 16_000, 4000)]
    assert "".join(page.text for page in pages) == text[:16_000]
    assert [page.next_offset for page in pages] == [4000, 8000, 12_000, None]
    assert (pages[0].cut, task.state().archive.cut) == (4000, 1)
    assert task.read(id, 16_000).code == task.read(id, -1).code == "invalid_page"


def test_the_largest_batch_fits_in_an_attachment(task):
    messages = [user("😀" * 16_001, name="😀" * 99, id=str(n)) for n in range(257)]
    assert task.archive(messages).stored == 257
    assert [len(batch.ids) for batch in task.state().archive.batches] == [256, 1]


def test_a_live_message_is_found_and_cited_and_keeps_its_id(task):
    task.archive([user("Begin."), assistant("Done.")])
    live = [user("Use the zebra crossing."), assistant("Done.")]
    ids = task.ids(live)
    assert task.search("zebra", live=live).hits[0].id == ids[0]
    assert task.note("plan", "Cross.", ids).code == "source_unavailable"
    task.note("plan", "Cross.", ids, live=live)
    assert task.render_notes().count('"live"') == 2
    assert task.archive(live[:1]).ids + task.archive([user("Next."), live[1]]).ids[1:] == tuple(ids)
    assert task.render_notes().count('"archived"') == 2


def test_identical_replies_stay_distinct(task):
    first = task.archive([user("A?"), assistant("Yes."), user("B?"), assistant("Yes.")])
    second = task.archive([user("C?"), assistant("Yes.")])
    named = [task.archive([assistant("Yes.", id=id)]) for id in ("m1", "m2")]
    assert len({id for each in (first, second, *named) for id in each.ids}) == 8
    assert len(task.state().archive.ids) == 8


@given(st.lists(st.sampled_from("abc"), min_size=1, max_size=12), st.data())
@settings(max_examples=60)
def test_a_growing_transcript_is_archived_once(replies, data):
    task = Continuity(connect("memory:")).task("t")
    task.enable(Limits(batches=3, batch_records=2))
    messages = [m for n, reply in enumerate(replies) for m in (user(f"{n}?"), assistant(reply))]
    ends = data.draw(st.lists(st.integers(1, len(messages)), max_size=6))
    assert sum(task.archive(messages[:n]).stored for n in sorted([*ends, 99])) == len(messages)
    held = [task.read(id).text for id in task.state().archive.ids]
    assert held == [each["content"] for each in messages[-len(held) :]]


def test_a_compaction_that_was_evicted_long_ago_is_not_stored_again(task):
    task.enable(Limits(batches=1))
    task.archive(filler(2))
    latest = task.archive(filler(2, start=2))
    assert task.archive(filler(2)).stored == 0
    assert tuple(task.state().archive.ids) == latest.ids


def looped():
    content = []
    content.append({"type": "document", "source": {"type": "content", "content": content}})
    return user(content)


@pytest.mark.parametrize(
    "bad", [None, "text", {"role": "wizard"}, {"role": "user"}, user(5), user([{}]), looped()]
)
def test_malformed_history_leaves_a_lasting_gap_and_the_rest_is_kept(task, bad):
    archived = task.archive([user("Before \ud83d\0."), bad, user("After.")])
    assert (archived.stored, [position for position, _ in archived.malformed]) == (2, [1])
    task.archive(filler(1))
    assert task.search("missing").status == "partially_expired"


@pytest.mark.parametrize("history", [None, "text", user("Not in a list.")])
def test_history_that_is_no_list_is_unavailable(task, history):
    assert task.archive(history).malformed
    assert task.search("list").status == "unavailable"
