"""Runs the quick tests on each mutant, in a fork of a pytest that has already collected them."""

import gc
import json
import os
import resource
import signal
import sys
import time
import traceback
from collections import defaultdict
from functools import partial
from importlib.machinery import SourceFileLoader
from pathlib import Path
from tempfile import TemporaryFile
from types import CodeType, FunctionType

import pytest
from coverage import Coverage

from tests.mutation.mutants import KERNEL


class Runner:
    def __init__(self, session):
        self.items = {item.nodeid: item for item in session.items}
        self.functions, self.killers = defaultdict(list), defaultdict(list)
        for each in gc.get_objects():
            if type(each) is FunctionType:
                self.functions[_identity(each.__code__)].append(each)
        gc.freeze()  # Or each child would copy every page, just to collect garbage.
        self.seconds, self.covering = _forked(self._survey)
        self.tests_of = {path.name: self._tests_of(path.name) for path in KERNEL.iterdir()}

    def killer(self, mutant):
        """The first test that fails, "import" or "time-out"; None if the mutant survives."""
        killers = self.killers[mutant.scope]
        for load in self._loaders(mutant):
            if found := _forked(self._try, load, mutant, mutant.compile, killers):
                if found in self.items and found not in killers:
                    killers.insert(0, found)
                return found
        return None

    def false_alarms(self, mutant):
        """What fails when the code is loaded as for `mutant`, but with no change."""
        unchanged = partial(compile, mutant.tree, mutant.path, "exec")
        found = (_forked(self._try, load, mutant, unchanged, []) for load in self._loaders(mutant))
        return list(filter(None, found))

    def _loaders(self, mutant):
        """Patching is quick, but misses what a function does on import or leaves in a cache."""
        return (self._patch, self._reload) if mutant.function else (self._reload,)

    def _survey(self):
        """How long each test takes, and which tests run each line."""
        coverage = Coverage(data_file=None, config_file=False, include=[f"{KERNEL}/*"])
        coverage.set_option("run:core", "ctrace")  # The one that can tell tests apart.
        seconds = {}
        with coverage.collect():
            for name, item in self.items.items():
                coverage.switch_context(name)
                began = time.process_time()
                if not _passes(item):
                    raise AssertionError(f"{name} fails without any mutant")
                seconds[name] = time.process_time() - began
        data = coverage.get_data()
        return seconds, {path: data.contexts_by_lineno(path) for path in data.measured_files()}

    def _try(self, load, mutant, compiled, killers):
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        signal.setitimer(signal.ITIMER_PROF, 5)
        code = compiled()
        try:
            names, item_named = load(mutant, code)
            # What killed one mutant is likely to kill its neighbour.
            likely = [name for name in killers if name in names]
            for name in (*likely, *sorted(names.difference(likely), key=self.seconds.get)):
                item = item_named(name)
                signal.setitimer(signal.ITIMER_PROF, 2 + 5 * self.seconds[name])
                if item and not _passes(item):
                    return name
        except Exception:
            if load == self._patch:
                raise
            return "import"
        return None

    def _tests_of(self, package):
        """Those that run its code, and those beside them that only look at a definition."""
        runs = defaultdict(set)
        for path, lines in self.covering.items():
            runs[Path(path).relative_to(KERNEL).parts[0]].update(*lines.values())
        files = {self.items[name].path for name in runs[package]}
        busy = set().union(*(names for each, names in runs.items() if each != "core"))
        return runs[package] | {n for n in self.items.keys() - busy if self.items[n].path in files}

    def _patch(self, mutant, code):
        """A function is changed in place, which spares importing anything again."""
        function = mutant.function
        first = min(each.lineno for each in (function, *function.decorator_list))
        identity = (str(mutant.path), function.name, first)
        (new,) = (each for each in _within(code) if _identity(each) == identity)
        for each in self.functions[identity]:
            each.__code__ = new
        covering = self.covering.get(str(mutant.path), {})
        return {n for line in mutant.lines for n in covering.get(str(line), ())}, self.items.get

    def _reload(self, mutant, code):
        """Forget the package and all that may have used it, and collect each test file anew."""
        package = mutant.package
        users = ("statekeel.drivers", "statekeel.cli", "tests.", "approval")
        stale = (*users, "statekeel." if package == "core" else f"statekeel.{package}")
        for name in [name for name in sys.modules if name.startswith(stale)]:
            parent, _, child = name.rpartition(".")
            del sys.modules[name]
            if parent in sys.modules:
                vars(sys.modules[parent]).pop(child, None)
        get_code = SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda loader, name: (
            code if loader.path == str(mutant.path) else get_code(loader, name)
        )
        __import__(f"statekeel.{package}")
        collected = {}

        def item_named(name):
            old = self.items[name].getparent(pytest.Module)
            if old.path not in collected:
                module = pytest.Module.from_parent(old.parent, path=old.path)
                collected[old.path] = {item.nodeid: item for item in module.collect()}
            return collected[old.path].get(name)

        return self.tests_of[package], item_named


def _passes(item):
    try:
        item.ihook.pytest_runtest_setup(item=item)
        item.ihook.pytest_runtest_call(item=item)
        item.ihook.pytest_runtest_teardown(item=item, nextitem=None)
    except (Exception, pytest.fail.Exception):
        return False
    return True


def _forked(job, *arguments):
    """What `job` returns, when it is run in a child process."""
    with TemporaryFile("w+") as result:
        if not (child := os.fork()):
            try:
                json.dump(job(*arguments), result)
                result.flush()
                os._exit(0)
            except BaseException:
                traceback.print_exc()
                os._exit(1)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == -signal.SIGPROF:
            return "time-out"
        if status:
            raise ChildProcessError(f"a child ended with status {status}")
        result.seek(0)
        return json.load(result)


def _identity(code):
    return code.co_filename, code.co_name, code.co_firstlineno


def _within(code):
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield each
            yield from _within(each)
