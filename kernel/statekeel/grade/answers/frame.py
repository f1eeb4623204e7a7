"""Whether the one grade in an output is the grader's last word.

It isn't if it is quoted, disowned, taken back or cut short. No list of phrases can hold all the
ways to say so. The burden of proof therefore depends on what is at stake. A grade that holds the
document back stands unless a remark plainly speaks against it. A grade that may pass stands only
if the sentence that introduces it, and each one after it, is of a kind known to be harmless.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import Final

from statekeel.grade.answers.fields import LEAD, NOTHING
from statekeel.grade.answers.output import AnswerPart, Output, Remark, Unreadable, fold
from statekeel.grade.answers.reasoning import CLOSING_TAG, OPENING_TAG
from statekeel.grade.answers.remarks import Said, any_of, asserted, lines_in, words

# What speaks against any grade.
_QUOTES: Final = any_of(
    words(
        r"example|sample|template|e\.g\.|(?<!I )would|quote[sd]?|says|reads|contains|includes"
        "|previous|earlier|(?:first|initial|rough|my) (?:draft|pass|attempt)"
        "|draft (?:grade|answer)|^draft"
    )
)
_DISOWNS: Final = any_of(
    words("provisional|preliminary|tentative|hypothetical|illustrative|(?:will|would) look like"),
    words(r"part \d++ (?:of|/) \d++|(?:say|reply|type|I) \W?continue|to be continued"),
    rf"^{LEAD}(?:is )?(?:error|truncated|partial|incomplete|example):(?! {NOTHING}$)",
    r"(?:complete|final|graded|reviewed|success): false",
    r"reason\W{1,4}(?:length|max.tokens)|(?:omitted|truncated|omitted for \w++)\W{0,8}$",
)
_TAKES_BACK: Final = any_of(
    rf"(?:^{LEAD}|[.!?] )(?:(?:but|no|oh),? )?"
    + words(
        "wait|actually|hmm+|oops|correction|on (?:second thought|reflection)|scratch that"
        "|let me(?! know)|now (?:for|let|i)|i need to"
    ),
    words("(?:disregard|ignore) (?:that|this|the above|my)"),
)

# What qualifies a statement. These are closed classes of words, which a list can hold.
_NEGATION: Final = any_of(
    words("no|not|never|nothing|cannot|unable|without|nicht|keine?|pas|aucun|não|не"),
    "n't(?! hesitate)|无法|没有|未能|只是|仅|ません|できず|없|못",
)
_CONDITION: Final = any_of(
    words(r"if|once|until|unless|when|after(?! \w+ing)|(?<!I )would|will|should|must|instead|too"),
    words(r"only(?! (?:\w++ ){0,2}(?:minor|small|note|issue|finding))|yet|so far|assum\w++"),
    words("default|empty|missing|(?:an?|format) (?:example|sample|template)|instructs|told|asks"),
)
_QUALIFIED: Final = any_of(_NEGATION.pattern, _CONDITION.pattern)
_CONTRAST: Final = any_of(words("but|however|(?:al)?though|except|that said|apart from|aside"))
_OF_THE_REVIEW: Final = any_of(
    words("I|we|my|je|ich|grading|this is|these are|above|below|following"),
    r"(?:document|file|text|content|attachment) (?:was|is empty|did|could|appears|seems)",
    "我|以上|私",
)
# What is said of a grade that isn't real, or of a document that wasn't read.
_NOT_GRADED: Final = any_of(
    words(
        r"placeholder|dummy|stub|fallback|made.up|guess\w*+|fake|pretend\w*+|regardless|zero"
        r"|skim\w*+|truncated|cut off|incomplete|unread|unable|failed to|denied|attached|paste"
        "|not.(?:provided|reviewed|graded)|beispiel|exemple|ejemplo"
    ),
    "示例|サンプル|예시",
)

# What is known to be harmless. A few words of other languages let their commonest courtesies by.
_PRESENTS: Final = any_of(
    r"(?:^|\b(?:my|the) )(?:(?!expected|ideal|old|last|other|prior)\w++ )?"
    r"(?:review|grad|assess|evaluat|analy|answer|result|respon|output|verdict|find|json)\w{0,5}"
    r"(?:\W*+$| (?:is|are|of|for|in|on|as|with|based|using|according|against|below|follows)\b)",
    words(
        "as follows|what I found|here (?:it is|you go)|(?:in|as) json|requested (?:json )?format"
    ),
    words(r"[eé]valua(?:tion|ción)(?= ?:)|bewertung|avaliação|оценка"),
    "结果|結果|评|評価|결과|평가",
)
_COURTESY: Final = any_of(
    words(
        "let me know|(?:would|do) you (?:like|want)|want me to|shall I|should I|I can(?!')|happy to"
        r"|feel free|hesitate|hope|thanks?|that(?: is|'s) all|anything else|^\W*+done|end of \w++"
        "|merci|danke|gracias|n'hésitez pas"
    ),
    "以上です|お知らせください|请告诉我|谢谢|감사합니다|말씀해",
)
_APPROVES: Final = any_of(
    words(
        "fine|good|great|excellent|nice(?:ly)?|solid|strong|(?<!as )well|clear(?:ly)?|clean|concise"
        "|easy|quick|ready|accurate|correct|consistent|completes?|concludes|readable|thorough"
        "|helpful|effective(?:ly)?|lgtm|pass(?:es|ed)?|minor|small|notes?(?!:)|level|score|cap(?:s|ped)?|optional"
    )
)
_OF_A_FINDING: Final = any_of(words(r"(?:fix|address|suggest|improv)\w*+|only (?:issue|finding)"))
_DATA: Final = any_of(
    r"[\W_]*+(?:\w[\w ]{0,30}[\W_]*?[:=][\W_]*+(?:\d.*|\S*+|needs \w++)[\W_]*+)?$",  # A label.
    r"(?:\[\^?[\w :.-]{1,30}\]:?|(?-i:INFO|DEBUG):?|\d{4}-\d\d-\d\d\S*+) \w",  # A log or a note.
    r".{0,80}\d[\d.,]*+ ?(?:tokens|ms|s|seconds)\b",
)
_HEADING: Final = re.compile(r"(?:#++ |\*\*)[^.!?]{1,40}$|\|(?:[^|]{0,16}\|){1,9}$")
_FENCE: Final = re.compile(r"^(?:`{3,}+|~{3,}+)(?:\w++(?: \w++=\S++)?(?!\S))?|`{3,}+\w*+$")
_TAG: Final = re.compile(r"<(?:\w{1,9}_of_\w++|\|[^|\n]{1,40}\||/?([\w:-]++))>")
_FINISHED: Final = any_of(r"[^\W\d].{0,200}(?:[.!?)\]}>|]|[^\x00-\x7f\w])[*_`\"']{0,4}$")
_RULE: Final = re.compile(r"[-=*_]{3,}+|[^\x00-\x7f\w]++|\$\$")

_ONLY_THE_GRADE: Final = "this remark may qualify a passing grade; give findings, and no remarks"


def check_frame(output: Output, parts: Sequence[AnswerPart], said: Said) -> None:
    """Raises `Unreadable` if the text around `parts` puts their grade in doubt."""
    _check_introductions(output, parts, said)
    remarks = [each for each in output.remarks if each.role != "message"]
    closed = set(re.findall(r"</([\w:-]++)>", output.text))
    for remark in remarks:
        tag = _TAG.match(remark.text)
        if remark.role == "outside" and tag and tag[1] and tag[1] not in closed:
            raise Unreadable(remark.at, "this tag never closes, so the output may be cut off")
        if remark is remarks[-1] and remark.at >= parts[-1].end and not _is_finished(remark.text):
            raise Unreadable(remark.at, "the output stops in mid-sentence, so it may be cut off")
        if cause := _doubt_of(remark, parts, said):
            raise Unreadable(remark.at, cause, remark.text)


def _check_introductions(output: Output, parts: Sequence[AnswerPart], said: Said) -> None:
    outside = sorted((r for r in output.remarks if r.role == "outside"), key=lambda r: r.at)
    fences = [each.at for each in outside if len(_FENCE.findall(each.text)) == 1]
    prose = [each for each in outside if _has_words(each.text)]
    settings: set[bool] = set()
    seen: set[str] = set()
    for number, part in enumerate(parts):
        if part.viewpoints[0].id in seen:
            continue
        seen.add(part.viewpoints[0].id)
        margin = output.text[max(part.start - 80, 0) : part.start + 1].rpartition("\n")[2]
        settings.add(margin.lstrip().startswith(">") or bisect_left(fences, part.start) % 2 == 1)
        index = bisect_left(prose, part.start + 1, key=lambda each: each.at)
        since = parts[number - 1].end if number else 0
        # The last line may be only a title, or the key that wraps the JSON, so two are looked at.
        lead_ins = [each.text for each in prose[max(index - 2, 0) : index] if each.at >= since]
        # Of a block that is set off and one that isn't, either may be a quotation.
        if len(settings) > 1 or any(_quotes_what_follows(each, said) for each in lead_ins):
            raise Unreadable(part.start, "this grade may be a quotation, a draft or an example")
    if len(fences) % 2 and (fences[-1] >= parts[-1].end or parts[-1].form != "grade"):
        raise Unreadable(fences[-1], "this code fence never closes, so the output may be cut off")


def _quotes_what_follows(line: str, said: Said) -> bool:
    sentence = _sentences(_prose(line))[-1].strip("#*_`\"' ")
    if sentence.endswith(tuple(".!?")) or sentence.lower().rstrip(":") in said.ids:
        return False
    is_title = len(sentence.split()) <= 2 and len(sentence) < 30
    introduces = is_title or sentence.endswith(":")
    if _QUOTES.search(sentence) and (introduces or said.may_pass):
        return True
    presents = is_title or _PRESENTS.search(sentence) or _APPROVES.search(sentence)
    return said.may_pass and bool(_QUALIFIED.search(sentence) or (introduces and not presents))


def _doubt_of(remark: Remark, parts: Sequence[AnswerPart], said: Said) -> str | None:
    text = _prose(remark.text)
    has_begun = remark.at >= parts[0].start
    if OPENING_TAG.search(remark.text) or (has_begun and CLOSING_TAG.search(remark.text)):
        return "reasoning goes on after a grade, which may be a draft"
    if remark.role != "under" and _DISOWNS.search(text):
        return "a remark says that this is not the whole, final grade"
    if has_begun and _TAKES_BACK.search(text):
        return "the grader goes on thinking, or takes its grade back"
    if not said.may_pass or (remark.role == "under" and said.severities):
        return None
    if _NOT_GRADED.search(text):
        return _ONLY_THE_GRADE
    for sentence in _sentences(text):
        first, *contrasts = _CONTRAST.split(sentence)
        if remark.at >= parts[-1].end:
            doubted = [first, *contrasts]
        elif _OF_THE_REVIEW.search(sentence) and _QUALIFIED.search(sentence):
            doubted = [sentence]
        else:  # An explanation is free, unless it has a "but" that no finding accounts for.
            doubted = contrasts if has_begun and not said.severities else []
        names_a_step = not said.severities and re.search(r"\bstep \d", sentence, re.I)
        is_new = has_begun and (names_a_step or not lines_in(sentence) <= said.lines)
        if is_new or not all(_is_harmless(each, said) for each in doubted):
            return _ONLY_THE_GRADE
    return None


def _is_harmless(clause: str, said: Said) -> bool:
    clause = clause.strip(" ,")
    if re.fullmatch(rf"[\w ]++: {NOTHING}", clause, re.I):
        return True
    is_offer = _COURTESY.search(clause) or (clause.endswith("?") and re.match(r"[-*\d]", clause))
    is_advice = said.severities and (_OF_A_FINDING.search(clause) or lines_in(clause))
    if is_offer or is_advice:  # Each is conditional by its nature.
        return not _NEGATION.search(clause)
    is_known = _APPROVES.search(clause) or _DATA.match(clause) or _HEADING.match(clause)
    return bool(is_known) and not _QUALIFIED.search(clause)


def _is_finished(line: str) -> bool:
    text = _prose(line)
    if not text:
        return bool(_FENCE.search(line) or _TAG.search(fold(line)) or _RULE.fullmatch(line))
    is_data = _DATA.match(text) and not text.rstrip("*_").endswith(":")
    return bool(is_data or _FINISHED.search(text[-400:]) or _COURTESY.search(text))


def _prose(line: str) -> str:
    """What `line` asserts, without fences and tags. It is empty if no word is left."""
    return _TAG.sub("", _FENCE.sub("", asserted(line))).strip() if _has_words(line) else ""


def _has_words(line: str) -> bool:
    return bool(re.search(r"[^\W\d_]", _TAG.sub("", _FENCE.sub("", fold(line)))))


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[^\d][.!?;])\s++|(?<=[^\x00-\x7f][.!?])(?=.)", text)
