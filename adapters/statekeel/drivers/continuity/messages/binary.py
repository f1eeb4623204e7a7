"""Binary data, known by what it is and not by where it stands.

Nobody can search it, and one screenshot is longer than a day's conversation.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from typing import Final

from statekeel.drivers.continuity.messages.values import Fields

# Hashes, signatures and public keys are shorter than these runs, and someone may need them.
_DATA_URL: Final = r"data:[\w/+.;=-]{0,200};base64,(?P<declared>[\w+/\\-]{32,}+={0,2})"
_ONE_LINE: Final = r"(?<![\w+/\\-])[\w+/\\-]{1024,}+={0,2}"
_WRAPPED: Final = r"(?<![\w+/\\-])(?:[\w+/]{60,76}+\r?\n){14,}+(?:[\w+/]++={1,2}|[\w+/]++\Z)?"
_CONTROL: Final = r"[\x01-\x06\x0e-\x1a]"
_RAW: Final = rf"{_CONTROL}(?:[^{_CONTROL[1:]}{{0,64}}+{_CONTROL}){{31,}}+"

_data_urls: Final = re.compile(_DATA_URL, re.ASCII)
_encoded_runs: Final = re.compile(f"{_ONE_LINE}|{_WRAPPED}", re.ASCII)
_raw_runs: Final = re.compile(_RAW)
_ESCAPED_BYTE: Final = re.compile(r"\\x[0-9a-f]{2}")
_BYTES_LITERAL: Final = re.compile(r"""\bb(['"])(?:(?!\1)[^\\\n]|\\.){1024,}+\1?""")
# Marks the bytes that those runs are made of. That rules out most texts far sooner than a search.
_SHAPES: Final = b"".join(
    b"x" if re.match(rb"[\w+/\\-]", byte) else b"c" if re.match(_CONTROL.encode(), byte) else b" "
    for byte in (bytes([code]) for code in range(256))
)
_TYPE_KEYS: Final = ("mimeType", "mime_type", "media_type", "mediaType")
_TEXT_TYPE: Final = re.compile(r"text/|json|xml|yaml|javascript")


def without_binary(text: str) -> tuple[str, int]:
    """`text` with a short mention in place of each run of binary data, and how many there were.

    Base64 that turns out to hold text becomes that text.
    """
    dropped = 0

    def mention(run: str) -> str:
        nonlocal dropped
        dropped += 1
        return f"[binary data, {len(run):,} characters]"

    def data_url(found: re.Match[str]) -> str:
        return decoded(found["declared"]) or mention(found[0])

    def encoded(found: re.Match[str]) -> str:
        run = found[0]
        return (decoded(run) or mention(run)) if _is_encoding(run) else run

    def raw(found: re.Match[str]) -> str:
        # A protocol may part its fields with a control character, but not with many different ones.
        is_noise = len(set(re.findall(_CONTROL, found[0]))) >= 8
        return mention(found[0]) if is_noise else found[0]

    def literal(found: re.Match[str]) -> str:
        is_noise = len(_ESCAPED_BYTE.findall(found[0])) > len(found[0]) // 10
        return mention(found[0]) if is_noise and "\\x00" in found[0] else found[0]

    if ";base64," in text:
        text = _data_urls.sub(data_url, text)
    if len(text) > 800:
        text = _BYTES_LITERAL.sub(literal, text) if "\\x00" in text else text
        shape = text.encode().translate(_SHAPES)
        text = _encoded_runs.sub(encoded, text) if b"x" * 60 in shape else text
        text = _raw_runs.sub(raw, text) if b"c" in shape else text
    return text, dropped


def payload_key(fields: Fields) -> str | None:
    """Where an object that declares a file has the file's bytes, if it is such an object."""
    types = map(fields.get, _TYPE_KEYS)
    is_file = any(isinstance(each, str) and not _TEXT_TYPE.search(each) for each in types)
    if isinstance(fields.get("blob"), str) and "uri" in fields:
        return "blob"
    if is_file or fields.get("type") == "base64":
        return next((key for key in ("data", "base64", "blob") if fields.get(key)), None)
    return None


def text_in_file(fields: Fields) -> str | None:
    """The text of an attached file, if the file comes with its content and declares it as text."""
    inner = fields.get("file")  # Chat Completions wraps it.
    fields = inner if isinstance(inner, Mapping) else fields
    declared = [fields.get(key) for key in _TYPE_KEYS]
    content = fields.get("data") or fields.get("base64") or fields.get("file_data")
    if isinstance(content, str) and content.startswith("data:"):
        kind, _, content = content.partition(",")
        declared.append(kind)
    if not any(isinstance(each, str) and _TEXT_TYPE.search(each) for each in declared):
        return None
    content = b64encode(content).decode() if isinstance(content, bytes) else content
    return decoded(content) if isinstance(content, str) else None


def decoded(run: str) -> str | None:
    """The text that `run` holds in base64, if it does hold text."""
    try:
        text = b64decode(run.replace("\\n", "") + "==", altchars="-_").decode()
    except ValueError:
        return None
    return None if re.search(r"[\0-\x06\x0e-\x1a]", text) else text


def _is_encoding(run: str) -> bool:
    """A rule of dashes, a long number and a gene are runs of the same characters, but are text."""
    sample = run[:4096]
    if not re.search("[0-9+/]", sample):
        return False
    if re.fullmatch("[0-9a-f]+|[0-9A-F]+", sample):
        return not sample.isdigit()
    return len(re.findall("[A-Z]", sample)) > len(sample) // 4 and not sample.isupper()
