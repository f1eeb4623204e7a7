"""The JavaScript examples, and what `conform` makes of faults in the port."""

import json
import os
import subprocess
import sys

import pytest

from statekeel import check, grade
from statekeel.check.porting import conforming
from tests.porting.js_faults import FAULTS, LONG_FAULT, PORT, planted


def conform(node, script, steps=40_000):
    return check.conform(grade.MACHINE, [node, str(script)], steps=steps, seconds=300, timeout=60)


def test_the_port_conforms(node):
    result = conform(node, PORT / "serve.mjs", 10_000)
    assert (result.mismatch, result.fuzzed_steps, result.skipped) == (None, 10_000, 0)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_one_line_fault_is_caught_with_a_short_trace(node, tmp_path, fault):
    mismatch = conform(node, planted(tmp_path, *FAULTS[fault])).mismatch
    assert mismatch.kind == "difference"
    assert len(mismatch.commands) <= 12


def test_a_cap_that_only_a_long_trace_reaches_is_tested(node, tmp_path, monkeypatch):
    monkeypatch.setattr(conforming, "_SHRINK_SECONDS", 0)
    mismatch = conform(node, planted(tmp_path, *LONG_FAULT)).mismatch
    assert mismatch.differences[0].field == "state.regrades[0]"


def test_the_field_is_named_and_the_request_alone_shows_the_fault(node, tmp_path):
    script = planted(tmp_path, *FAULTS["the cap is one too high"])
    mismatch = conform(node, script).mismatch
    assert mismatch.differences == (
        conforming.Difference("state.phase", kernel='"exhausted"', port='"failed"'),
    )
    done = subprocess.run([node, script], input=mismatch.request, capture_output=True, text=True)
    assert json.loads(done.stdout)["state"]["phase"] == "failed"


def test_a_node_host_uses_the_kernel_as_a_subprocess(node):
    env = os.environ | {"PATH": os.path.dirname(sys.executable)}
    done = subprocess.run([node, PORT.parent / "host.mjs"], env=env, capture_output=True, text=True)
    assert done.stdout == "Begin: ready\nClaim: running\nReset: wrong_phase\nReport: complete\n"
