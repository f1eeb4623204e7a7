"""What is kept of a rejection or a no-op, so that a repeat under its id gets the same answer.

None of the command's content is stored. A digest of it tells a repeat from another command. A
rejection's message often quotes the command, so it is masked with more bytes of that same hash,
which only a caller who has the command can compute again.
"""

from hashlib import shake_256
from typing import Final
from zlib import crc32

import msgspec

from statekeel.core import Rejected
from statekeel.core.values import fields
from statekeel.store.records import Receipt

ID_REUSED: Final = Rejected("command_id_reused", "that id was spent on a different command")
_DIGEST_BYTES: Final = 16


class _Outcome(msgspec.Struct, omit_defaults=True):
    version: int
    command: str
    """The name of its class."""
    shape: int
    digest: bytes
    code: str | None = None
    message: bytes = b""


_read_outcome: Final = msgspec.json.Decoder(_Outcome).decode
_read_fields: Final = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


class Sent:
    """A command that came under an id. `encoded` is its JSON, at the machine's `revision`."""

    def __init__(self, command_id: str, command: object, encoded: bytes, revision: int) -> None:
        values = _read_fields(encoded)
        values.pop("at_ms", None)  # An honest retry carries a fresh clock.
        self._id, self._name = command_id, type(command).__name__
        self._hash = shake_256(msgspec.json.encode([command_id, values]))
        self._shape = crc32(" ".join(f.name for f in fields(type(command))).encode(), revision)

    def receipt(self, version: int, rejected: Rejected | None) -> Receipt:
        """For a rejection, or with None for a no-op, of a stream that is at `version`."""
        outcome = _Outcome(version, self._name, self._shape, self._hash.digest(_DIGEST_BYTES))
        if rejected:
            message = rejected.message.encode(errors="surrogatepass")
            outcome.code, outcome.message = rejected.code, self._mask(message)
        return Receipt(self._id, msgspec.json.encode(outcome))

    def answer(self, receipt: Receipt) -> Rejected | int:
        """The rejection that this gets, or else the version at which it was a no-op."""
        first = _read_outcome(receipt.outcome)
        # After a deploy has changed its class, a repeat has another digest, so the name must do.
        is_comparable = first.shape == self._shape
        if first.command != self._name or (
            is_comparable and first.digest != self._hash.digest(_DIGEST_BYTES)
        ):
            return ID_REUSED
        if first.code is None:
            return first.version
        if not is_comparable:
            return Rejected(first.code, "it was rejected when it was first sent")
        return Rejected(first.code, self._mask(first.message).decode(errors="surrogatepass"))

    def _mask(self, text: bytes) -> bytes:
        """To mask it twice gives it back."""
        mask = self._hash.digest(_DIGEST_BYTES + len(text))[_DIGEST_BYTES:]
        return (int.from_bytes(text) ^ int.from_bytes(mask)).to_bytes(len(text))
