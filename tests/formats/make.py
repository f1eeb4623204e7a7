"""What the kept stores hold. `python -m tests.formats.make N` adds those of a new format N.

A kept store is never made again: later code must open it as it was written.
"""

import sys
from pathlib import Path

from statekeel import grade
from statekeel.check.notebook import NOTEBOOK, Write
from statekeel.host import connect
from statekeel.worker import Worker
from tests.postgres import Cluster
from tests.samples import GOOD, POOR, THREE, A
from tests.work.machines import ORDER, Ask, Place

ODD = "文書\0../🙂"
RUBRIC = grade.Rubric((grade.Category("all", 1, ("clarity",)),))
PIPELINE = grade.Pipeline(THREE.stages, RUBRIC)

# Every command and event of the grade machine, by name.
GRADED = [
    grade.SetCap(2),
    grade.Import(A, PIPELINE, True, 0, 1, 3, 1, 0),
    grade.Reset(),
    grade.Begin(A, PIPELINE, "regrade"),
    grade.Claim(2, "run", 0, 10, 0),
    grade.Renew(1, 10, 5),
    grade.Release(1, "rate_limited"),
    grade.Claim(2, "run", 0, 10, 0),
    grade.Expire(2, "rival", 10),
    grade.Claim(2, "run", 0, 10, 0),
    grade.Report(3, A, GOOD, 1),
    grade.Claim(2, "run", 0, 10, 0),
    grade.Fail(4, A, "error", "It broke.", 0),
    grade.Claim(2, "run", 0, 10, 0),
    grade.Report(5, A, POOR, 1),
]


def fill(url):
    with connect(url, clock=lambda: 1_800_000_000_000) as db:
        documents, notebooks = db.repository(grade.MACHINE), db.repository(NOTEBOOK)
        notebooks.execute("erased", Write("gone"))
        for number, command in enumerate(GRADED):
            assert documents.execute("docs/a.md", command, command_id=str(number)).events
        notebooks.erase("erased")
        db.atomically(
            lambda batch: [batch.execute(NOTEBOOK, ODD, Write(str(n))) for n in range(64)]
        )
        notebooks.execute(ODD, Write(ODD), command_id=ODD, attachments={ODD: b"\0\xff"})
        notebooks.execute(ODD, Write(""), command_id="refused")  # Format 1 kept nothing of this.
        # Nor had it metadata, or jobs. This one is left as a failed attempt leaves it.
        db.repository(ORDER).execute("order", Place("tea"), metadata={ODD: ODD})
        worker = Worker(db, [ORDER], {Ask: lambda *_: 1 / 0}, notify=lambda _: worker.stop())
        worker.serve()


if __name__ == "__main__":
    folder = Path(__file__).with_name(sys.argv[1])
    folder.mkdir()
    fill((folder / "file").as_uri())
    fill(f"sqlite:///{folder}/sqlite.db")
    with Cluster() as cluster:
        fill(cluster.url)
        dump = cluster.run("pg_dump", "--inserts", "--no-owner", cluster.url).decode()
    # Without psql's own commands, any client can load it.
    kept = (line for line in dump.splitlines() if line and not line.startswith(("\\", "--")))
    (folder / "postgres.sql").write_text("\n".join(kept) + "\n")
