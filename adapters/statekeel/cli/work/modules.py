"""The machines, handlers and limits of the modules that a command names."""

from collections.abc import Iterable, Mapping

from attrs import Factory, define

from statekeel.cli.lookup import BUILT_IN, find_machine, import_module
from statekeel.core import Machine
from statekeel.core.machine import AnyMachine
from statekeel.drivers import InputError
from statekeel.worker import Limit
from statekeel.worker.handlers import Handler


@define
class Workload:
    machines: list[AnyMachine] = Factory(list)
    handlers: dict[type, Handler[object]] = Factory(dict)
    limits: dict[type, Limit] = Factory(dict)


def find_work(names: Iterable[str]) -> Workload:
    found = Workload()
    for name in names:
        if name in BUILT_IN:
            found.machines.append(find_machine(name))
            continue
        contents = vars(import_module(name.partition(":")[0]))
        if ":" in name:
            found.machines.append(find_machine(name))
        else:
            found.machines += (each for each in contents.values() if isinstance(each, Machine))
        for table, title in ((found.handlers, "HANDLERS"), (found.limits, "LIMITS")):
            if not isinstance(given := contents.get(title, {}), Mapping):
                raise InputError(f"{title} in {name} must be a dict, keyed by a request's class")
            table.update(given)
    if not found.machines:
        raise InputError(f"there is no Machine in {', '.join(names)}")
    found.machines = list(dict.fromkeys(found.machines))
    return found
