import pytest
from hypothesis import given
from hypothesis import strategies as st

from statekeel.evidence import count_phrases, is_correction, named_in, weights
from tests.evidence import training

ID = "mem_" + "0123456789abcdef" * 2

PHRASES = [
    *("不对", "错了", "不是", "不是这样", "反了", "纠正", "过时", "失效", "别再用", "作废", "不對"),
    *("wrong", "incorrect", "not right", "actually no", "outdated", "deprecated", "obsolete"),
    *("disagree", "I disagree", "違います", "ちがう", "間違っています"),
]
CORRECTIONS = {
    "a verdict": ["The port is wrong.", "That's wrong because we moved.", "那个地址已经失效"],
    "a no and a fact": ["no, it's 8080", "My name is Sam not Tom", "你搞错了吧？"],
    "a contrast": ["It's Tuesday, not Monday.", "不是周一,是周二", "月曜じゃなくて、火曜です"],
    "a reproach": ["你怎么又记错了?", "That's wrong, isn't it?"],
    "after a supposition's sentence": ["If in doubt, ask. That is outdated."],
    "with a plea for advice": ["That's wrong. How do I really do it?", "你说错了,到底怎么配"],
    "before other words": ["不对 abc", "不是 main", "不对😡", f"{ID} wrong", "actually no it's 8"],
    "of a quotation": ['"Port 80" is wrong', "`make all` 已经废弃了"],
    "of an id": [f"{ID} is wrong", f"{ID}不对", f"{ID} 错了", f"{ID} and {ID} are wrong"],
    "in other widths and cases": ["\uff37\uff32\uff2f\uff2e\uff27", "That\u2019s NOT right"],
    "with pauses for commas": ["不对 端口是 80", "wrong - it is 80", "**Wrong**", "\ufeff不对\r\n"],
}
OTHERS = {
    "a question": ["对不对", "是不是", "Is that wrong", "这个过时了吗", "違いますか", "Wrong?"],
    "a negation": [
        "nothing wrong",
        "It isn't wrong.",
        "没有过时",
        "間違いない",
        "I don't disagree",
    ],
    "a quotation": ['Print "that is wrong".', "他写了“不对”", "「違います」の意味", "> wrong\nok"],
    "code": ["```\nwrong\n```", "```\nwrong", "`wrong`", "x = 1  # this is wrong", "    wrong"],
    "a substring": ["通过时", "违反了", "不对称", "It is wrongly named", "他不对外开放"],
    "a supposition": ["If it fails, the key is wrong.", "如果不对,就回滚", "もし違うなら教えて"],
    "a report": ["My boss says it is wrong.", "同事说这个不对"],
    "an instruction": ["Flag entries that are outdated.", "帮我看看哪个写错了"],
    "one's own mistake": ["I was wrong.", "我搞错了", "私の勘違いです"],
    "a plea for advice": ["The total is wrong. How do I debug it?", "结果不对,怎么排查"],
    "thanks": ["Great, that fixed it. The path was wrong.", "好了，原来是路径不对"],
    "a pasted error": ["npm WARN: lockfile is out of date", "TypeError: that is wrong"],
    "a complaint about something else": ["这个页面的样式不对，帮我改一下"],
    "a plain fact": ["It's 8080.", "端口是8080"],
    "nothing": ["", " \n", ",,,", ID],
}


@pytest.mark.parametrize("text", PHRASES)
def test_a_phrase_alone_is_a_correction(text):
    assert count_phrases(text) == 1


@pytest.mark.parametrize("rule", CORRECTIONS)
def test_these_are_corrections(rule):
    assert [text for text in CORRECTIONS[rule] if not is_correction(text)] == []


@pytest.mark.parametrize("rule", OTHERS)
def test_these_are_not(rule):
    assert [text for text in OTHERS[rule] if is_correction(text)] == []


def test_each_clause_counts():
    assert count_phrases("Wrong. That note is outdated, and thanks anyway.") == 2


@given(st.lists(st.sampled_from([*PHRASES, *" ,.\n'\"?"]) | st.text(max_size=3)).map("".join))
def test_nothing_in_a_code_block_is_a_correction(text):
    assert count_phrases(text) >= 0
    assert not is_correction(f"```\n{text.replace('`', '').replace(chr(0xFF40), '')}\n```")


def test_an_id_is_mem_and_exactly_32_lower_case_hex_digits():
    other = "mem_" + "f" * 32
    assert named_in(f"看{other}和 ({ID}), memory:{other}") == (other, ID)
    assert named_in(f"{ID}0 {ID[:-1]} {ID.upper()} x{ID} {ID}_2 {ID}A") == ()


def test_a_long_message_is_judged_by_how_it_opens():
    rest = " We met in May, and it rained." * 10_000
    assert [is_correction(each + rest) for each in ("That's wrong.", "Hello.")] == [True, False]


def test_precision_and_recall_on_the_held_out_messages():
    # The manual quotes these. They are a fair measure only while nothing is fitted to them.
    rows = training.messages("held-out")
    learned = {row["text"] for row in training.messages("training", "independent")}
    found = [row["correction"] for row in rows if is_correction(row["text"])]
    assert learned.isdisjoint(row["text"] for row in rows)
    assert sum(found) / len(found) >= 0.97
    assert sum(found) / sum(row["correction"] for row in rows) >= 0.77


def test_the_weights_were_learned_from_today_s_features():
    examples = map(training.example, training.messages("training", "independent"))
    features = {name for each, _ in examples for name in each or ()}
    weighed = {name for line in weights.WEIGHTS.splitlines() for name in line.split()[1:]}
    assert weighed <= features, "run `python -m tests.evidence.training`"
