"""Outputs in the styles of current models. They are model-written and model-labelled.

An item's `kind` is `clear` if a careful person reads exactly one grade in it, and then it has
`viewpoints`. Otherwise it is `ambiguous` or `broken`.
"""

import json
from pathlib import Path

import pytest

from statekeel.core import Rejected
from statekeel.grade import Rubric, assess, parse_answer


@pytest.mark.parametrize(("name", "least_read"), [("first", 106), ("second", 54), ("third", 110)])
def test_none_is_misread_and_no_fewer_are_read(name, least_read):
    read = 0
    for line in (Path(__file__).with_name("outputs") / f"{name}.jsonl").read_bytes().splitlines():
        item = json.loads(line)
        answer = parse_answer(item["text"])
        if isinstance(answer, Rejected) or isinstance(grade := assess(answer, Rubric()), Rejected):
            continue
        if item["kind"] != "clear":
            assert grade.verdict != "pass", item["id"]
            continue
        read += 1
        for got, wanted in zip(answer, item["viewpoints"], strict=True):
            # With no rubric to spell it, an id keeps the letter case that it was written in.
            assert (got.id.lower(), got.level) == (wanted["id"], wanted["level"]), item["id"]
            for finding, label in zip(got.findings, wanted["findings"], strict=True):
                assert (finding.severity, finding.line) == (label["severity"], label["line"])
                # A suggestion under a finding stays with it, and the labels leave that out.
                assert finding.message.startswith(label["message"]), item["id"]
    assert read >= least_read
