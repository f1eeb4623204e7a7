import pytest

from statekeel.drivers.grade.front_matter import hash_ignoring
from statekeel.grade import content_hash

BODY = "# Title\n\nText.\n"
PLAIN = f"---\ntitle: One\nreview:\n  owner: docs\ntags: [a, b]\n---\n{BODY}"


def digest(text):
    return hash_ignoring(["review.grade"], text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (PLAIN, PLAIN.replace("  owner", "  grade:\n    score: 9\n    notes: [x]\n  owner")),
        (PLAIN, PLAIN.replace("tags", "review.grade: 9\ntags")),
        (
            PLAIN,
            f"---\nreview: {{grade: 9, owner: 'docs'}}\ntags:\n- a\n- b\ntitle: One\n---\n\n{BODY}",
        ),
        (PLAIN, "\ufeff" + PLAIN.replace("\n", "\r\n")),
        (BODY, f"---\nreview:\n  grade: 9\n---\n\n{BODY}"),
        (f"---\n---\n{BODY}", f"---\nreview:\n  grade: 9\n---\n{BODY}"),
        (f"---\nreview:\n---\n{BODY}", f"---\nreview:\n  grade: 9\n---\n{BODY}"),
    ],
    ids=range(7),
)
def test_writing_the_grade_back_changes_nothing(before, after):
    assert digest(before) == digest(after)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("One", "Two"),
        ("docs", "ops"),
        ("a, b", "b, a"),
        ("Text", "Test"),
        ("tags", "grade: 1\ntags"),
    ],
)
def test_any_other_edit_does(old, new):
    assert digest(PLAIN) != digest(PLAIN.replace(old, new))


@pytest.mark.parametrize(
    "block",
    [
        "# A heading between two rules",
        "Prose",
        "a: [unclosed",
        "a: " + "[" * 99_999,
        "[a]: b",
        "a: \udcff",
    ],
    ids=range(6),
)
def test_what_is_not_a_yaml_mapping_is_hashed_as_text(block):
    text = f"---\n{block}\n---\n{BODY}"
    assert digest(text) == content_hash(text)


def test_aliases_are_not_expanded():
    laughs = "".join(f"k{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(200))
    first, second = (f"---\nk0: &a0 {word}\n{laughs}---\n" for word in ("ha", "ho"))
    assert digest(first) != digest(second)
