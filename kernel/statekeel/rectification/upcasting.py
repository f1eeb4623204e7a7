"""How the events that earlier revisions stored are read, so that they fold to the same state."""

from collections.abc import Mapping


def from_revision_1(stored: dict[str, object]) -> Mapping[str, object]:
    """Give null for each choice frame that revision 1 dropped as it folded the event.

    It dropped frames made of these four characters. Today a blank frame is made null when the
    command is decided, and folding drops only what is null.
    """
    match stored:
        case {"type": "Scored", "scores": {"probes": list(probes), **scores}}:
            return {**stored, "scores": {**scores, "probes": [*map(_probe, probes)]}}
        case {"type": "RefreshEnded", "probes": list(probes)}:
            return {**stored, "probes": [*map(_probe, probes)]}
    return stored


def _probe(stored: dict[str, object]) -> Mapping[str, object]:
    frame = stored["choice_frame"]
    was_dropped = isinstance(frame, str) and not frame.strip(" \t\r\n")
    return {**stored, "choice_frame": None} if was_dropped else stored
