"""From outcomes to the tables that `--json` prints. Rates drift, so ratios are by round."""

from collections.abc import Iterator
from statistics import median

from benchmarks.case import Case, Contender

Outcomes = dict[str, list[dict]]


def tables(group: str, case: Case, outcomes: Outcomes) -> Iterator[dict]:
    """One for each part that the case's trials timed."""
    for part in outcomes[case.contenders[0].name][0]["rates"]:
        yield {
            "group": group,
            "title": f"{case.title}: {part}" if part else case.title,
            "unit": case.unit,
            "rows": [_row(case, each, part, outcomes) for each in case.contenders],
        }


def _row(case: Case, contender: Contender, part: str, outcomes: Outcomes) -> dict:
    own, against = outcomes[contender.name], contender.against or case.contenders[0].name
    rates = [outcome["rates"][part] for outcome in own]
    row = {
        "name": contender.name,
        "peer": contender.peer,
        "rates": rates,
        "rate": median(rates),
        "peak_mib": max(outcome["peak_bytes"] for outcome in own) / 2**20,
        "notes": {unit: median(each["notes"][unit] for each in own) for unit in own[0]["notes"]},
        "ratio": None,
    }
    if against != contender.name:
        ratios = [o["rates"][part] / rate for o, rate in zip(outcomes[against], rates, strict=True)]
        row["ratio"] = {
            "of": against,
            "median": median(ratios),
            "low": min(ratios),
            "high": max(ratios),
        }
    return row | {"targets": list(_targets(contender, row))}


def _targets(contender: Contender, row: dict) -> Iterator[dict]:
    if bound := contender.at_least:
        yield {"text": f"≥ {bound:.3g}", "at_least": bound, "met": row["ratio"]["median"] >= bound}
    if bound := contender.at_most:
        yield {"text": f"≤ {bound:.3g}", "at_most": bound, "met": row["ratio"]["median"] <= bound}
    if bound := contender.max_mib:
        yield {"text": f"≤ {bound} MiB", "max_mib": bound, "met": row["peak_mib"] <= bound}
    if bound := contender.max_ms:
        yield {"text": f"≤ {bound} ms", "max_ms": bound, "met": 1_000 / row["rate"] <= bound}


def figure(value: float) -> str:
    """Three significant digits, which is more than a shared machine can repeat."""
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 99.95 else f"{value:#.3g}"


def cells(table: dict, row: dict) -> tuple[str, str, str, str, str]:
    """The contender, its rate, its ratio, its targets and its peak memory, as text."""
    notes = ", ".join(f"{figure(value)} {unit}" for unit, value in row["notes"].items())
    ratio = ""
    if found := row["ratio"]:
        ratio = figure(found["median"])
        if len(row["rates"]) > 1:
            ratio += f" ({figure(found['low'])} to {figure(found['high'])})"
        if found["of"] != table["rows"][0]["name"]:
            ratio += f", of {found['of']}"
    targets = (f"{each['text']} {'met' if each['met'] else 'MISSED'}" for each in row["targets"])
    name = f"{row['name']} ({notes})" if notes else row["name"]
    return name, figure(row["rate"]), ratio, ", ".join(targets), f"{row['peak_mib']:,.0f}"


def text(table: dict) -> str:
    header = (table["title"], f"{table['unit']}/s", "first ÷ this (range)", "target", "peak MiB")
    rows = [(f"  {name}", *rest) for name, *rest in (cells(table, row) for row in table["rows"])]
    return "".join(
        f"{name:<52}{rate:>12}  {ratio:<24} {target:<14}{peak:>8}\n"
        for name, rate, ratio, target, peak in (header, *rows)
    )
