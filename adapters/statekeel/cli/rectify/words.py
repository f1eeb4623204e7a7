"""The words of `rectify`, in English and Chinese. The machine has those of its own questions."""

import re
from collections.abc import Mapping
from typing import Final, TypeVar

from statekeel.drivers.rectification.dates import plain
from statekeel.rectification.inference import Choice
from statekeel.rectification.window import Block

K = TypeVar("K")

HELP: Final = """\
At any point:
  add DOMAIN DATE      tell of an event, such as: add career June 2015
  events               list the events, with their numbers
  fix NUMBER DATE      correct an event's date
  drop NUMBER          withdraw an event
  decline DOMAIN       never be asked about it
  block NAME           take early morning, morning, afternoon, evening or late night as the window
  widen MINUTES        widen the window on each side; this and `block` drop the yes-or-no answers
  stop, continue       go to the result now, or back to the questions
  quit                 leave; everything so far is kept"""

# What a person may say, as patterns.
CHOICES: Final[dict[Choice, str]] = {
    "yes": "y|yes|yeah|是|是的|有|对",
    "no": "n|no|nope|none|never|nothing|nothing more|no more|否|不|不是|不对|没|没有|没有了",
    "unsure": "u|unsure|(?:i.?m )?not sure|skip|(?:i )?don.?t know|不确定|不知道|不记得|跳过",
    "declined": "d|declined?|(?:i(?:.?d| would)? )?(?:rather|prefer) not(?: to)?(?: say)?|不想说",
}
ORDERS: Final = {
    "quit": "q|quit|exit|退出",
    "help": r"help|\?|帮助",
    "events": "events|事件",
    "stop": "stop|停止",
    "continue": "continue|继续",
}
BLOCKS: Final[dict[Block, str]] = {
    "early_morning": "early morning|清晨",
    "morning": "morning|上午",
    "afternoon": "afternoon|下午",
    "evening": "evening|晚上",
    "late_night": "whole night|整夜",
}
DOMAINS: Final = {
    "education": "school|study|studies|学业|教育|入学|毕业",
    "relocation": "move|moved|搬家",
    "relationship": "marriage|married|感情|婚姻|结婚",
    "career": "job|work|事业|换?工作",
    "finance": "money|财务|收入",
    "health": "illness|健康",
    "family": "家庭",
    "other": "其他",
}

_SAID: Final = {
    "date": ("On what date were you born?", "你的出生日期是哪天？"),
    "date?": ("Such as: 1990-06-30", "例如：1990年6月30日"),
    "time": ("At about what time?", "大约几点？"),
    "time?": (
        "On the 24-hour clock; or early morning, morning, afternoon, evening, late night, unknown.",
        "24 小时制；或者：清晨、上午、下午、晚上、深夜、不知道。",
    ),
    "zone": ("In which time zone?", "哪个时区？"),
    "zone?": ("Such as: Asia/Shanghai, New York or +08:00", "例如：北京时间、New York 或 +08:00"),
    "place": ("Where?", "出生地在哪里？"),
    "place?": ("Latitude and longitude, such as: 31.23, 121.47", "纬度和经度，例如：31.23, 121.47"),
    "right": ("Is that right?", "这样对吗？"),
    "right?": ("Yes, or no to start again.", "对，或者不对（重新填写）。"),
    "generic?": (
        "Such as: career June 2015; family 2019. Type help for more.",
        "例如：工作 2015年6月；家庭 2019年。输入 帮助 查看更多。",
    ),
    "occupation?": ("Your words, skip or decline.", "请直接填写，或者：跳过、不想说。"),
    "anchor?": ("A date, unsure or decline.", "日期，或者：不确定、不想说。"),
    "invite?": ("Dates, no, unsure or decline.", "日期，或者：没有、不确定、不想说。"),
    "probe?": (
        "Yes, no, unsure, or decline (to leave the whole subject).",
        "是、否、不确定，或者不想说（不再问这方面的事）。",
    ),
    "card?": (
        "To adopt a time, type its row's number, or any time that is left.",
        "输入行号或范围内的时间，即可采用。",
    ),
}


def said(key: str, language: str) -> str:
    return _SAID[key][language == "zh"]


def meaning(line: str, patterns: Mapping[K, str]) -> K | None:
    bare = plain(line).rstrip(".。!")
    return next((key for key, pattern in patterns.items() if re.fullmatch(pattern, bare)), None)
