"""Values as people see them."""

import re
import time
from typing import Final

# Control codes, line breaks, marks that reorder text, and the surrogates of undecodable names.
UNSAFE: Final = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
MONTHS: Final = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)


def printable(text: str) -> str:
    """`text` on one line, with nothing that a terminal would obey."""
    return UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def timestamp(at_ms: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at_ms // 1000))
