"""A message in one spelling."""

import re
from typing import Final
from unicodedata import normalize

from statekeel.evidence.phrases import SPELLINGS

# Normalising is quadratic in a run of combining marks, so it is done in short stretches.
_STRETCH: Final = r"(?s).{1,128}[\u3099\u309a\uff9e\uff9f]?"


def normalized(text: str) -> str:
    """In NFKC and lower case, with straight apostrophes and simplified characters."""
    text = "".join([normalize("NFKC", stretch) for stretch in re.findall(_STRETCH, text)])
    return text.casefold().translate(SPELLINGS)
