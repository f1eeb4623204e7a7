"""Keeping secrets out of the text that is stored, since a stream keeps it for good."""

import os
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Final
from urllib.parse import quote, unquote

from statekeel.core.attempts import MAX_REASON

_HIDDEN: Final = "***"
_SECRET_NAME: Final = re.compile(
    r"(?:KEYS?|TOKEN|SECRETS?|PASS(?:WORD|WD|PHRASE)?|CREDENTIALS?|COOKIE|(?<![A-Z])(?:AUTH|PAT))"
    r"(?![A-Z])(?!_(?:FILE|PATH|DIR|SOCK|URL)$)|_PWD$|AUTHORIZATION",
    re.I,
)
_LIKE_A_KEY: Final = re.compile(r"(?=.*\d)(?=.*[a-z])(?=.*\w{16})[\w+=.-]{20,}", re.I | re.A)
# People leave a slash or an at sign in a password unescaped. After a port, those start a path.
_USER_IN_URL: Final = re.compile(
    r"(?<=://)([^\s/:]{1,99}:(?!\d+/)[^\s\"']{1,99}|[^\s/?#]{1,2000})(?=@)"
)
_LABELLED: Final = re.compile(
    r"([?&][\w-]{0,30}(?:key|token|secret|password|sig|signature|credential)="
    r"|\b(?:Bearer|Authorization: Basic) (?=[\w.~+/=-]{16}))[^\s&\"']+",
    re.I,
)


def describe(error: BaseException) -> str:
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:  # It is someone else's class, and its failure must still be recorded.
        return type(error).__name__


def storable(reason: str) -> str:
    """The start of a failure's reason, without secrets, as text that any store can hold."""
    return Secrets().hide(reason)[:MAX_REASON].encode(errors="replace").decode()


class Secrets:
    """The secrets in the environment: a variable holds one if its name or its value says so."""

    @cached_property
    def _longest_first(self) -> list[str]:
        # Decoding every variable takes far longer than seeing that none has changed.
        return _all_forms(tuple(getattr(os.environ, "_data", os.environ).items()))

    def hide(self, text: str, *, keep_words: bool = False) -> str:
        """`text` without these secrets, a bearer token or the credentials of any URL.

        Plain words such as `postgres` are common stand-ins for a password in CI, and prose that
        lost them would be garbled. `keep_words` leaves those.
        """
        for secret in filter(text.__contains__, self._longest_first):
            if len(secret) >= 16 or (len(secret) >= 8 and not secret.isalpha()):
                text = text.replace(secret, _HIDDEN)
            elif not (keep_words and (secret.isalpha() or secret.isdigit())):
                text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", _HIDDEN, text)
        return _LABELLED.sub(rf"\1{_HIDDEN}", _USER_IN_URL.sub(_HIDDEN, text))


@lru_cache(maxsize=1)
def _all_forms(environment: tuple[tuple[str | bytes, str | bytes], ...]) -> list[str]:
    """Each secret as it is, as Python quotes it and as a URL does, with the longest first."""
    forms = {
        form
        for name, value in environment
        for secret in _secrets_in(os.fsdecode(name), os.fsdecode(value).strip())
        if len(secret) >= 4
        for form in (secret, repr(secret)[1:-1], quote(secret, safe="", errors="replace"))
    }
    return sorted(forms, key=len, reverse=True)


def _secrets_in(name: str, value: str) -> Iterable[str]:
    if _SECRET_NAME.search(name) or _LIKE_A_KEY.fullmatch(value):
        # Only the last line of a program's errors is kept, and that may be one line of a key.
        yield from (value, *(line.strip() for line in value.splitlines() if len(line) >= 16))
    for user in _USER_IN_URL.findall(value):
        password = user.partition(":")[2]
        yield from (password, unquote(password))
