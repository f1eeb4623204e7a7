"""All that the conversation says, in English and Chinese. The machine words its own questions."""

from typing import Final

from statekeel import rectification as r
from statekeel.drivers.rectification.conversation.meanings import Language
from statekeel.drivers.text import MONTHS

_HELP: Final = (
    """\
Answer in your own words. At any point you can also say:
  undo                 take back your last reply
  events, answers      list what you have told me, with numbers
  add EVENT DATE       tell of an event, such as: add new job June 2015
  fix NUMBER DATE      correct an event's date
  drop NUMBER          withdraw an event
  answer NUMBER yes    change an answer to yes, no or not sure; drop answer NUMBER withdraws it
  occupation WORDS     give or change your occupation; drop occupation withdraws it
  decline SUBJECT      don't ask about it, such as: decline health; reopen SUBJECT takes that back
  block NAME           take early morning, morning, afternoon, evening or late night as the window
  widen MINUTES        widen the window on each side; this and block drop the yes-or-no answers
  stop, continue       go to the result now, or back to the questions
  quit                 leave; everything so far is kept""",
    """\
用自己的话回答就可以。任何时候也可以说：
  撤销                 收回上一句话
  事件、回答           列出你说过的内容和编号
  添加 事件 日期       补充一件事，例如：添加 2015年6月换工作
  修改 编号 日期       更正一件事的日期
  删除 编号            删掉一件事
  回答 编号 是         把一个回答改成是、否或不确定；“删除回答 编号”可以收回它
  职业 内容            填写或更改职业；“删除职业”可以收回它
  不谈 方面            不再问这方面，例如：不谈 健康；“恢复 方面”可以取消
  时段 名称            把时间范围改为清晨、上午、下午、晚上或深夜
  扩大 分钟数          向前后扩大时间范围；它和“时段”都会清除是非题的回答
  停止、继续           现在就看结果，或者回去接着回答
  退出                 离开，说过的内容都会保留""",
)

_QUESTIONS: Final = {
    "date": ("On what date were you born?", "你的出生日期是哪天？"),
    "date?": ("Such as: 30 June 1990", "请用公历，例如：1990年6月30日"),
    "time": ("At about what time?", "大约几点？"),
    "time?": (
        "Such as: about 8:30 am, 20:30, between 2 and 4 pm, evening, or no idea.",
        "例如：早上八点半左右、20:30、下午两点到四点、晚上，或者不知道。",
    ),
    "place": ("Where were you born?", "你在哪里出生？"),
    "place?": ("A town or city, or its latitude and longitude.", "城市名，或者纬度和经度。"),
    "town": ("Which of these is it?", "是哪一个？"),
    "town?": ("Its number, or another name.", "请输入编号，或者换一个地名。"),
    "coordinates": ("Where was that?", "具体在哪里？"),
    "coordinates?": (
        "Latitude and longitude, such as: 31.23, 121.47",
        "纬度和经度，例如：31.23, 121.47",
    ),
    "zone": ("In which time zone?", "哪个时区？"),
    "zone?": ("Such as: Asia/Shanghai, New York or +08:00", "例如：北京时间，或者 +08:00"),
    "offset": ("Which time did the clocks show?", "当时的钟表用的是哪个时间？"),
    "offset?": (
        "Its number, or another offset such as +02:00.",
        "请输入编号，或者别的时差，例如 +02:00。",
    ),
    "right": ("Is that right?", "这样对吗？"),
    "right?": (
        "Yes; no, to start again; or a correction, such as: give or take an hour.",
        "对；不对（重新填写）；或者直接更正，例如：前后可能差一个小时。",
    ),
    "guess": (
        "Before I note anything, this is what I understood:",
        "先确认一下，我的理解是：",
    ),
    "guess?": ("Yes, no, or say it another way.", "对、不对，或者换个说法。"),
    "to_generic": (
        "Such as: I married in June 2015 and moved in 2018. Type help for more.",
        "例如：2015年6月结婚，2018年搬家。输入“帮助”查看更多。",
    ),
    "to_occupation": ("Your words, skip or decline.", "请直接填写，或者：跳过、不想说。"),
    "to_date": ("A date, not sure or decline.", "日期，或者：不确定、不想说。"),
    "to_events": ("Dates, no, not sure or decline.", "日期，或者：没有、不确定、不想说。"),
    "to_probe": (
        "Yes, no, not sure, or decline (to leave the whole subject).",
        "是、否、不确定，或者不想说（不再问这方面的事）。",
    ),
    "to_card": (
        "To adopt a time, say the likeliest, a row's number, or any time that is left.",
        "要采用一个时间，可以说“最可能的”，或者输入行号或范围内的时间。",
    ),
}

# For a person who asks something back, by the kind of question that they were asked.
_EXPLANATIONS: Final = {
    "why_birth_date": (
        "I need the day, the month and the year, in the Western calendar.",
        "需要公历（阳历）的年、月、日。",
    ),
    "why_birth_time": (
        "A birth certificate or a relative may know. A rough time will do, and so will no idea.",
        "可以查出生证明或者问问家人。大概的时间就行，不知道也可以。",
    ),
    "why_birthplace": (
        "I mean the town where the birth took place. The nearest city will do.",
        "指实际出生的地方，不是籍贯或户籍地。说最近的城市就可以。",
    ),
    "why_option": ("More than one fits, and only you can say which.", "不止一种可能，需要你来选。"),
    "why_agreement": (
        "I only search between those two times. If the time may be further off, say by how much.",
        "我只在这两个时间之间查找。如果出生时间可能差得更多，请告诉我最多差多少。",
    ),
    "why_events": (
        "Turning points count: studies, moves, relationships, work, money, health and family. "
        "A year is enough.",
        "人生的转折都算：学业、搬迁、感情、工作、财务、健康和家庭。只记得年份也可以。",
    ),
    "why_date": ("The year is enough, and the month is better.", "说年份就够了，记得月份更好。"),
    "why_probe": (
        "Say yes if it felt like a real turning point that year. If in doubt, say not sure.",
        "如果那一年确实算得上一次转折，就回答“是”。拿不准就说“不确定”。",
    ),
    "why_occupation": (
        "It may help to tell the times apart. You can skip it.",
        "职业可能有助于区分不同的时间，也可以跳过。",
    ),
    "why_card": (
        "Each share says how well a stretch fits what you have told me. It isn't a proof.",
        "百分比表示每个时间段与你所说内容的吻合程度，并不是证明。",
    ),
}

_NEWS: Final = {
    "born": ("{0}{1}, {2}", "{0}{1}，{2}"),
    "window": ("{0} to {1} {2}", "{0} 至 {1} {2}"),
    "town_is": ("{0} ({1})", "{0}（{1}）"),
    "mean_time": (" (local mean time)", "（地方平时）"),
    "clocks_changed": (
        "The clocks were changed around that time.",
        "那个时间前后调整过钟表（夏令时）。",
    ),
    "two_clocks": (
        "Both Beijing time and Xinjiang time, two hours behind it, are kept there.",
        "当地同时使用北京时间和晚两个小时的新疆时间。",
    ),
    "another_city": (
        "Before 1970 I only have another city's clocks, and yours may have differed by an hour.",
        "1970年以前我只有另一个城市的时制记录，你的出生地可能和它差一个小时。",
    ),
    "wider": ("Not sure: search more widely on each side", "不确定：把时间范围向前后扩大"),
    "range": ("Range {0}: {1} of {2} minutes left", "范围 {0}：{2} 分钟里还剩 {1} 分钟"),
    "likeliest": ("Likeliest: {0}, at {1}% (row {2})", "最可能：{0}，占 {1}%（第 {2} 行）"),
    "tied": (
        "Likeliest: {0}, at {1}% (row {2}), level with the others that are marked",
        "最可能：{0}，占 {1}%（第 {2} 行），与其他标出的行并列",
    ),
    "mark": (" ← likeliest", " ← 最可能"),
    "adopted": ("Adopted: {0} {1}", "已采用：{0} {1}"),
    "confirmed": ("Confirmed: {0} {1}", "已确认：{0} {1}"),
    "working": ("Working it out...", "正在计算……"),
    "engine_unavailable": ("the engine is unavailable", "计算引擎暂时不可用"),
    "paused": ("the case is paused", "这次校正已暂停"),
    "abandoned": ("the case is abandoned", "这次校正已放弃"),
    "yes": ("yes", "是"),
    "no": ("no", "否"),
    "unsure": ("not sure", "不确定"),
    "declined": ("declined", "不想说"),
    "event": ("{0}, {1}", "{0}，{1}"),
    "undated": ("no date yet", "日期待补"),
    "not_counted": (
        "{0} (not counted: told twice, or before the birth)",
        "{0}（重复或早于出生，不计入）",
    ),
    "no_events": ("There are no events yet.", "还没有记录任何事件。"),
    "no_answers": ("There are no answers yet.", "还没有回答过是非题。"),
    "did_answer": ("Answer: {0}.", "回答：{0}。"),
    "did_have_none": ("Nothing to add there.", "这一项没有要补充的。"),
    "did_skip": ("Skipping that one.", "跳过这一题。"),
    "did_add": ("Event: {0}.", "事件：{0}。"),
    "did_fix": ("Change: {0} becomes {1}.", "更正：“{0}”改为“{1}”。"),
    "did_drop": ("Remove: {0}.", "删除：{0}。"),
    "did_name_work": ("Occupation: {0}", "职业：{0}"),
    "did_drop_work": ("Remove: your occupation.", "删除：你的职业。"),
    "did_change": ('Change: the answer to "{0}" becomes {1}.', "更正：“{0}”的回答改为“{1}”。"),
    "did_withdraw": ('Remove: the answer to "{0}"', "删除：“{0}”的回答。"),
    "did_decline": ("No questions about {0}.", "不再问{0}方面的事。"),
    "did_reopen": ("Questions about {0} are allowed again.", "可以再问{0}方面的事。"),
    "did_change_window": ("The window is now {0}.", "时间范围改为 {0}。"),
    "answers_dropped": (
        "The yes-or-no answers go with the old window.",
        "之前是非题的回答随之作废。",
    ),
    "did_stop": (
        "No more questions. Say continue to go back to them.",
        "不再提问。想接着回答就说“继续”。",
    ),
    "did_continue": ("On with the questions.", "继续提问。"),
    "did_undo": ("Taking back your last reply.", "撤销上一句话。"),
    "adoption_ended": (
        "The time that you adopted rested on that, so please choose again.",
        "之前采用的时间以此为依据，请重新选择。",
    ),
    "wait": ("Take your time.", "不着急，慢慢来。"),
}

# Why a reply is asked again. The last few keys are the machine's codes of rejection.
REASONS: Final = {
    "not_understood": ("I didn't understand that.", "我没有看懂这句话。"),
    "say_again": (
        "Nothing was noted. Please say it another way.",
        "没有记录任何内容，请换个说法。",
    ),
    "go_ahead": ("Please go ahead and tell me.", "请直接告诉我。"),
    "too_long": ("A reply has at most {0:,} characters.", "一次最多输入 {0} 个字符。"),
    "not_text": ("That isn't UTF-8 text.", "输入的文字编码不对，无法识别。"),
    "moved_on": (
        "The case has moved on elsewhere, so that reply wasn't taken.",
        "这次校正在别处已有新的进展，所以没有记录这句话。",
    ),
    "leaning": (
        "Shall I count that as yes, or as not sure?",
        "这算“是”，还是“不确定”？",
    ),
    "rough_year": (
        "A rough year is enough. If you can't give one, say skip.",
        "说个大概的年份就行。实在想不起来就说“跳过”。",
    ),
    "how_far": (
        "By how much could it be off? Such as: give or take ten minutes.",
        "最多可能差多少？例如：前后差十分钟。",
    ),
    "first_or_likeliest": (
        "The likeliest is row {0}. Say the likeliest for that, or 1 for the first row.",
        "最可能的是第 {0} 行。要它请说“最可能的”，要第一行请输入 1。",
    ),
    "lunar": (
        "Please give that date in the Western calendar.",
        "请换算成公历（阳历）日期再告诉我。",
    ),
    "no_such_date": ("There is no such date.", "没有这个日期。"),
    "which_year": ("Please give the year, with all four digits.", "请写出四位数的年份。"),
    "which_day": ("Please give the year, the month and the day.", "请写出完整的年、月、日。"),
    "two_dates": (
        "That could be {0} or {1}. Please name the month.",
        "这可能是{0}，也可能是{1}。请写明年月日。",
    ),
    "school_year": (
        "That could be a month, or the year from {0} to {1}. Please give one year, or name the "
        "month.",
        "这可能是某个月，也可能是{0}到{1}的学年。请只写一个年份，或者写明几月。",
    ),
    "one_date": (
        "Please give one date for each event, such as a year.",
        "请给每件事一个日期，只写年份也可以。",
    ),
    "what_happened": (
        "What kind of event was that in {0}? Please give the date again, with one of: education, "
        "move, relationship, career, money, health, family, other.",
        "{0}的事属于哪一类？请连同日期再说一遍：学业、搬迁、感情、工作、财务、健康、家庭或其他。",
    ),
    "future": ("{0} is in the future.", "{0}还没有到。"),
    "before_birth": ("{0} is before the birth.", "{0}在出生之前。"),
    "no_such_time": ("There is no such time.", "没有这个时间。"),
    "which_half": ("Was that am or pm?", "是上午还是下午、晚上？"),
    "midnight": (
        "Midnight lies between two dates. Please give the time on your date of birth, such as "
        "00:10 or 23:50.",
        "午夜前后是两个日期。请写出生当天的时间，例如 00:10 或 23:50。",
    ),
    "late_night": (
        "Say before midnight or after midnight, on your date of birth; or whole night, which runs "
        "on into the next day.",
        "请说是出生当天的“午夜前”还是“午夜后”；或者说“整夜”，一直算到第二天凌晨。",
    ),
    "which_block": (
        "Name early morning, morning, afternoon, evening or late night.",
        "请从清晨、上午、下午、晚上、深夜中选一个。",
    ),
    "no_such_offset": ("A UTC offset is at most 16 hours.", "时差最多是 16 个小时。"),
    "no_such_place": (
        "The latitude comes first, and is within 90°. A longitude is within 180°.",
        "请先写纬度（不超过 90°），再写经度（不超过 180°）。",
    ),
    "no_such_town": (
        "I don't know that place. Please name the nearest larger town.",
        "没有找到这个地方。请说一个附近较大的城市，或者试试拼音。",
    ),
    "no_places": (
        "Finding a town by its name needs an extra: install statekeel[places]. Or give its "
        "latitude and longitude.",
        "按地名查找需要安装 statekeel[places]。也可以直接输入纬度和经度。",
    ),
    "too_near_a_pole": (
        "This works only within {0}° of the equator: nearer a pole, the ascendant isn't well "
        "defined.",
        "只能计算南北纬 {0}° 以内的地点：更靠近两极时，上升点无法确定。",
    ),
    "no_such_number": ("There is nothing with that number.", "没有这个编号。"),
    "which_event": (
        "Which event? Say events to list them, and then fix or drop one by its number.",
        "是哪一件事？说“事件”可以查看编号，再按编号修改或删除。",
    ),
    "which_answer": (
        "Which answer? Say answers to list them, and then, say, answer 2 yes.",
        "是哪一个回答？说“回答”可以查看编号，再说“回答 2 是”这样的话。",
    ),
    "nothing_to_undo": ("There is nothing to take back.", "没有可以撤销的内容。"),
    "cannot_undo": (
        "That can't be undone, but you can change it.",
        "这一步不能撤销，不过可以直接更改。",
    ),
    "no_more_questions": (
        "I have no more questions, but you can add events.",
        "没有更多问题了，不过你还可以补充事件。",
    ),
    "refused": ("That can't be done now.", "现在不能这样做。"),
    "unknown_evidence": ("There is no event with that number.", "没有这个编号的事件。"),
    "invalid_evidence": (
        "That is empty, or more than a case can hold.",
        "内容是空的，或者超出了能记录的上限。",
    ),
    "invalid_spoken_prompt": ("That isn't a subject that I ask about.", "这不是我会问到的方面。"),
    "too_many_answers": (
        "I have all the yes-or-no answers that I can use.",
        "“是”和“否”的回答已经达到上限。",
    ),
    "minute_not_offered": ("That time is in none of the rows.", "这个时间不在上面任何一行里。"),
    "too_little_evidence": (
        "It can't be adopted yet: this needs {0} dated events in {1} domains. Try: I married in "
        "June 2015",
        "还不能采用：需要 {1} 个方面的 {0} 件有日期的事。例如可以说：2015年6月结婚",
    ),
}

_COMMAND_LINE: Final = {
    "nothing_kept": (
        "left before the case was opened; nothing was kept",
        "还没有开始就离开了，没有保存任何内容",
    ),
    "kept": ("Kept. To go on: {0}", "已保存。要继续，请运行：{0}"),
    "retry": ("{0} ({1}); run this again to retry", "{0}（{1}）；再运行一次即可重试"),
    "other_worker": (
        "Another process has that work; waiting up to {0} s.",
        "另一个进程正在计算，最多再等 {0} 秒。",
    ),
    "other_engine": (
        "{0} was scored by another engine: name one with --engine",
        "{0} 是用另一个引擎计算的：请用 --engine 指定",
    ),
}

_SENTENCES: Final = {"help": _HELP} | _QUESTIONS | _EXPLANATIONS | _NEWS | REASONS | _COMMAND_LINE
_DOMAINS: Final = {
    "education": "学业",
    "relocation": "搬迁",
    "relationship": "感情",
    "career": "工作",
    "finance": "财务",
    "health": "健康",
    "family": "家庭",
    "other": "其他",
    "occupation": "职业",
}


def say(key: str, language: Language, *blanks: object) -> str:
    """The sentence with that key. Dates and windows among its blanks are written out."""
    return _SENTENCES[key][language == "zh"].format(*(_written(b, language) for b in blanks))


def domain_text(domain: str, language: Language) -> str:
    return _DOMAINS.get(domain, domain) if language == "zh" else domain


def offset_text(minutes: int) -> str:
    return f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def place_text(place: r.Place, language: Language) -> str:
    north, east = place.latitude_microdegrees / 1e6, place.longitude_microdegrees / 1e6
    latitude, longitude = (f"{round(abs(angle), 2):g}°" for angle in (north, east))
    if language == "zh":
        return f"{'北南'[north < 0]}纬{latitude} {'东西'[east < 0]}经{longitude}"
    return f"{latitude}{'NS'[north < 0]} {longitude}{'EW'[east < 0]}"


def _written(blank: object, language: Language) -> object:
    if isinstance(blank, r.Window):
        last = blank.time_of(blank.minutes - 1)
        return say("window", language, blank.start, last, offset_text(blank.utc_offset_minutes))
    if not isinstance(blank, r.Interval):
        return blank
    # The month is named, so that a date which was misread looks wrong.
    year, month, day, quarter = blank.year, blank.month, blank.day, blank.quarter
    if language == "zh":
        parts = ((year, "{}年"), (quarter, "第{}季度"), (month, "{}月"), (day, "{}日"))
        return "".join(form.format(value) for value, form in parts if value)
    words = (day, month and MONTHS[month - 1].title(), year, quarter and f"Q{quarter}")
    return " ".join(str(word) for word in words if word)
