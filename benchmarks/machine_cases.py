"""Each machine's own work, through each interface."""

from benchmarks.case import Case, Contender, call
from benchmarks.scale_cases import GROWTH, tenfold
from benchmarks.target_cases import STORES
from statekeel.cli.lookup import BUILT_IN


def _logs(events: int) -> list[Case]:
    def on_log(name: str, function: str, **more: object) -> Contender:
        options = more.pop("options", {})
        return Contender(name, call(function, **options), fixture=call("evidence:imported"), **more)

    def parsers(at_least: float) -> list[Contender]:
        return [
            on_log("json.loads alone", "evidence_log:parse", peer=True, at_least=at_least),
            on_log("json.loads, and counting", "evidence_log:parse_and_count", peer=True),
        ]

    command = "statekeel, command line"
    cases = {
        "Ranking a log": [
            on_log("statekeel", "evidence:rank_log", max_mib=286),
            on_log(command, "commands:evidence_rank", options={"stored": False}),
            *parsers(2),
        ],
        "Importing a log": [
            on_log("statekeel", "evidence:import_log"),
            on_log(command, "commands:evidence_import"),
            *parsers(0.25),
        ],
        "Ranking a store": [
            on_log("statekeel", "evidence:rank_store"),
            on_log(command, "commands:evidence_rank", options={"stored": True}),
            on_log("ranking its log again", "evidence:rank_log", at_least=20),
        ],
    }
    # The smaller store is ranked in milliseconds, and three rounds of that are too noisy to judge.
    rounds = (3, 3, 9) if events < 1_000_000 else (2, 2, 2)
    return [
        Case(f"{title} of {events:,} evidence events", "events", events, contenders, count)
        for (title, contenders), count in zip(cases.items(), rounds, strict=True)
    ]


def _everywhere(function: str, **on_sqlite: float) -> list[Contender]:
    return [
        Contender("SQLite", call(function, store="sqlite"), **on_sqlite),
        Contender("SQLite, asyncio", call(function, store="sqlite", use_async=True)),
        *(Contender(STORES[s], call(function, store=s)) for s in STORES if s != "sqlite"),
    ]


def _searches(title: str, words: int, **warm: float) -> Case:
    def on_archive(name: str, function: str, documents: int, **options: bool) -> Contender:
        full = call("continuity:full_archive", words=words)
        return Contender(name, call(function, **options), documents=documents, fixture=full)

    contenders = [
        on_archive("warm", "continuity:search", 100),
        on_archive("warm, asyncio", "continuity:search", 100, use_async=True),
        on_archive("cold", "continuity:search", 1, warm=False),
        on_archive("command line", "commands:task_search", 1),
    ]
    contenders[0].max_ms = warm.get("max_ms")
    return Case(f"Task search over 8,192 {title}", "searches", 0, contenders, rounds=2)


def _frameworks(words: int, messages: int) -> Case:
    contenders = [
        Contender(form, call("frameworks:archive", form=form, words=words))
        for form in ("chat dictionaries", "LangChain", "OpenAI Responses", "pydantic-ai")
    ]
    title = f"Archiving tool calls with results of {words:,} words"
    return Case(title, "messages", messages, contenders, rounds=1)


CASES = [
    *_logs(100_000),
    *_logs(1_000_000),
    Case(
        "Recording evidence on SQLite",
        "turns",
        1_000,
        [
            Contender(
                name,
                call("evidence:record", old=old),
                fixture=call("evidence:long_past"),
                at_most=most,
            )
            for name, old, most in (
                ("a new memory", False, None),
                ("one with 100,000 events", True, GROWTH),
            )
        ],
        rounds=3,
    ),
    Case("Evidence turns over ten memories", "turns", 200, _everywhere("evidence:turns"), rounds=2),
    Case(
        "Detecting a correction",
        "bytes",
        0,
        tenfold("bytes", (100_000, 1_000_000), "evidence:detect", None, "memory"),
        rounds=3,
    ),
    Case(
        "Rectification answers, with 1,440 minutes and 200 probes",
        "answers",
        30,
        _everywhere("rectification:answers", max_ms=10),
        rounds=3,
    ),
    Case("`rectify` to adoption", "cases", 1, [Contender("SQLite", call("commands:rectify"))], 3),
    _searches("records of 80 words", 80, max_ms=20),
    _searches("records of 1,600 words", 1_600),
    Case(
        "Task archiving",
        "messages",
        2_560,
        [Contender(name, call("continuity:archive", store=s)) for s, name in STORES.items()],
        rounds=2,
    ),
    _frameworks(80, 2_560),
    _frameworks(8_000, 128),
    Case(
        "`conform` with `serve` as the port",
        "steps",
        1,
        [Contender(name, call("commands:conform", machine=name)) for name in BUILT_IN],
        rounds=1,
    ),
]
