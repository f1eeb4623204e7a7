"""Reading a spec's files as someone else would: with `json` and `jsonschema` alone."""

import json

from jsonschema import Draft202012Validator

from statekeel.store import Codec, InvalidValue

ABSENT = object()
STRANGE = (ABSENT, None, True, 1.5, 2**53, -(2**53), 7, "strange", [None], {})


def vectors_in(files):
    """Each line, after the state that it starts from."""
    initial, name = json.loads(files["machine.json"])["initial"], None
    for line in map(json.loads, files["vectors.jsonl"].splitlines()):
        if line["vector"] != name:
            state, name = initial, line["vector"]
        yield state, line
        if line["advance"]:
            state = line["reply"]["state"]


def assert_schemas_match_the_codec(machine, files):
    codec, lines = Codec(machine), list(vectors_in(files))
    replies = [line["reply"] for _, line in lines if "state" in line["reply"]]
    for kind, decode, values in (
        ("state", codec.state.decode, [lines[0][0], *(reply["state"] for reply in replies)]),
        ("command", codec.command.decode, [line["command"] for _, line in lines]),
        (
            "event",
            lambda text: codec.events.decode(f"[{text}]"),
            [event for reply in replies for event in reply["events"]],
        ),
    ):
        schema = json.loads(files[f"{kind}.schema.json"])
        Draft202012Validator.check_schema(schema)
        validator, tried, verdicts = Draft202012Validator(schema), set(), set()
        for value in map(
            json.loads, sorted(set(map(json.dumps, values)), key=lambda t: (len(t), t))
        ):
            validator.validate(value)
            for change in spoil(value, tried):
                verdicts.add(is_valid := validator.is_valid(value))
                # The codec can do without the name of a class that has no rival.
                if is_valid or change != ("type", ABSENT):
                    assert is_valid == accepts(decode, value), change
        assert False in verdicts


def accepts(decode, value):
    try:
        decode(json.dumps(value))
    except InvalidValue:
        return False
    return True


def spoil(holder, tried):
    """For a moment, puts each strange value in each field of each kind of record not yet tried."""
    if isinstance(holder, list):
        for item in holder:
            yield from spoil(item, tried)
    elif isinstance(holder, dict):
        if (kind := (holder.get("type"), *holder)) not in tried:
            tried.add(kind)
            whole = dict(holder)
            for key, value in [*((k, v) for k in whole for v in STRANGE), ("unknown", 1)]:
                holder.pop(key) if value is ABSENT else holder.update({key: value})
                yield key, value
                holder.clear()
                holder.update(whole)
        for value in [*holder.values()]:
            yield from spoil(value, tried)
