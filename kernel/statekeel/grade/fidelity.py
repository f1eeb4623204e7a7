"""Whether a second model's transcription of a grade says what the original said."""

from collections import Counter
from collections.abc import Sequence

from statekeel.core import Rejected
from statekeel.grade.scoring import Finding, Viewpoint


def check_fidelity(original: Sequence[Viewpoint], copy: Sequence[Viewpoint]) -> Rejected | None:
    """How a transcription differs from the original, if in anything but order."""
    before, after = Counter(map(_essence, original)), Counter(map(_essence, copy))
    changed = {name for name, _, _ in (before - after) + (after - before)}
    if not changed:
        return None
    name = min(changed)
    had, has = ([each.level for each in side if each.id == name] for side in (original, copy))
    if len(had) != len(has):
        what = "was dropped" if len(had) > len(has) else "was added"
    else:
        what = "has other findings" if had == has else "has another level"
    return Rejected("unfaithful_transcription", f"viewpoint {name!r} {what}")


def _essence(viewpoint: Viewpoint) -> tuple[str, int, frozenset[tuple[Finding, int]]]:
    return viewpoint.id, viewpoint.level, frozenset(Counter(viewpoint.findings).items())
