import pytest

from statekeel.grade.breaker import Breaker, Outage


def after(reasons, breaker=None, stage=1):
    breaker = breaker or Breaker()
    for number, reason in enumerate(reasons):
        name = f"docs/{'abcdefghij'[number]}.md"
        breaker = breaker.failed(stage, name, reason.format(name=name, file=name[5:], n=number))
    return breaker


@pytest.mark.parametrize(
    "reason",
    [
        "exit 1: 401",
        "exit 1: 401 for request {n}Ev/x{name[5]}+/uE=",
        "exit 1: /work/{name}: no key for '{file}'",
        "2026-01-02T03:04:0{n}Z 503 after 1.{n} s (request req_{n}fa, 4096{n})",
    ],
)
def test_the_fifth_failure_for_one_reason_is_an_outage(reason):
    assert after([reason] * 4).outage is None
    assert after([reason] * 5).outage.stage == 1


def test_another_reason_or_a_pass_at_that_stage_starts_the_count_again():
    assert after(["HTTP 50{n}"] * 9).outage is None
    four = after(["down"] * 4)
    assert after(["down"] * 4, four.passed(1)).outage is None
    assert after(["down"], four, stage=2).outage is None
    assert after(["down"], four.passed(2)).outage == Outage(1, "down")


def test_only_more_of_a_full_streak_is_excused_and_the_first_outage_stands():
    five = after(["down"] * 5)
    assert not after(["down"] * 4).excuses(1, "z", "down")
    asked = [(1, "down"), (1, "bad"), (2, "down")]
    assert [five.excuses(stage, "z", reason) for stage, reason in asked] == [True, False, False]
    assert after(["bad"] * 5, five.passed(1)).outage == Outage(1, "down")
