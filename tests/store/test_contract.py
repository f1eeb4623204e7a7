import unittest

import pytest

from statekeel.check import StoreContract
from statekeel.memory import MemoryStore
from statekeel.store import NO_STAMP, Append, InvalidValue, Record
from statekeel.store.interface import MAX_VALUE_BYTES


class Contract(StoreContract):
    __test__ = False

    @pytest.fixture(autouse=True)
    def _store(self, new_url, open_again):
        self.url, self.open_again = new_url(self.kind), open_again

    def open(self):
        return self.open_again(self.url)


class TestMemory(Contract):
    __test__, kind = True, "memory"


class TestFile(Contract):
    __test__, kind = True, "file"


class TestSqlite(Contract):
    __test__, kind = True, "sqlite"


class TestPostgres(Contract):
    __test__, kind = True, "postgres"


class Unbatched(MemoryStore):
    def append(self, batch):
        for each in batch:
            super().append([each])


class Unerasing(MemoryStore):
    def erase(self, machine, stream):
        return bool(self.read(machine, stream, 0, 1).version)


class Forgetful(MemoryStore):
    def find(self, wanted):
        return [None if key[2] == "c" else MemoryStore.find(self, [key])[0] for key in wanted]


class Unserializable(MemoryStore):
    def append(self, batch):
        super().append([each for each in batch if each.writes])


@pytest.mark.parametrize("faulty", [Unbatched, Unerasing, Forgetful, Unserializable])
def test_the_contract_fails_a_faulty_store(faulty):
    class Faulty(StoreContract):
        held = None

        def open(self):
            self.held = self.held or faulty()
            return self.held

    result = unittest.defaultTestLoader.loadTestsFromTestCase(Faulty).run(unittest.TestResult())
    assert 0 < len(result.failures + result.errors) < result.testsRun / 2


def record(version, command_id=None):
    return Record(version, command_id, 0, 1, "open", b"{}", b"[]", 1)


@pytest.mark.parametrize(
    "arguments",
    [
        ("s", [record(1, "twice"), record(2, "twice")]),
        ("s", [record(0)]),
        ("s", [record(1), record(3)]),
        ("s", [record(1, "")]),
        ("s", [record(1)._replace(events=bytes(MAX_VALUE_BYTES))]),
        ("s", [record(1)], {"key": bytes(MAX_VALUE_BYTES + 1)}),
    ],
    ids=range(6),
)
def test_what_some_store_could_not_hold_never_reaches_any(arguments):
    with pytest.raises(InvalidValue):
        Append("m", arguments[0], 0, NO_STAMP, *arguments[1:])
