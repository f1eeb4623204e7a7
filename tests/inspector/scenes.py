"""A store with something for every page to show."""

import json
from itertools import count
from pathlib import Path

import pytest
from attrs import evolve

from approval import MACHINE as APPROVAL
from approval import Drafted, Reply
from statekeel import check, continuity, evidence, grade
from statekeel import rectification as r
from statekeel.core import Retry, on
from statekeel.host import Committed, connect
from statekeel.worker import Worker
from tests.check.support import support
from tests.rectification import cases
from tests.work.machines import ORDER, STOCK, Ask, Go, Place, Quote, order_with

START_MS = 1_790_000_000_000
MARKUP = '<img src=x onerror="document.title=1"></title></textarea></svg>&amp;{{7*7}}'
ODD = f"{MARKUP} 文書/../?a=1#b\n\0\u202e"

# The tutorial's first version, in which a new draft keeps the approvals of the old one.
FAULTY = evolve(
    APPROVAL,
    reducers=[
        on(Drafted, lambda reply, event: Reply("in_review", event.text, reply.approvers)),
        *APPROVAL.reducers[1:],
    ],
)
EDITED = [
    {"trace": 1, "machine": "approval", "broke": "sent_text_was_approved"},
    {"type": "Draft", "text": "yes"},
    {"type": "Approve", "by": "legal"},
    {"type": "Draft", "text": "no"},
    {"type": "Approve", "by": "support"},
    {"type": "Send"},
]
MONEY = support("money")
LOST_MONEY = Path(__file__).with_name("lost-money.jsonl")
ORDERS = order_with(retry=Retry(3, first_ms=0))


def write_lines(path, lines):
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return path


def failed_simulation(path):
    def never_quoted(world):
        world.start_workers([ORDER], {Ask: lambda request, attempt: Quote(5)})
        world.execute(ORDER, "order-1", Place(MARKUP))
        world.sleep(seconds=5)
        assert world.db.repository(ORDER).get("order-1").phase == "new"

    with pytest.raises(check.Failure):
        check.simulate(never_quoted, runs=1, faults=(), save=path)
    return path


def furnish(url):
    ticks = count(START_MS, 1_700)
    with connect(url, clock=lambda: next(ticks)) as db:
        for part in (orders, documents, case, memory, task):
            part(db)


def send(db, machine, stream, *commands, **options):
    for command in commands:
        outcome = db.repository(machine).execute(stream, command, **options)
        assert isinstance(outcome, Committed), outcome


def orders(db):
    def ask(request, attempt):
        if attempt.number == 1:
            raise ConnectionError("the supplier is down")
        return Quote(5, 4_102_444_800_000)

    worker = Worker(db, [ORDERS, STOCK], {Ask: ask}, notify=lambda problem: None)
    send(db, ORDERS, "order-1", Place("tea"), command_id="click-1", metadata={"user": "u-17"})
    send(db, ORDERS, "offered", Place("rice"))
    worker.run_until_idle()
    send(db, ORDERS, "order-1", Go("reserving"))
    worker.run_until_idle()
    send(db, ORDERS, "stuck", Place("salt"))
    broken = evolve(ORDER, due=lambda order: 1 // 0)
    Worker(db, [broken], {}, notify=lambda problem: None).run_until_idle(["stuck"])
    send(db, ORDERS, "late", Place("jam"), Quote(3, START_MS))
    send(db, ORDERS, ODD, Place(ODD), command_id=ODD, metadata={"user": MARKUP})


def documents(db):
    pipeline = grade.Pipeline(tuple(map(grade.StageSpec, ("structure", "prose", "expert"))))
    source = grade.Source("9f2c41d07be655a3")

    def claim(at_ms):
        return grade.Claim(1, "nightly", at_ms, 60_000, at_ms)

    def report(token, name, level, *findings):
        viewpoint = grade.Viewpoint(name, level, tuple(grade.Finding(*each) for each in findings))
        return grade.Report(token, source, (viewpoint,), token * 1_000 + 1)

    life = [
        grade.Begin(source, pipeline),
        *(claim(1_000), report(1, "headings", 4)),
        *(claim(2_000), grade.Fail(2, source, "timeout", "no answer in 60 s", 2_001)),
        claim(3_000),
        report(3, "clarity", 3, ("minor", "The rollback step names no command.", 14)),
        *(claim(4_000), report(4, "accuracy", 4)),
    ]
    send(db, grade.MACHINE, "docs/deploying.md", *life, metadata={"run": "nightly"})
    for number in range(60):
        send(db, grade.MACHINE, f"docs/page-{number:02}.md", *life[: (1, 1, 2, 5, 9)[number % 5]])


def case(db):
    def do(command):
        send(db, r.MACHINE, "ada", command)
        return db.repository(r.MACHINE).get("ada")

    state = do(r.Open(cases.window(60), cases.PLACE, cases.START, r.Policy()))
    do(r.AddEvidence(cases.THREE, state.focus.id))
    do(r.Claim("worker", 10, 0))
    probes = [
        cases.probe("move", range(15, 45), 60, frame="Did you move house in 2016?"),
        cases.probe("job", range(25, 60), 60, frame="Did you change jobs in 2019?"),
    ]
    priors = [40 - abs(minute - 30) for minute in range(60)]
    state = do(r.ReportScores(1, cases.scores(probes, 60, priors=priors), 1))
    while not state.answers:
        state = do(r.Answer(state.focus.id, "yes" if state.focus.probe else "no"))


def memory(db):
    for number, kind in enumerate(("read", "cite", "success", "correction")):
        piece = evidence.Evidence(f"e{number}", kind, "m-1", f"s{number % 2}", "w", 0)
        send(db, evidence.TALLY, "m-1", piece)


def task(db):
    c = continuity
    send(db, c.MACHINE, "migration", c.Enable(), c.WriteNote("plan", "Batches of 17."))
    send(db, c.MACHINE, "migration", c.Start(c.Grant(20, 50_000, 8_000)))
    send(db, c.MACHINE, "migration", c.Authorize("exploring", 9_000), c.Settle(1, 8_400, "a", "b"))
