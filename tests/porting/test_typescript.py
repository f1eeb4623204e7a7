"""A spec's types and schemas, under the real tools from npm."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Literal

import pytest
from attrs import field, frozen, make_class

from statekeel import check
from statekeel.core import Machine, Model, on, row
from tests import every_type
from tests.docs.specs import FOLDER, MACHINES
from tests.porting.oracle import vectors_in
from tests.porting.test_due import MACHINE as WORKING

pytestmark = pytest.mark.slow

# Version 15 is the last that fails on a `$ref` at a schema's root.
TOOLS = ["typescript@5.9.3", "json-schema-to-typescript@15.0.4"]
GENERATE = """
const { compileFromFile } = require("json-schema-to-typescript");
for (const path of process.argv.slice(1))
  compileFromFile(path, { format: false }).then((text) => fs.writeFileSync(`${path}.ts`, text));
"""
MISTAKES = """
import type { Command, Sample, State, StepReply } from "./types";
declare const sample: Sample;
// @ts-expect-error
export const unknownCommand: Command = { type: "Take", name: "a" };
// @ts-expect-error
export const missingField: Command = { type: "Put", name: "a", sample };
// @ts-expect-error
export const unknownField: Command = { type: "Drop", name: "a", force: true };
// @ts-expect-error
export const unknownPhase: State = { phase: "shut", samples: {} };
// @ts-expect-error
export const decimalAsNumber: Sample = { ...sample, price: 1.5 };
// @ts-expect-error
export const shortTuple: Sample = { ...sample, share: [1] };
// @ts-expect-error
export const unknownKey: Sample = { ...sample, quotas: { 2: 1 } };
// @ts-expect-error
export const notJson: Sample = { ...sample, arguments: { a: undefined } };
// @ts-expect-error
export const halfAReply: StepReply = { events: [] };
"""

Empty = make_class("string", {}, frozen=True)
Event = make_class("Event", {"new": field(type=tuple[tuple[Empty, ...], ...])}, frozen=True)


@frozen
class Command:
    phase: Literal['a "b"'] = 'a "b"'


CLASHING = Machine(
    name="clashing",
    initial=Command(),
    commands=Event,
    events=Event,
    table=[row('a "b"', Event, lambda state, command: [command])],
    reducers=[on(Event, lambda state, event: state)],
    model=Model(lambda state: [Event(((Empty(),),))]),
)


def run(folder, *words):
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]


def use_of(files):
    """TypeScript that compiles only if the vectors fit both our types and the generated ones."""
    name = json.loads(files["machine.json"])["machine"].title()
    lines = ['import type { StepReply, StepRequest } from "./types";']
    lines += [
        f'import type {{ {name}{k.title()} }} from "./{k}.schema.json.ts";'
        for k in ("state", "command", "event")
    ]
    steps = [*vectors_in(files)]
    for state, line in steps[:: len(steps) // 40 + 1]:
        request = json.dumps({"state": state, "command": line["command"]})
        lines += [
            f"({request}) satisfies StepRequest;",
            f"({request}) satisfies {{ state: {name}State; command: {name}Command }};",
            f"({json.dumps(line['reply'])}) satisfies StepReply;",
            f"({json.dumps(line['reply'].get('events', []))}) satisfies {name}Event[];",
        ]
    return "\n".join(lines)


def test_the_vectors_compile_against_the_types_and_mistakes_do_not(node, tmp_path):
    specs = {name: {p.name: p.read_bytes() for p in (FOLDER / name).iterdir()} for name in MACHINES}
    specs |= {each.name: check.spec(each).files for each in (every_type.MACHINE, CLASHING, WORKING)}
    for name, files in specs.items():
        (tmp_path / name).mkdir()
        for file, content in (files | {"use.ts": use_of(files).encode()}).items():
            (tmp_path / name / file).write_bytes(content)
    (tmp_path / "shelf/mistakes.ts").write_text(MISTAKES)
    (tmp_path / "package.json").write_text("{}")
    npm = shutil.which("npm") or Path(node).with_name("npm")
    run(tmp_path, npm, "install", "--no-audit", "--no-fund", "--ignore-scripts", *TOOLS)
    run(tmp_path, node, "-e", GENERATE, *tmp_path.glob("*/*.schema.json"))
    options = ["--strict", "--noEmit", "--allowImportingTsExtensions", "--lib", "es5"]
    (tmp_path / "tsconfig.json").write_text(
        '{"include": ["*/*.ts"], "compilerOptions": {"types": []}}'
    )
    run(tmp_path, "node_modules/.bin/tsc", *options)
