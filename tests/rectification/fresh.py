"""`python -m tests.rectification.fresh`: the built-in reader on replies that it wasn't written for.

The files in `fresh/` are model-written and model-labelled, without sight of the reader. A reply is
`understood` if the reading is sure and agrees with the label, `asked` if the person would be asked
again or asked to confirm, and otherwise `misread`. So a sure reading of an unclear reply is wrong.
"""

import json
import re
from collections import Counter
from pathlib import Path

from statekeel import rectification as r
from statekeel.drivers.rectification.conversation import Asked, read_reply, towns, zones
from statekeel.drivers.rectification.conversation import meanings as m

FOLDER = Path(__file__).with_suffix("")
TODAY, BORN = r.Date(2026, 3, 1), r.Date(1985, 4, 3)
# The product asks how far off the time may be as part of saying the birth back.
KINDS = {
    "uncertainty": "agreement",
    "events_in_domain": "events",
    "yes_no": "probe",
    "after_card": "card",
}
SHORT = {
    **{act: [m.Answer(act)] for act in ("yes", "no")},
    "no_more": [m.Answer("no")],
    **{act: [m.Ask(act)] for act in ("stop", "continue", "quit", "wait", "undo")},
    "unknown": [m.Answer("unsure")],
}


def items(name):
    return [json.loads(line) for line in (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()]


def interval(text):
    return r.Interval(*map(int, text.split("-")))


def clock(text):
    return tuple(map(int, text.split(":")))


def asked_of(item):
    label, kind = item["meaning"], KINDS.get(item["asked"], item["asked"])
    question, domain = item.get("question", ""), item.get("domain")
    if kind == "probe":  # An engine gives each probe a domain, which the labels leave out.
        domain = next((d for d, words in PROBE_DOMAINS.items() if re.search(words, question)), None)
    events = ()
    if label["act"] in ("fix", "drop"):
        events = (r.LifeEvent(label["domain"], interval(label.get("old") or "2010")),)
    return Asked(kind, question, TODAY, item["lang"], domain, born=BORN, events=events)


PROBE_DOMAINS = {
    "career": "job|work|career|promot|工作|升职|事业",
    "relocation": "mov|搬|迁",
    "relationship": "marr|relationship|婚|感情|恋",
    "education": "stud|school|graduat|学|毕业",
    "health": "health|ill|surgery|hospital|injur|病|手术|住院|伤",
    "finance": "money|income|financ|收入|财|钱|房",
    "family": "family|child|parent|家|孩子",
}


def events_fit(labels, read):
    """Each labelled event is read, at its date or the year of it, and nothing else is."""
    wanted = []
    for label in labels:
        if "age" in label or "school" in label:
            return False  # No one year is right, so the reader must ask.
        date = label.get("date") or str(TODAY.year - label["years_ago"])
        wanted += [(label["domain"], each) for each in (date, label.get("until")) if each]
    dates = [(each.domain, each.when and str(each.when).partition(" Q")[0]) for each in read]
    return Counter(dates) == Counter(wanted)


def place_fits(label, read, language):
    """None if the person would be asked."""
    match read:
        case [m.Coordinates(latitude, longitude)]:
            return abs(latitude - label["latitude"]) + abs(longitude - label["longitude"]) < 0.1
        case [m.Birthplace(name)]:
            found, is_whole = towns.find(name, language)
            if is_whole and len(found) == 1:
                return found[0].zone == label.get("zone")
            # A choice among namesakes is what was asked for, if the right one leads it.
            leads = is_whole and found[0].zone == label.get("zone")
            return True if leads or (zones.zone_named(name) or "") == label.get("zone") else None
    return False


def fits(item, read):
    label = item["meaning"]
    events = [each for each in read if isinstance(each, m.Event)]
    others = [each for each in read if each not in events]
    match label["act"]:
        case "unknown" if item["asked"] == "birth_time":
            return read == [m.BirthSpan(0, 0, 1440)]
        case "decline":  # Skipping a question also records nothing, and leaves it.
            return read in (
                [m.Answer("declined")],
                [m.Answer("unsure")],
                [m.Decline(item.get("domain"))],
            )
        case "yes" if not events:  # The event that a probe asks about isn't stored a second time.
            year = re.search("[0-9]{4}", item.get("question", ""))
            told = [
                e for e in label.get("events", ()) if not (year and year[0] in e.get("date", ""))
            ]
            return read == [m.Answer("yes")] and not told
        case "no" | "none":  # The year that is given instead may be kept as an event.
            told = label.get("events") or [
                {"domain": each.domain, "date": str(each.when)}
                for each in events
                if each.when and str(each.when.year) in item["text"]
            ]
            return others == [m.Answer("no")] and events_fit(told, events)
        case act if act in SHORT:
            return others == SHORT[act] and events_fit(label.get("events", ()), events)
        case "confirm":
            return read == [m.Answer("yes")]
        case "question" | "off_topic":
            return read in ([m.Ask("explain")], [m.Ask("help")], [m.Ask("wait")])
        case "events":
            return others in ([], [m.Answer("no")]) and events_fit(label["events"], events)
        case "date":
            time = [m.BirthTime(*clock(label["time"]))] if "time" in label else []
            return read == [m.BirthDate(interval(label["date"]).first), *time]
        case "time":
            return read == [m.BirthTime(*clock(label["time"]))]
        case "time_range":
            (hour, minute), (last_hour, last_minute) = clock(label["from"]), clock(label["to"])
            minutes = (last_hour - hour) * 60 + last_minute - minute
            return read in ([m.BirthSpan(hour, minute, minutes + more)] for more in (0, 1))
        case "part_of_day":
            return [type(each) for each in read] == [m.BirthSpan]
        case "uncertainty":
            return read == [m.Margin(label["minutes"] or 5)]
        case "occupation":
            return [type(each) for each in read] == [m.Occupation]
        case "adopt" if "time" in label:
            return [(getattr(e, "hour", 0), getattr(e, "minute", 0)) for e in read] == [
                clock(label["time"])
            ]
        case "adopt":
            return read == [m.Pick(None if label["option"] == "best" else label["option"])]
        case "change" if "time" in label:
            return read == [m.BirthTime(*clock(label["time"]))]
        case "change":
            return read == [m.ChangeAnswer(label["answer"])]
        case "fix" | "drop":
            return read == [m.ChangeEvent(1, interval(label["date"]) if "date" in label else None)]
    return False


def verdict(item):
    read, label = read_reply(item["text"], asked_of(item)), item["meaning"]
    is_asked = not read or any(isinstance(each, m.Doubt | m.Unclear) for each in read)
    if any(isinstance(each, m.Birthplace | m.Coordinates) for each in read[:1]):
        is_right = place_fits(label, read, item["lang"])
        is_asked |= is_right is None
    else:
        is_right = not is_asked and fits(item, read)
    if label["act"] == "lunar_date" and read == [m.Unclear("lunar")]:
        return "understood", read
    # These store no date and no answer: the next thing that the person sees is a question.
    is_undated = all(isinstance(each, m.Event) and each.when is None for each in read) or (
        read == [m.Answer("yes")] and item["asked"] == "events_in_domain"
    )
    is_asked |= not is_right and (
        read in ([m.Ask("explain")], [m.Ask("help")]) or (is_undated and label["act"] == "unclear")
    )
    return "asked" if is_asked else "understood" if is_right else "misread", read


def tally(name):
    return Counter((item["clear"], verdict(item)[0]) for item in items(name))


if __name__ == "__main__":
    for path in sorted(FOLDER.glob("*.jsonl")):
        for item in items(path.stem):
            result, read = verdict(item)
            if result != ("understood" if item["clear"] else "asked"):
                print(
                    result,
                    item["asked"],
                    item.get("question", ""),
                    item["text"],
                    item["meaning"],
                    read,
                    sep=" | ",
                )
        print(path.name, dict(tally(path.stem)))
