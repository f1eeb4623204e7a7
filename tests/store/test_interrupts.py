"""A signal that raises, at each point of a call in turn."""

import gc
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count

import pytest

from statekeel.host import connect, drafts
from statekeel.host.verifying import verify
from statekeel.store import waiting
from statekeel.store.interrupts import is_interrupt
from tests.bank import BANK, Add


class SoftTimeLimit(TimeoutError):
    """The hardest kind to let through, being both an `Exception` and an `OSError`."""


def raise_time_limit(number, frame):
    raise SoftTimeLimit


@contextmanager
def handling(handler):
    previous = signal.signal(signal.SIGUSR1, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGUSR1, previous)


def interrupted(point, call):
    """Send the signal at the `point`th place where Python handles one, and tell if it got there."""
    places, sent = count(), []

    def profile(frame, event, argument):
        if event in ("call", "c_return") and next(places) == point:
            sent.append(f"{frame.f_code.co_filename}:{frame.f_lineno}")
            signal.raise_signal(signal.SIGUSR1)

    try:
        sys.setprofile(profile)
        call()
        sys.setprofile(None)
    except SoftTimeLimit:
        return True
    finally:
        sys.setprofile(None)
    assert not sent, "it was swallowed"
    return False


def lone_command(db, number):
    db.repository(BANK).execute("x", Add(1), command_id=str(number))


def whole_batch(db, number):
    def work(batch):
        batch.execute(BANK, "x", Add(1), command_id=str(number), attachments={"key": b"content"})
        batch.execute(BANK, "y", Add(1), command_id=str(number))
        batch.execute(BANK, "y", Add(0), command_id=f"no-op {number}")

    db.atomically(work)


# An interrupt that comes as a file or a connection is being opened leaves it to the collector.
@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize(
    ("kind", "call"),
    [
        *[(kind, lone_command) for kind in ("memory", "file", "sqlite")],
        pytest.param("postgres", lone_command, marks=pytest.mark.slow),
        *[
            pytest.param(kind, whole_batch, marks=pytest.mark.slow)
            for kind in ("memory", "file", "sqlite", "postgres")
        ],
    ],
)
def test_it_reaches_the_caller_holds_up_nobody_and_tears_nothing(
    new_url, open_again, monkeypatch, kind, call
):
    monkeypatch.setattr(waiting, "BUSY_SECONDS", 10)
    monkeypatch.setattr(drafts, "SNAPSHOT_EVERY", 2 if call is whole_batch else 10**6)
    url = new_url(kind)
    db, rival = (connect(open_again(url)) for _ in range(2))
    accounts, point = rival.repository(BANK), 0
    call(db, -1)
    with handling(raise_time_limit), ThreadPoolExecutor(1) as other_thread:
        for number in count():
            if call is whole_batch:
                accounts.execute("x", Add(1))  # So that the call has a second pass.
            landed = interrupted(point, partial(call, db, number))
            if call is whole_batch:
                ids = [("bank", "x", str(number)), ("bank", "y", f"no-op {number}")]
                assert len({each is None for each in rival._store.find(ids)}) == 1
            accounts.execute("free", Add(1))
            other_thread.submit(call, db, number).result(30)
            if not landed:
                break
            point += 1 if call is lone_command or kind == "memory" else 3
    assert point > 80
    assert accounts.get("y" if call is whole_batch else "x").balance == number + 2
    assert [each for each in verify(db._store, [BANK]) if each.problem] == []


@pytest.mark.parametrize("kind", ["file", "sqlite", "postgres"])
def test_a_dropped_connection_runs_no_finalizer_that_could_swallow_one(new_url, kind):
    def profile(frame, event, argument):
        code = frame.f_code
        if event == "call" and code.co_qualname.endswith(("__del__", "<locals>.remove")):
            finalizers.append(code.co_qualname)

    db, finalizers = connect(new_url(kind)), []
    lone_command(db, 0)
    gc.collect()
    sys.setprofile(profile)
    try:
        db.close()
        gc.collect()
    finally:
        sys.setprofile(None)
    assert finalizers == []


def test_an_interrupt_is_told_from_an_error_however_its_handler_is_written():
    class Handler:
        def __call__(self, *arguments):
            raise_time_limit(0, None)

    def with_more(limit, number, frame):
        raise SoftTimeLimit

    for handler in (raise_time_limit, Handler(), partial(with_more, 9), lambda *_: 1 / 0):
        with handling(handler), pytest.raises((SoftTimeLimit, ZeroDivisionError)) as caught:
            signal.raise_signal(signal.SIGUSR1)
        assert is_interrupt(caught.value)
    with pytest.raises(SoftTimeLimit) as caught:
        raise_time_limit(0, None)
    assert (is_interrupt(caught.value), is_interrupt(KeyboardInterrupt())) == (False, True)
