import pytest

from statekeel.grade import Category, Finding, Gate, Rubric, Viewpoint, assess, content_hash


def viewpoint(name, level, *severities):
    severities = severities or (("note",) if level < 4 else ())
    return Viewpoint(name, level, tuple(Finding(each, "Because.") for each in severities))


def test_halves_round_up_in_categories_and_in_the_score():
    levels = {"a": [4, 4], "b": [2, 1], "c": [4, 0], "d": [4, 2, 4]}
    categories = tuple(
        Category(name, weight, tuple(f"{name}{index}" for index in range(len(levels[name]))))
        for name, weight in zip(levels, (20, 20, 35, 25), strict=True)
    )
    given = [viewpoint(f"{n}{i}", level) for n in levels for i, level in enumerate(levels[n])]
    grade = assess(given, Rubric(categories))
    assert (grade.category_scores, grade.score) == ((100, 38, 50, 83), 66)
    assert assess([viewpoint("a", 3), viewpoint("b", 2)], Rubric()).score == 63
    halves = Rubric((Category("x", 1, ("a",)), Category("y", 1, ("b",))))
    assert assess([viewpoint("a", 3), viewpoint("b", 2)], halves).score == 63


@pytest.mark.parametrize(
    ("severities", "cap"),
    [
        (["note", "blocker"], 0),
        (["major", "major"], 1),
        (["major", "minor"], 2),
        (["minor", "minor"], 3),
    ],
)
def test_findings_cap_the_level(severities, cap):
    assert assess([viewpoint("a", cap, *severities)], Rubric()).score == cap * 25
    refusal = assess([viewpoint("a", cap + 1, *severities)], Rubric())
    assert refusal.message == f"viewpoint 'a': finding severity caps level at {cap}"


@pytest.mark.parametrize(
    ("worst", "pass_score", "verdict"),
    [
        (viewpoint("z", 0, "blocker"), 0, "fail"),
        (viewpoint("z", 2, "major"), 0, "needs-work"),
        (viewpoint("z", 3, "minor"), 88, "pass"),
        (viewpoint("z", 3, "minor"), 89, "needs-work"),
        (viewpoint("z", 4, "note"), 100, "pass"),
    ],
)
def test_the_verdict_follows_the_worst_finding_and_the_score(worst, pass_score, verdict):
    assert assess([viewpoint("a", 4), worst], Rubric((), pass_score)).verdict == verdict


AB = Rubric((Category("all", 1, ("a", "b")),))


@pytest.mark.parametrize(
    ("given", "rubric", "complaint"),
    [
        ([], Rubric(), "no viewpoint"),
        ([Viewpoint("a", 3)], Rubric(), "below 4 needs a finding"),
        ([Viewpoint("a", 5)], Rubric(), "not from 0 to 4"),
        ([viewpoint("a", -1)], Rubric(), "not from 0 to 4"),
        ([Viewpoint(" ", 4)], Rubric(), "needs a name"),
        ([Viewpoint("a", 4, (Finding("note", " "),))], Rubric(), "needs a message"),
        ([Viewpoint("a", 4, (Finding("note", "x", 0),))], Rubric(), "counts from 1"),
        ([Viewpoint("a", 4)] * 2, Rubric(), "'a' is given twice"),
        ([Viewpoint("a", 4)], AB, "'b' is missing"),
        ([Viewpoint(name, 4) for name in "abc"], AB, "'c' is not in the rubric"),
        ([Viewpoint("a", 4)], Rubric((Category("x", 0, ("a",)),)), "positive weight"),
        ([Viewpoint("a", 4)], Rubric(AB.categories * 2), "has viewpoint 'a' twice"),
    ],
)
def test_an_invalid_grade_is_refused(given, rubric, complaint):
    assert complaint in assess(given, rubric).message


def test_a_gate_reads_the_verdict_the_score_and_the_findings():
    grade = assess([viewpoint("a", 4, "note"), viewpoint("b", 3, "minor")], Rubric())
    assert Gate("pass", 88, 2).admits(grade)
    assert not Gate("fail", 88, 2).admits(grade)
    assert not Gate("pass", 89, 2).admits(grade)
    assert not Gate("pass", 88, 1).admits(grade)
    assert Gate("pass", 100, 0).admits(None)


def test_the_content_hash_is_sha256_of_the_text_however_it_was_saved():
    digest = "911169ddaaf146aff539f58c26c489af3b892dff0fe283c1c264c65ae5aa59a2"
    assert content_hash("a\nb\n") == content_hash("\ufeffa\r\nb\r\n") == digest
