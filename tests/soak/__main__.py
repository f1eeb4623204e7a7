"""Each durable store through kills, signals, restores and failovers. Run `make soak`."""

import argparse
import os
import random
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.postgres import Cluster
from tests.samples import DURABLE
from tests.soak.faults import Round

WEIGHTS = {"kill": 30, "interrupt": 60, "restore": 10}
SERVER_WEIGHTS = {"crash": 1, "fail_over": 2, "move": 1}
NOT_FAULTS = ("commands answered", "followers told")
FAULTS_A_ROUND = 100  # Each round has a new store, so that backups stay quick.


def soak(kind, faults, seed):
    chance, counts = random.Random(seed), Counter()
    weights = WEIGHTS | SERVER_WEIGHTS if kind == "postgres" else WEIGHTS
    while sum(count for name, count in counts.items() if name not in NOT_FAULTS) < faults:
        cluster = Cluster() if kind == "postgres" else nullcontext()
        with TemporaryDirectory(dir="build") as name, cluster as server:
            folder = Path(name).resolve()
            url = server.url if server else f"{kind}:{'///' * (kind == 'sqlite')}{folder}/store"
            plan = chance.choices([*weights], [*weights.values()], k=FAULTS_A_ROUND)
            counts += Round(url, folder, server, chance.random()).play(plan)
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="*", default=DURABLE)
    parser.add_argument("--faults", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.makedirs("build", exist_ok=True)
    for kind in options.stores:
        counts = soak(kind, options.faults, options.seed)
        print(
            f"{kind}: ok;",
            ", ".join(f"{n} {name}" for name, n in sorted(counts.items())),
            flush=True,
        )
