import pytest

from statekeel.core import DefinitionError, step
from statekeel.core.limits import LIMITS, Hold, Limit, Resume, Share, Usage, Use


def after(*commands):
    usage = Usage()
    for command in commands:
        usage = step(LIMITS, usage, command).state
    return usage


def test_places_are_shared_until_a_worker_frees_them_or_its_lease_lapses():
    limit, taken = Limit(at_once=5), Use(Share("a", 3, 1_000), 0, 1, 0)
    assert [after(taken).room(limit, "b", 1, 9, at_ms) for at_ms in (999, 1_000)] == [1, 4]
    assert after(taken).room(limit, "a", 6, 9, 0) == 0
    assert after(taken, Use(Share("a", 0, 1_000), 0, 1, 0)) == Usage()


def test_no_period_has_more_starts_than_the_limit_and_the_state_stays_small():
    limit, usage, starts = Limit(starts=700, per_ms=1_000), Usage(), []
    for at_ms in range(3_000):
        if usage.room(limit, "a", 0, 1, at_ms):
            assert at_ms >= usage.closed_until(limit, at_ms)
            usage = step(LIMITS, usage, Use(Share("a", 0, 0), 1, 1_000, at_ms)).state
            starts.append(at_ms)
        else:
            assert at_ms < usage.closed_until(limit, at_ms)
        assert len(usage.starts) <= 102
    assert len(starts) == 2_100
    assert all(later - first > 1_000 for first, later in zip(starts, starts[700:], strict=False))


def test_a_hold_is_never_shortened():
    usage = after(Hold(500), Hold(100))
    assert [usage.room(Limit(), "a", 0, 2, at_ms) for at_ms in (499, 500)] == [0, 2]
    assert usage.closed_until(Limit(), 0) == 500


def test_an_operator_ends_a_hold():
    assert after(Resume(), Hold(500), Resume()).room(Limit(), "a", 0, 2, 0) == 2


@pytest.mark.parametrize("numbers", [{"at_once": 0}, {"starts": 1.5}, {"per_ms": 0}])
def test_a_senseless_limit_is_refused(numbers):
    with pytest.raises(DefinitionError, match="whole numbers"):
        Limit(**numbers)
