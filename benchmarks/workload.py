"""The common workload: ten commands take a document through three stages and two retries."""

SCRIPT = (
    ("start",), ("succeed", 98),
    ("start",), ("fail", "timeout"), ("retry",), ("succeed", 97),
    ("start",), ("fail", "error"), ("retry",), ("succeed", 96),
)  # fmt: skip
STAGES = 3
CAP = 3
DOCUMENTS_A_BATCH = 100

EXPECTED = (STAGES, 0, 96)
"""Stages completed, consecutive failures and score, which every contender must end with."""
