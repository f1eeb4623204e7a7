"""A document's hash, less the front matter keys that a host writes its grade into."""

import re
from collections.abc import Collection, Iterator
from hashlib import sha256
from itertools import takewhile
from typing import Final

import yaml

from statekeel.grade import content_hash
from statekeel.grade.pipeline import normalize

_MAX_DEPTH: Final = 64
_MAX_CHARACTERS: Final = 2**18
_FRONT_MATTER: Final = re.compile(r"---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.S | re.M)


def hash_ignoring(keys: Collection[str], text: str) -> str:
    """`keys` are dotted paths, such as `review.grade`.

    Writing a key back often rewrites the rest, or adds the front matter itself. So what remains is
    hashed by meaning, without its order, quotes, comments or empty values. Anything but a YAML
    mapping is hashed as text, which at worst grades a document once too often.
    """
    body, digest = normalize(text), ""
    if (match := _FRONT_MATTER.match(body)) and match.end() <= _MAX_CHARACTERS:
        try:
            digest = _mapping_digest(match[1], keys) if match[1].strip() else ""
            body = body[match.end() :]
        except (yaml.YAMLError, UnicodeError):
            pass
    body = body.lstrip("\n")
    return content_hash(f"{digest}\0{body}" if digest else body)


def _mapping_digest(source: str, ignored: Collection[str]) -> str:
    # Events rather than values, so that an alias is never expanded.
    parsed = yaml.parse(source, yaml.CBaseLoader)
    events = (e for e in parsed if isinstance(e, yaml.NodeEvent | yaml.CollectionEndEvent))
    first = next(events, None)
    if not isinstance(first, yaml.MappingStartEvent):
        raise yaml.YAMLError("not a mapping")
    digest = _digest(first, events, ignored, 0)
    if next(events, None) is not None:
        raise yaml.YAMLError("more than one document")
    return digest


def _digest(
    node: yaml.Event, events: Iterator[yaml.Event], ignored: Collection[str], depth: int
) -> str:
    """A digest of the value that starts at `node`, or nothing if it is empty."""
    if isinstance(node, yaml.ScalarEvent):
        empty = not node.value or (node.value in ("~", "null") and not node.style)
        return "" if empty else f"{node.anchor or ''}={node.value}"
    if isinstance(node, yaml.AliasEvent):
        return f"*{node.anchor}"
    if depth > _MAX_DEPTH:
        raise yaml.YAMLError("nested too deeply")
    members = takewhile(lambda event: not isinstance(event, yaml.CollectionEndEvent), events)
    anchor = getattr(node, "anchor", None) or ""
    if isinstance(node, yaml.SequenceStartEvent):
        return _combine(
            anchor + "[", [_digest(member, events, (), depth + 1) for member in members]
        )
    entries = []
    for key in members:
        if not isinstance(key, yaml.ScalarEvent):
            raise yaml.YAMLError("a key is not text")
        prefix = f"{key.value}."
        below = [each.removeprefix(prefix) for each in ignored if each.startswith(prefix)]
        if (value := _digest(next(events), events, below, depth + 1)) and key.value not in ignored:
            entries.append(_combine(":", [key.value, value]))
    return _combine(anchor + "{", sorted(entries))


def _combine(kind: str, parts: list[str]) -> str:
    joined = "".join(f"{len(part)} {part}" for part in parts)
    return sha256(f"{kind}{joined}".encode()).hexdigest() if parts else ""
