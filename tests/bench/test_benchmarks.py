"""The benchmarks' own machinery. Nothing here depends on how long anything takes."""

import ast
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from benchmarks import page, results
from benchmarks.__main__ import GROUPS
from benchmarks.case import Case, Contender, call
from benchmarks.chart import chart
from benchmarks.running import ROOT, Failed, Runner

CASES = [case for cases in GROUPS.values() for case in cases]
STEPS = call("ours:steps")


def tables(*contenders, **rates):
    case = Case("A <case>", "steps", 1, contenders)
    outcomes = {
        name: [{"rates": {"": rate}, "notes": {}, "peak_bytes": 9 << 20} for rate in own]
        for name, own in rates.items()
    }
    return list(results.tables("targets", case, outcomes))


def test_every_case_names_functions_and_rivals_that_exist():
    assert len({case.title for case in CASES}) == len(CASES)
    for case in CASES:
        names = [each.name for each in case.contenders]
        assert len(set(names)) == len(names)
        for each in case.contenders:
            assert each.against in (None, *names)
            for named in filter(None, (each.call, each.fixture)):
                # Read, and not imported, since the peers may not be installed.
                module, function = named.function.split(":")
                source = Path(ROOT, "benchmarks", *module.split(".")).with_suffix(".py").read_text()
                assert function in {getattr(node, "name", "") for node in ast.parse(source).body}


def test_a_ratio_is_taken_within_each_round_and_judged_by_its_median():
    (table,) = tables(
        Contender("statekeel", STEPS, max_mib=8),
        Contender("slow", STEPS, at_least=3),
        Contender("slower", STEPS, against="slow", at_most=1.5),
        statekeel=[100, 200, 900],
        slow=[20, 100, 300],
        slower=[10, 100, 100],
    )
    assert [results.cells(table, row)[1:4] for row in table["rows"]] == [
        ("200", "", "≤ 8 MiB MISSED"),
        ("100", "3.00 (2.00 to 5.00)", "≥ 3 met"),
        ("100", "2.00 (1.00 to 3.00), of slow", "≤ 1.5 MISSED"),
    ]


def test_the_page_and_the_chart_own_up_to_a_peer_that_is_ahead():
    found = tables(
        Contender("statekeel", STEPS),
        Contender("behind", STEPS, peer=True, at_least=2),
        Contender("ahead", STEPS, peer=True, at_least=2),
        statekeel=[100],
        behind=[10],
        ahead=[125],
    )
    setting = {"system": "Linux", "cores": 2, "load": 9, "versions": {"Python": "3"}}
    fresh = page.refreshed((ROOT / "docs/performance.md").read_text(), setting, found)
    assert "| A <case> | ahead | statekeel | 1.25 |" in fresh
    assert "| ahead | 125 | 0.800 | 9 |" in fresh
    assert "overloaded" in fresh
    assert page.refreshed(fresh, setting, found) == fresh
    drawn = set(ElementTree.fromstring(chart(found)).itertext())
    assert drawn >= {"A <case> · ahead", "0.800"}


def test_a_contender_runs_on_its_fixture_and_fails_if_the_work_was_not_done():
    def case(fixture):
        loading = Contender("x", call("growth:load_all", store="sqlite"), fixture=fixture)
        return Case("Loading", "streams", 5, [loading])

    with Runner() as runner:
        (outcome,) = runner.run(case(call("growth:widen", store="sqlite")), 1)["x"]
        assert list(outcome["rates"]) == [""]
        assert outcome["peak_bytes"] > 2**20
        with pytest.raises(Failed, match="assert written == "):
            runner.run(case(call("growth:deepen", store="sqlite")), 1)


def test_our_side_of_each_comparison_with_peers_still_runs():
    ours = {
        each.call.function: replace(each, name=each.call.function, documents=None)
        for case in GROUPS["targets"]
        for each in case.contenders
        if each.call.function.startswith("ours:")
        and each.call.options.get("store", "sqlite") == "sqlite"
    }
    with Runner() as runner:
        outcomes = runner.run(Case("Ours", "steps", 100, list(ours.values())), 1)
    assert outcomes.keys() >= {"ours:steps", "ours:stored", "ours:batched", "ours:replay"}
