"""The rules again, on raw events and with exact fractions. It shares no code with the kernel."""

from fractions import Fraction
from math import floor

KINDS = ("seen", "read", "cite", "reuse", "success", "correction")


def summary(pieces):
    """The counts, sessions and importance in millionths of one memory's `(kind, session)`s."""
    counts = {kind: sum(each == kind for each, _ in pieces) for kind in KINDS}
    sessions = min(3, len({session for kind, session in pieces if kind != "correction"}))
    uses = min(1, Fraction(counts["success"] + counts["reuse"], 4))
    positive = Fraction(sessions, 3) / 2 + Fraction(uses) / 2
    negative = Fraction(counts["correction"], len(pieces) - counts["seen"] or 1)
    importance = Fraction(1, 2) + Fraction(3, 10) * positive - negative / 2
    return counts, sessions, floor(importance * 10**6 + Fraction(1, 2))


def summary_of(tally):
    return tally.counts, len(tally.sessions), tally.importance
