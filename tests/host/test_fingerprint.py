# ruff: noqa: E501 (each case is easier to read on one line)
import os
import subprocess
import sys
from importlib import import_module, invalidate_caches

import attrs
import msgspec
import pytest

from statekeel.host import connect
from statekeel.host.fingerprint import fingerprint_of

HEADER = """
import array, collections, dataclasses, decimal, enum, functools, operator, os, re, typing
import attrs, numpy, pydantic
K = int(os.environ["K"])
"""
# In each, `rule()` depends on K, which no source file shows.
SEEN_THROUGH = {
    "constant": "def rule(): return K",
    "default": "def rule(k=K): return k",
    "closure": "rule = (lambda k: lambda: k)(K)",
    "function's attribute": "def rule(): return rule.k\nrule.k = K",
    "cache": "@functools.cache\ndef rule(): return K",
    "partial": "rule = functools.partial(operator.add, K, 1)",
    "wrapper of a library's": "@functools.wraps(re.escape)\ndef rule(): return K",
    "singledispatch": "f = functools.singledispatch(str)\nf.register(int, lambda n: K)\nrule = lambda: f(1)",
    "named tuple": "class P(typing.NamedTuple):\n n: int\n def f(s): return K\np = P(1)\nrule = lambda: p.f()",
    "slotted dataclass": "@dataclasses.dataclass(frozen=True, slots=True)\nclass P:\n n: int\np = P(K)\nrule = lambda: p.n",
    "dataclass factory": "@dataclasses.dataclass\nclass P:\n n: int = dataclasses.field(default_factory=lambda: K)\nrule = lambda: P().n",
    "made dataclass": "P = dataclasses.make_dataclass('P', [('n', int, K)])\nrule = lambda: P().n",
    "converter": "@attrs.frozen\nclass P:\n n: int = attrs.field(converter=lambda n: K)\nrule = lambda: P(0).n",
    "cached property": "@attrs.frozen\nclass P:\n @functools.cached_property\n def n(s): return K\np = P()\nrule = lambda: p.n",
    "dict's subclass": "class P(dict):\n def f(s): return K\np = P()\nrule = lambda: p.f()",
    "list's subclass": "class P(list): pass\np = P([K])\nrule = lambda: p[0]",
    "hidden from pickle": "class P(int):\n def __reduce_ex__(s, _): return int, ()\np = P()\np.k = K\nrule = lambda: p.k",
    "decorator object": "class D:\n def __call__(s): return s.k\nrule = functools.wraps(len)(D())\nrule.k = K",
    "metaclass": "class M(type):\n n = K\nclass P(metaclass=M): pass\nrule = lambda: P.n",
    "static method": "class P:\n @staticmethod\n def f(): return K\nrule = lambda: P.f()",
    "enum": "class P(enum.Enum):\n A = 1\n @property\n def n(s): return K\nrule = lambda: P.A.n",
    "default dict": "p = collections.defaultdict(lambda: K)\nrule = lambda: p.copy()[0]",
    "pattern": "p = re.compile('a' * K).fullmatch\nrule = lambda: bool(p('a'))",
    "array": "p = array.array('i', [0] * 999 + [K])\nrule = lambda: p[-1]",
    "numpy": "p = numpy.ones(2000)\np[500] = K\nrule = lambda: int(numpy.sum(p))",
    "pydantic default": "class P(pydantic.BaseModel):\n n: int = K\nrule = lambda: P().n",
    "module's attribute": "import rates\nrule = lambda: rates.RATE",
    "getattr": "import rates\nrule = lambda: getattr(rates, 'RA' + str('TE'))",
    "module as an argument": "import rates\nrule = lambda: (lambda m: vars(m)['RATE'])(rates)",
    "library imported late": "def rule():\n import math\n return math.floor(K)",
    "pure path": "import pathlib\nrule = lambda: pathlib.PurePath('a' * K).name",
    "ufunc": "rule = lambda: int(numpy.add(K, 1))",
    "logging": "import logging\nlog = logging.getLogger('x')\nrule = lambda: log.debug('') or K",
}  # fmt: skip
OPAQUE = {
    "an import of rates inside a function": "def rule():\n from rates import RATE\n return RATE",
    "an import of .math inside a function": "def rule():\n from .math import RATE",
    "os._Environ": "rule = lambda: os.environ['K']",
    "os.getenv": "rule = lambda: os.getenv('K')",
    "io.open": "rule = functools.cache(lambda: open('rates.csv').read())",
    "Path": "import pathlib\np = pathlib.Path('rates.csv')\nrule = lambda: p.read_text()",
    "loadtxt": "rule = lambda: numpy.loadtxt('rates.csv')",
    "builtins.globals": "rule = lambda: globals()['K']",
    "builtins.eval": "rule = lambda: eval('K')",
    "import_module": "import importlib\nrule = lambda: importlib.import_module('rates')",
    "__subclasses__": "class P: pass\nrule = lambda: P.__subclasses__()",
    "generator": "p = (n for n in [K])\nrule = lambda: next(p)",
    "apsw": "import apsw\nrule = lambda: apsw.complete('')",
    "compiled class Connection": "import apsw\nrule = lambda: apsw.Connection('')",
    "vectorized": "rule = numpy.frompyfunc(lambda n: K, 1, 1)",
}
MACHINE = """
from typing import Literal
from statekeel.core import Machine, on, row

@attrs.frozen
class Total:
    phase: Literal["open"] = "open"
    total: int = 0

@attrs.frozen
class Tick:
    pass

MACHINE = Machine(
    name="total", initial=Total(), commands=Tick, events=Tick,
    table=[row("open", Tick, lambda state, command: [command])],
    reducers=[on(Tick, lambda state, event: Total(total=state.total + rule()))],
)
"""


@pytest.fixture
def deploy(tmp_path, monkeypatch):
    """Imports some rules afresh, as a new process would."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in ("rules", "rates"):
            sys.modules.pop(name, None)

    def deploy(source, k):
        forget()
        monkeypatch.setenv("K", str(k))
        (tmp_path / "rules.py").write_text(HEADER + source)
        (tmp_path / "rates.py").write_text("from os import environ as e\nRATE = int(e['K'])\ndel e")
        invalidate_caches()
        return import_module("rules")

    yield deploy
    forget()


@pytest.mark.parametrize("source", SEEN_THROUGH.values(), ids=SEEN_THROUGH)
def test_it_changes_with_whatever_a_rule_reaches_and_with_nothing_else(deploy, source):
    before = fingerprint_of(deploy(source, 1).rule)
    result = (same := deploy(source, 1).rule)()
    assert fingerprint_of(same) == before
    changed = deploy(source, 2).rule
    assert fingerprint_of(changed) != before
    assert changed() != result


@pytest.mark.parametrize(("cause", "source"), OPAQUE.items(), ids=OPAQUE)
def test_what_cannot_be_seen_through_counts_as_changed(deploy, caplog, cause, source):
    rule = deploy(source, 1).rule
    assert fingerprint_of(rule) != fingerprint_of(rule)
    assert cause in caplog.text


def test_an_edit_changes_it_and_so_does_the_precision_of_decimals(deploy):
    source = "rule = lambda: decimal.Decimal(1) / 3"
    rules = deploy(source, 1)
    before = fingerprint_of(rules.rule)
    with rules.decimal.localcontext(prec=5):
        assert fingerprint_of(rules.rule) != before
    assert fingerprint_of(deploy(source.replace("/", "*"), 1).rule) != before


@pytest.mark.parametrize(
    "source", [SEEN_THROUGH["named tuple"], OPAQUE["os.getenv"].replace("os.g", "int(os.g") + ")"]
)
def test_a_snapshot_never_outlives_its_rule(deploy, new_url, source):
    url = new_url("sqlite")
    with connect(url) as db:
        old = deploy(source + MACHINE, 1)
        db.repository(old.MACHINE).execute("a", old.Tick())
        db.repository(old.MACHINE).save_snapshot("a")
    with connect(url) as db:
        totals = db.repository(deploy(source + MACHINE, 2).MACHINE)
        assert [state.total for _, state in totals.states()] == [2]


def test_the_same_code_has_the_same_fingerprint_in_every_process():
    program = """
from statekeel.cli.lookup import BUILT_IN, find_machine
from statekeel.host.fingerprint import fingerprint
for name in (*BUILT_IN, "tests.every_type:MACHINE", "examples.approval:MACHINE"):
    print(fingerprint(find_machine(name)))
"""
    root = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", program], cwd=root, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second
    assert len(set(first.split())) == 7


def test_decoding_a_class_with_msgspec_leaves_its_fingerprint_as_it_was():
    point = attrs.make_class("Point", {"x": attrs.field(type=int)})
    before = fingerprint_of(point)
    msgspec.json.decode('{"x": 1}', type=point)
    assert fingerprint_of(point) == before
