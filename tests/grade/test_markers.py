import pytest
from hypothesis import given
from hypothesis import strategies as st

from statekeel.core import Rejected
from statekeel.grade import Finding, Viewpoint, check_fidelity, parse_markers

TEXT = """Here is my review.
LEVEL: INFO
[VIEWPOINT clarity]
Finding the term is hard, and the level of detail varies.
LEVEL: 3
Findings:
FINDING minor line=12: The term: used before it is defined.
FINDING note: 用語 is fine.
[END VIEWPOINT]
"""
FINDINGS = (
    Finding("minor", "The term: used before it is defined.", 12),
    Finding("note", "用語 is fine."),
)
CLARITY = Viewpoint("clarity", 3, FINDINGS)


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace("\n", "\x1b[0m\n\x1b[1;32m"),
        TEXT.replace("FINDING ", "FINDING\xa0"),
        TEXT.replace("\n", " \n\n  ").rstrip(),
        "\ufeff" + TEXT[TEXT.index("[") :],
        TEXT.replace("LEVEL", "Level").replace("FINDING m", "finding M").replace("END", "End"),
    ],
)
def test_markers_are_read_amid_other_text_however_it_was_saved(text):
    assert parse_markers(text) == (CLARITY,)


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("[VIEWPOINT a]|[VIEWPOINT b]", "line 2: nested VIEWPOINT marker"),
        ("text|[END VIEWPOINT]", "line 2: stray END"),
        ("text|[VIEWPOINT a]|LEVEL: 4", "line 2: unclosed"),
        ("only|prose", "line 2: no VIEWPOINT block"),
        ("[VIEWPOINT a]|[END VIEWPOINT]", "line 2: missing LEVEL"),
        ("[VIEWPOINT a]|LEVEL: 4|LEVEL: 4", "line 3: repeated LEVEL"),
        ("[VIEWPOINT a]|LEVEL: 3.5", "line 2: malformed LEVEL"),
        ("[VIEWPOINT a]|LEVEL: " + "9" * 5000, "line 2: malformed LEVEL"),
        ("[VIEWPOINT a]|FINDING severe: x", "line 2: malformed FINDING"),
        ("[VIEWPOINT a]|FINDING minor line=x: x", "line 2: malformed FINDING"),
        ("[VIEWPOINT a]|FINDING minor:", "line 2: malformed FINDING"),
        ("[VIEWPOINT a]|- FINDING blocker: x", "line 2: malformed FINDING"),
        ("[VIEWPOINT a]|1. **Finding (blocker):** x", "line 2: malformed FINDING"),
        ("[VIEWPOINT a]|Also, FINDING blocker: x", "line 2: malformed FINDING"),
        ("[VIEWPOINT a]|Finding blocker at line 3: x", "line 2: malformed FINDING"),
        ("[VIEWPOINT a]|Finding critical: x", "line 2: malformed FINDING"),
        ("[VIEWPOINT a]|FINDINGS: blocker - x", "line 2: malformed FINDING"),
        ("[VIEWPOINT a]|__FINDING__ blocker: x", "line 2: malformed FINDING"),
        (TEXT + "a) **FINDING blocker:** x", "line 10: malformed FINDING"),
        (
            TEXT + "[VIEWPOINT b] safety|LEVEL: 0|**[END VIEWPOINT]**",
            "line 12: malformed VIEWPOINT",
        ),
        ("FINDING blocker: x", "line 1: FINDING outside"),
        (TEXT + "**[VIEWPOINT b]**|LEVEL: 0|**[END VIEWPOINT]**", "line 10: malformed VIEWPOINT"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_could_lose_a_finding_is_refused_with_its_line(lines, complaint):
    assert parse_markers(lines.replace("|", "\n")).message.startswith(complaint)


@given(st.lists(st.sampled_from(TEXT.splitlines()) | st.text(max_size=20)))
def test_any_text_gives_viewpoints_or_a_rejection(lines):
    result = parse_markers("\n".join(lines))
    assert isinstance(result, Rejected) or len(result) == lines.count("[END VIEWPOINT]") > 0


OTHER = Viewpoint("other", 4)


@pytest.mark.parametrize(
    ("copy", "complaint"),
    [
        ([OTHER, Viewpoint("clarity", 3, FINDINGS[::-1])], None),
        ([OTHER], "was dropped"),
        ([OTHER, CLARITY, CLARITY], "was added"),
        ([OTHER, Viewpoint("clarity", 2, FINDINGS)], "has another level"),
        ([OTHER, Viewpoint("clarity", 3, FINDINGS[:1])], "has other findings"),
        ([OTHER, Viewpoint("clarity", 3, FINDINGS * 2)], "has other findings"),
    ],
)
def test_fidelity_allows_reordering_and_nothing_else(copy, complaint):
    difference = check_fidelity([CLARITY, OTHER], copy)
    assert (difference and difference.message) == (complaint and f"viewpoint 'clarity' {complaint}")
