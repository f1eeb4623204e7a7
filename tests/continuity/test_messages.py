"""What is kept of each chat format, and how records get their ids."""

import json
from base64 import b64encode, encodebytes, urlsafe_b64encode
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from statekeel.continuity import Limits
from statekeel.drivers.continuity import Continuity
from statekeel.drivers.continuity.messages.history import History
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


def whole(task, id):
    """A message's pages, read as a model would."""
    pages = [task.read(id)]
    while (last := pages[-1]).next_offset or last.next_id:
        pages.append(
            task.read(last.id, last.next_offset) if last.next_offset else task.read(last.next_id)
        )
    return pages


def test_a_long_message_is_split_and_all_of_it_is_found_and_read(task):
    log = "".join(f"tests/test_{n}.py::test_it PASSED\n" for n in range(750)) + "FAILED: deadlock"
    messages = [call("c", "pytest", "{}"), result("c", log, status="error")]
    live = task.search("deadlock", live=messages).hits[0]
    _, first, second = task.archive(messages).ids
    found = task.search("deadlock")
    assert (found.status, found.hits[0].id, live.id) == ("available", second, f"{first}-2")
    assert (found.hits[0].name, found.hits[0].failed) == ("pytest", True)
    assert "".join(page.text for page in whole(task, first)) == log
    assert task.read(second).text.startswith("tests/")
    assert task.read(first, 16_000).code == task.read(first, -1).code == "invalid_page"
    assert task.archive([*messages, user("Why?")]).stored == 1


@given(st.text("ab .\n", min_size=1, max_size=40), st.integers(1, 400), st.integers(1, 30))
@settings(max_examples=25)
def test_the_parts_have_all_of_a_message_or_say_what_is_left_out(words, times, chars):
    task, text = Continuity(connect("memory:")).task("t"), words * times
    task.enable(Limits(record_chars=chars))
    parts, at = History([user(text)]).records(task.state(), None).values(), 0
    for part in parts:
        assert text.startswith(part.text, at)
        assert 0 < len(part.text) <= chars
        at += len(part.text) + part.cut
    assert (at, len(parts) <= 256) == (len(text), True)
    is_cut = any(part.cut for part in parts)
    assert (task.search("a", live=[user(text)]).status != "available") == is_cut
    task.archive([user(text)])
    assert (task.search("a").status != "available") == is_cut


def test_the_largest_batch_fits_in_an_attachment(task):
    messages = [user("😀" * 16_000, name="😀" * 99, id=str(n)) for n in range(257)]
    assert task.archive(messages).stored == 257
    assert [len(batch.ids) for batch in task.state().archive.batches] == [256, 1]


def test_messages_that_are_archived_one_at_a_time_are_all_kept(task):
    talk = [m for n in range(20) for m in (assistant(f"Delete table {n}?"), user("yes"))]
    assert [task.archive([each]).stored for each in talk] == [1] * 40
    assert task.archive(talk[-1:]).stored == 0  # A retry.
    assert task.archive([user("yes"), assistant("Deleting.")]).stored == 2
    assert task.archive(talk[:2]).stored == 2
    assert task.search("table 0").status == "available"


def test_a_result_that_is_apart_from_its_call_keeps_its_tool_s_name(db, task):
    task.archive([call("c1", "migrate", "{}"), call("c2", "history_search", "{}")])
    task.archive(filler(3))
    later, results = Continuity(db).task("t"), [result("c1", "zebra"), result("c2", "yak")]
    assert later.search("zebra", live=results).hits[0].name == "migrate"
    assert [each.name for each in kept(later, *results)] == ["migrate", "history_search"]
    assert later.search("yak").hits == ()


def test_a_search_says_which_live_messages_it_could_not_read(task, caplog):
    task.archive(filler(1))
    found = task.search("zebra", live=[user("Hello."), {"role": "user", "parts": ["A zebra."]}])
    assert (found.status, [position for position, _ in found.malformed]) == (
        "partially_expired",
        [1],
    )
    assert "1 live messages" in caplog.text
    assert task.search("zebra").status == "available"


NOISE = Random(0).randbytes(30_000)
BASE64 = b64encode(NOISE).decode()
SHORT = BASE64[:100]


@pytest.mark.parametrize(
    "part",
    [
        {
            "type": "resource",
            "resource": {"uri": "a.pdf", "mimeType": "application/pdf", "blob": SHORT},
        },
        {"type": "video_url", "video_url": {"url": f"data:video/mp4;base64,{SHORT}"}},
        {"type": "hologram", "mime_type": "model/gltf", "data": SHORT},
        {"type": "scan", "inline_data": {"mime_type": "image/png", "data": SHORT}},
        NOISE,
        BASE64,
        f"![plot](data:image/png;base64,{SHORT})",
        json.dumps({"screenshot": BASE64}).replace("/", "\\/"),
        json.dumps({"file": encodebytes(NOISE).decode()}),
        urlsafe_b64encode(NOISE).decode(),
        NOISE.hex(),
        NOISE.decode("latin-1"),
        repr(NOISE),
    ],
    ids=lambda part: ascii(part)[:24],
)
@pytest.mark.parametrize("make", [user, lambda content: result("c", content)])
def test_binary_data_is_dropped_and_counted_and_the_text_beside_it_is_kept(task, part, make):
    (page,) = kept(task, make([part, {"type": "text", "text": "The total is 420."}]))
    assert page.text.endswith("The total is 420.")
    assert SHORT[:40] not in page.text
    assert (page.next_offset, task.state().archive.dropped > 0) == (None, True)


@pytest.mark.parametrize(
    "text",
    [
        "ACGTacgt" * 400,
        "31415926" * 400,
        "-" * 3000,
        "\n".join(NOISE[n : n + 32].hex() for n in range(40)),
        f"ssh-rsa {BASE64[:716]} me@laptop " + "and so on " * 40,
        "35=D\x0149=A\x01" * 200,
        json.dumps({"type": "file", "path": "a.py"}),
    ],
    ids=lambda text: ascii(text)[:24],
)
def test_text_that_only_looks_like_binary_data_is_kept(task, text):
    assert kept(task, result("c", text))[0].text == text


def test_text_in_base64_is_found(task):
    encoded = b64encode(b"Invoice 420 is overdue. " * 60).decode()
    resource = {"type": "resource", "resource": {"uri": "a.txt", "blob": encoded[:32]}}
    pages = kept(task, result("c", json.dumps({"content": encoded})), result("d", [resource]))
    assert ["Invoice 420" in page.text for page in pages] == [True, True]


@pytest.mark.parametrize(
    "message",
    [
        {"role": "user", "parts": [{"text": "Gemini"}]},
        user([{"text": "Bedrock"}]),
        user([{"type": "text", "content": "OpenTelemetry"}]),
        assistant("Vercel", toolInvocations=[{"toolName": "run", "args": {}}]),
        assistant("Cohere", tool_calls=[{"name": "run", "parameters": {"a": 1}}]),
        {"role": "tool", "result": "Ours"},
        {"type": "item_reference", "id": "msg_1"},
        {"kind": "request", "parts": [{"part_kind": "novel", "content": "x"}]},
    ],
)
def test_an_unknown_shape_is_reported(task, message):
    assert task.archive([message]).malformed


WORDS = st.sampled_from(
    [
        "role",
        "content",
        "type",
        "kind",
        "parts",
        "part_kind",
        "data",
        "tool_calls",
        "args",
        "id",
        "timestamp",
        "output",
        "text",
        "user",
        "tool",
        "ai",
        "human",
        "request",
        "response",
        "tool-return",
        "function_call",
        "shell_call_output",
        "blob",
        "uri",
        "base64",
        "source",
        "additional_kwargs",
        "non_standard",
        "value",
        "document",
        "mimeType",
        "audio",
    ]
)
ANYTHING = st.recursive(
    WORDS | st.none() | st.integers() | st.binary(max_size=2) | st.text(max_size=2),
    lambda each: st.lists(each, max_size=3) | st.dictionaries(WORDS, each, max_size=4),
    max_leaves=8,
)
SHAPES = st.sampled_from([user(""), result("c", ""), {"type": "ai"}, {"kind": "request"}, {}])


@given(SHAPES, st.dictionaries(WORDS, ANYTHING, max_size=3))
@settings(max_examples=150)
def test_no_message_makes_archiving_raise(shape, fields):
    task = Continuity(connect("memory:")).task("t")
    task.enable()
    assert task.archive([shape | fields]).error is None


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
    task.enable(Limits(1, 3))
    task.archive(filler(3))
    latest = task.archive(filler(3, start=3))
    assert task.archive(filler(3)).stored == 0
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


@pytest.mark.parametrize("history", [None, "text", b"[]"])
def test_history_that_is_no_list_is_unavailable(task, history):
    assert task.archive(history).malformed[0][1].endswith(f"got {type(history).__name__}")
    assert task.search("list").status == "unavailable"
