"""Replies as plain text, and that text as a row of known phrases."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Final, NamedTuple

HAN: Final = "\u3007\u4e00-\u9fff"

# Only the traditional characters of our own phrases are listed, each before its simplified form.
_TRADITIONAL: Final = (
    "沒没對对記记確确個个這这樣样當当圍围範范結结離离戀恋學学畢毕業业職职換换辭辞創创遷迁買买賣卖"
    "術术醫医親亲媽妈爺爷兒儿孫孙過过點点時时鐘钟號号後后來来間间約约應应該该說说講讲問问題题繼继"
    "續续銷销幫帮錯错選选擇择採采刪删談谈復复擴扩歲岁曆历歷历農农陰阴陽阳開开關关於于從从與与還还"
    "會会嗎吗麼么們们讀读國国東东經经緯纬錢钱財财務务發发現现師师員员誤误準准兩两禍祸傷伤懷怀謝谢"
    "紀纪婦妇夥伙補补臺台灣湾廣广陸陆門门機机線线體体腦脑嚴严廠厂飯饭處处實实為为無无許许覺觉聽听"
    "給给幾几滿满剛刚賺赚虧亏漲涨調调轉转進进戶户證证領领訂订車车診诊癒愈囉啰喲哟係系暫暂寶宝"
)
_SAME: Final = str.maketrans(
    _TRADITIONAL[::2] + "。、\u2018\u2019`\u2212\u2013\u2014\u301c",
    _TRADITIONAL[1::2] + ".,'''---~",
    "\u200b\u200c\u200d\u2060\ufe0f\ufeff",
)
_UNIT: Final = re.compile(r"[a-z\u00df-\u024f]+|[0-9]+|\w|[,;.!?:]")
_LONGEST_PHRASE: Final = 14


class Phrase(NamedTuple):
    kind: str
    text: str


def plain(text: str) -> str:
    """Without differences of width, letter case, script, spacing or apostrophes."""
    folded = unicodedata.normalize("NFKC", text).casefold().translate(_SAME)
    spoken = folded.strip().replace("\n", "; ").replace("👍", " yes ").replace("👎", " no ")
    spoken = re.sub(r"\b(i|we)'ll\b", r"\1 will", spoken)  # Or else they would be "ill" and "well".
    return " ".join(re.sub(r"(?<=[a-z])'(?=[a-z])", "", spoken).split())


def without_denials(text: str) -> str:
    """Without the clauses that only say what isn't meant, as in "9 pm, not 9 am"."""
    clauses = re.split(r"((?:[,;]|\.(?![0-9]|m)| (?=not )|(?=而?不是)) ?)", text)
    kept = [
        each for each in clauses[::2] if not re.match("not (?!sure|exact|cert)|而?不[是在]", each)
    ]
    return text if len(kept) == len(clauses[::2]) else ", ".join(filter(None, kept))


def either(*alternatives: str) -> str:
    """One pattern of several, each of which may be a block of lines with `|` between phrases."""
    lines = (line.strip() for each in alternatives for line in each.strip().splitlines())
    return f"(?:{'|'.join(lines)})"


def split(text: str, forms: Sequence[re.Pattern[str]]) -> Iterator[str | re.Match[str]]:
    """Each match of the first form that fits at a point, with the text before and after it."""
    start = at = 0
    while at < len(text):
        if found := next(filter(None, (form.match(text, at) for form in forms)), None):
            yield from (text[start:at], found)
            start = at = found.end()
        else:
            at += 1
    yield text[start:]


class Lexicon:
    """Kinds of phrase, each with its pattern. Of two that fit the same words, the first wins.

    A pattern sees only the words that it is tried on, so it can't look ahead.
    """

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._patterns = patterns

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        kinds = "|".join(f"(?P<{k}>{either(p)})" for k, p in self._patterns.items())
        # Hundreds of groups that capture would make each match several times slower.
        return re.compile(re.sub(r"\((?!\?)", "(?:", kinds))

    def phrases(self, text: str) -> Iterator[Phrase]:
        """The longest phrase at each point. A word or character that starts none is `unknown`.

        Taking the longest is what tells "no idea" from "no", and "不记得" from "不".
        """
        units, index = list(_UNIT.finditer(text)), 0
        while index < len(units):
            start, kind, count = units[index].start(), "unknown", 1
            for length in range(min(_LONGEST_PHRASE, len(units) - index), 0, -1):
                if found := self._pattern.fullmatch(text, start, units[index + length - 1].end()):
                    kind, count = str(found.lastgroup), length
                    break
            index += count
            yield Phrase(kind, text[start : units[index - 1].end()])
