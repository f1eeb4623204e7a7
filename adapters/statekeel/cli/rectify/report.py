"""`rectify --json`, which needs neither the reader of replies nor an engine."""

import attrs

from statekeel import rectification as r
from statekeel.cli.lookup import open_database
from statekeel.cli.output import say_json


def report(case: str, store: str | None) -> int:
    with open_database(store) as db:
        say_json(attrs.asdict(r.view(db.repository(r.MACHINE).get(case))))
    return 0
