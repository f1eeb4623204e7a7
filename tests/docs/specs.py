"""The generated parts of the specification, for every built-in machine."""

import json
import re
import textwrap
from functools import cache
from pathlib import Path

from statekeel import check
from statekeel.cli.lookup import BUILT_IN, find_machine
from statekeel.sql import postgres_schema, sqlite_schema

FOLDER = Path(__file__).parents[2] / "docs/spec"


MACHINES = {name: find_machine(name) for name in BUILT_IN}


@cache
def files(name):
    return check.spec(MACHINES[name]).files


def page_of(name):
    marker = f"<!-- statekeel spec {name} -->"
    pages = [page for page in FOLDER.glob("*.md") if marker in page.read_text()]
    assert len(pages) == 1, f"one page in docs/spec needs the lines {marker} and <!-- end -->"
    return pages[0]


def index():
    lines = ["| Machine | Revision | Files |", "|---|--:|---|"]
    for name, machine in MACHINES.items():
        page = f"[{name}]({page_of(name).name})"
        lines.append(f"| {page} | {machine.revision} | [{name}/]({name}) |")
    return "\n".join(lines) + "\n"


def tables(store):
    schema = {"sqlite": sqlite_schema, "postgres": postgres_schema}[store].SCHEMA
    return "```sql\n" + "\n".join(re.findall(r"(?s)CREATE TABLE .*?;", schema)) + "\n```\n"


def definition(name):
    about = json.loads(files(name)["machine.json"])
    schemas = {
        k: json.loads(files(name)[f"{k}.schema.json"]) for k in ("state", "command", "event")
    }
    records = {key: each for schema in schemas.values() for key, each in schema["$defs"].items()}
    sections = {
        kind.title(): {key: records.pop(key, schema["$defs"][key]) for key in _roots(schema)}
        for kind, schema in schemas.items()
    }
    codes = ", ".join(f"`{code}`" for code in about["rejections"])
    parts = [
        f"Generated from revision {about['revision']}, like [the schemas and vectors]({name}).",
        check.diagram(MACHINES[name], "markdown").rstrip(),
        textwrap.fill(f"The codes of rejections: {codes}.", 100),
        *(
            _table(title, "Fields, with any defaults", {k: _fields(v) for k, v in each.items()})
            for title, each in {**sections, "Record": dict(sorted(records.items()))}.items()
            if each
        ),
        "The initial state:",
        f"```text\n{_wrapped(about['initial'])}\n```",
    ]
    return "\n\n".join(parts) + "\n"


def _roots(schema):
    return [_name(each) for each in schema.get("anyOf") or schema["allOf"]]


def _name(reference):
    return reference["$ref"].rpartition("/")[2]


def _table(key, value, rows):
    lines = (f"| `{name}` | {text} |" for name, text in rows.items())
    return "\n".join([f"| {key} | {value} |", "|---|---|", *lines])


def _fields(record):
    return "<br>".join(
        f"`{name}`: {_type(each)}" + (f" = {_code(each['default'])}" if "default" in each else "")
        for name, each in record["properties"].items()
    )


def _type(schema, *, nested=False):
    match schema:
        case {"$ref": _}:
            return f"`{_name(schema)}`"
        case {"const": value}:
            return _code(value)
        case {"items": item} if "prefixItems" not in schema:
            return f"list of {_type(item, nested=True)}"
        case {"type": "array"}:
            return f"[{', '.join(map(_type, schema.get('prefixItems', ())))}]"
        case {"type": name}:
            return name
    words = [*map(_type, schema.get("anyOf", ())), *map(_code, schema.get("enum", ()))]
    return f"({' or '.join(words)})" if nested else " or ".join(words)


def _code(value):
    text = json.dumps(value, ensure_ascii=False).replace("|", "\\|")
    return f"`{text}`" if len(text) <= 80 else "as in the schema"


def _wrapped(state):
    fields = (f"  {json.dumps(k)}: {json.dumps(v, ensure_ascii=False)}" for k, v in state.items())
    return "{\n" + ",\n".join(fields) + "\n}"
