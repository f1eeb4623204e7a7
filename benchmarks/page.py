"""`python -m benchmarks.page --help`"""

import json
import re
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import TextIO

import click

from benchmarks.__main__ import GROUPS
from benchmarks.chart import chart
from benchmarks.results import cells, figure

_DOCS = Path(__file__).parents[1] / "docs"


def _table(tables: Iterable[dict]) -> str:
    lines = [
        "| Case | Contender | A second | First ÷ this | Peak MiB |",
        "|---|---|--:|---|--:|",
    ]
    for table in tables:
        for number, row in enumerate(table["rows"]):
            title = "" if number else f"{table['title']} ({table['unit']})"
            name, rate, ratio, _, peak = cells(table, row)  # Targets are ours, and not a user's.
            lines.append(f"| {' | '.join((title, name, rate, ratio, peak))} |")
    return "\n".join(lines)


def _growth(tables: Iterable[dict]) -> str:
    """A line for each, since there are many and all have the same shape."""
    lines = [
        "| Case | Sizes | A second | Cost of each tenfold | Peak MiB |",
        "|---|---|---|---|---|",
    ]
    for table in tables:
        rows, steps = table["rows"], []
        for row in rows[1:]:
            cost = figure(row["ratio"]["median"])
            steps.append(cost if all(each["met"] for each in row["targets"]) else f"**{cost}**")
        sizes = f"{rows[0]['name'].split()[0]} to {rows[-1]['name']}"
        rates = f"{figure(rows[0]['rate'])} to {figure(rows[-1]['rate'])}"
        peaks = f"{rows[0]['peak_mib']:,.0f} to {rows[-1]['peak_mib']:,.0f}"
        lines.append(f"| {table['title']} | {sizes} | {rates} | {', '.join(steps)} | {peaks} |")
    return "\n".join(lines)


def _ahead(tables: Iterable[dict]) -> str:
    """Each peer that beat any of statekeel's contenders in its case."""
    lines = ["| Case | Peer | Is ahead of | By |", "|---|---|---|--:|"]
    for table in tables:
        ours = [row for row in table["rows"] if row["name"].startswith("statekeel")]
        if peers := [row for row in table["rows"] if row["peer"]]:
            best = max(peers, key=lambda row: row["rate"])
            for row in ours:
                lead = median(b / r for b, r in zip(best["rates"], row["rates"], strict=True))
                if lead > 1:
                    told = (table["title"], best["name"], row["name"], figure(lead))
                    lines.append(f"| {' | '.join(told)} |")
    return "\n".join(lines)


def _capacity(tables: Iterable[dict]) -> str:
    lines = [
        "| Load | Server CPU a command | Commands a second a core | WAL | Tables and indexes |",
        "|---|--:|--:|--:|--:|",
    ]
    for row in (row for table in tables for row in table["rows"]):
        cpu, wal, disk = row["notes"].values()
        told = (f"{figure(cpu)} µs", figure(1e6 / cpu), f"{figure(wal)} B", f"{figure(disk)} B")
        lines.append(f"| {' | '.join((row['name'], *told))} |")
    return "\n".join(lines)


def _setting(setting: dict) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in setting["versions"].items())
    told = f"Measured on {setting['system']} with {setting['cores']} cores, and {versions}."
    if setting["load"] > setting["cores"]:
        told += (
            f" **The machine was overloaded (load average {setting['load']:.0f}), which lowers"
            " every rate and makes the ratios unreliable.**"
        )
    return textwrap.fill(told, 100, break_on_hyphens=False)


def _section(table: dict) -> str:
    last = table["rows"][-1]
    if table["rows"][0]["name"][0].isdigit() and any("at_most" in t for t in last["targets"]):
        return "growth"
    return "capacity" if "bytes of WAL" in last["notes"] else table["group"]


def refreshed(page: str, setting: dict, tables: Sequence[dict]) -> str:
    """`page`, with the figures between its markers replaced. What wasn't measured is emptied."""

    def of(section: str) -> list[dict]:
        return [table for table in tables if _section(table) == section]

    blocks = {
        "targets": _table(of("targets")),
        "ahead": _ahead([*of("targets"), *of("machines")]),
        "machines": _table(of("machines")),
        "scale": _table(of("scale")),
        "growth": _growth(of("growth")),
        "capacity": _capacity(of("capacity")),
        "setting": _setting(setting),
    }
    marked = r"(?s)(<!-- figures: (\w+) -->\n).*?(<!-- end -->)"
    return re.sub(marked, lambda match: f"{match[1]}{blocks[match[2]]}\n{match[3]}", page)


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.File(encoding="utf-8"))
def main(files: Sequence[TextIO]) -> None:
    """Refresh docs/performance.md and its chart from the output of `benchmarks --json`.

    A case that was run again in a later file replaces the earlier one.

    \b
    Example:
      python -m benchmarks.page build/figures.jsonl
    """
    lines = [json.loads(line) for file in files for line in file]
    tables = list({line["title"]: line for line in lines if "title" in line}.values())
    if missing := set(GROUPS) - {table["group"] for table in tables}:
        raise click.ClickException(f"no figures of the group {min(missing)}; the page is unchanged")
    page = _DOCS / "performance.md"
    page.write_text(refreshed(page.read_text("utf-8"), lines[0]["setting"], tables), "utf-8")
    targets = [table for table in tables if table["group"] == "targets"]
    (_DOCS / "performance.svg").write_text(chart(targets), "utf-8")


if __name__ == "__main__":
    main()
