"""The support agent works, its checks pass, and they find each bug that is planted in it."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.docs.test_service import service
from tests.model_server import completion, model_server

EXAMPLE = Path(__file__).parents[2] / "examples" / "support-agent"
STATEKEEL = Path(sys.executable).parent / "statekeel"
EXPLORE, SIMULATE = "explore checks:SYSTEM", "simulate checks:busy_day --runs 100 --seed 0"

# Each has the check that finds it, the rule that it breaks, and edits to the service alone.
BUGS = {
    "a rate limit after a cancellation is taken for no payment": (
        EXPLORE,
        "no_money_is_lost",
        ("agent.py", '"failed", "unknown"]', '"failed", "unknown", "busy"]'),
        (
            "agent.py",
            "    run = evolve(run, calls=run.calls -",
            '    if command.outcome == "busy" and run.ending == "done":\n'
            '        return Rejected("busy", "try again")\n'
            "    run = evolve(run, calls=run.calls -",
        ),
        (
            "handlers.py",
            "    if status == 429 or",
            '    if status == 429:\n        return Report(request.tool, "busy", at_ms)\n    if',
        ),
    ),
    "a refund has no idempotency key": (
        SIMULATE,
        "assertion",
        (
            "handlers.py",
            "attempt.key",
            "os.urandom(8).hex() if type(request) is Pay else attempt.key",
        ),
    ),
    "an approval races its expiry": (
        EXPLORE,
        "approved_in_time",
        ("agent.py", "command.at_ms >= run.asked_ms + DAY_MS", "False"),
    ),
    "a reservation is never released": (
        EXPLORE,
        "stopping_leaves_nothing",
        ("agent.py", "Release(run.id)", "Release(run.ticket)"),
    ),
    "two runs overspend together": (
        EXPLORE,
        "never_overspent",
        ("budget.py", "left = LIMIT - sum(budget.reserved.values())", "left = LIMIT"),
    ),
    "a handler retries for ever": (
        SIMULATE,
        "comes_to_rest",
        ("handlers.py", "InDoubt\n", "InDoubt, RateLimited\n"),
        (
            "handlers.py",
            "    if status == 429 or",
            "    if 400 <= status < 500:\n        return RateLimited()\n    if",
        ),
    ),
    "the machine retries for ever": (
        EXPLORE,
        "work_comes_to_rest",
        (
            "agent.py",
            '    elif run.ending == "done":\n',
            '    elif run.phase == "paying" and run.ending == "done":\n'
            '        return [evolve(run, phase="reserving")]\n'
            '    elif run.ending == "done":\n',
        ),
        (
            "agent.py",
            '"undoing"], Report, report, to=[',
            '"undoing"], Report, report, to=["reserving", ',
        ),
    ),
}


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLE, tmp_path / "copy", ignore=shutil.ignore_patterns(".*", "__*"))


def check(folder, words, cpu_seconds):
    """The limit is on CPU time, which a busy machine doesn't use up."""
    line = f'ulimit -t {cpu_seconds}; exec "$0" {words}'
    return subprocess.run(["sh", "-c", line, STATEKEEL], cwd=folder, capture_output=True, text=True)


@pytest.mark.slow
@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_found_within_ten_seconds(folder, bug):
    words, rule, *edits = BUGS[bug]
    for name, old, new in edits:
        text = (folder / name).read_text()
        assert text.count(old) == 1
        (folder / name).write_text(text.replace(old, new))
    done = check(folder, words, cpu_seconds=10)
    assert (done.returncode, done.stdout.partition(":")[0]) == (1, rule), done.stdout + done.stderr


@pytest.mark.slow
def test_the_correct_system_is_searched_completely_within_a_minute(folder):
    done = check(folder, EXPLORE, cpu_seconds=60)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "the search was complete for attempts < 3 (0 states lie at a bound)" in done.stdout
    assert "not reached" not in done.stdout


def test_the_real_handlers_survive_simulated_faults(folder):
    done = check(folder, SIMULATE.replace("100", "10"), cpu_seconds=60)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_service_has_under_300_lines_that_are_not_blank():
    texts = [path.read_text() for path in EXAMPLE.glob("*.py") if path.name != "checks.py"]
    assert 0 < sum(bool(line) for text in texts for line in text.splitlines()) < 300


@contextmanager
def worker(url, **settings):
    env = os.environ | {"STATEKEEL_STORE": url, **settings}
    with subprocess.Popen([STATEKEEL, "work", "handlers"], cwd=EXAMPLE, env=env) as process:
        try:
            yield
        finally:
            process.kill()


def reaches(call, run, *phases):
    with call.events(f"/runs/{run}", None) as message:
        for _ in range(12):  # A run has fewer changes, and a quiet stream has a ping now and then.
            if (state := json.loads(message().get("data", "{}"))).get("phase") in phases:
                return state
    pytest.fail(f"{run} never came to {phases}")


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def test_runs_share_the_budget_over_http_with_two_workers(new_url, kind):
    url, by = new_url(kind), {"by": "staff"}
    with service(url, "app:app", EXAMPLE) as call, worker(url), worker(url):
        for run in ("ann", "ann", "bob", "cy"):
            assert call(f"/runs/{run}", {"ticket": "I want my $60.10 back."})[0] == 200
            assert reaches(call, run, "waiting")["done"] == ["hold_order", "open_case"]
        assert call("/runs/ann/approve", by)[0] == call("/runs/ann/approve", by)[0] == 200
        assert reaches(call, "ann", "done")["refund"] == "60.10"
        call("/runs/bob/approve", by)
        assert reaches(call, "bob", "over_budget")["done"] == []
        call("/runs/cy/cancel", by)
        assert reaches(call, "cy", "cancelled")["done"] == []
        status, body = call("/runs/cy/approve", by)
        assert (status, body["detail"]["code"]) == (409, "wrong_phase")
        assert call(f"/runs/{'x' * 5000}", {"ticket": "Hello"})[0] == 422


@pytest.mark.slow
def test_a_real_endpoint_is_asked_again_after_a_bad_plan(new_url):
    url = new_url("sqlite")
    with model_server() as server:
        server.replies += [
            completion('{"tools": ["open_case"], "refund": "0.001"}'),
            completion('{"tools": ["open_case"], "refund": 12.5}'),
        ]
        model = {"SUPPORT_MODEL": "small", "OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": "none"}
        with service(url, "app:app", EXAMPLE) as call, worker(url, **model):
            call("/runs/ann", {"ticket": "It broke."})
            state = reaches(call, "ann", "waiting", "failed")
    assert (state["refund"], state["done"]) == ("12.5", ["open_case"])
    assert [body["messages"][1]["content"] for _, _, body in server.requests] == ["It broke."] * 2
