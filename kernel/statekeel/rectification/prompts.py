"""What is said to the person. A domain can be asked about only if it has a `topic:` prompt."""

from typing import Final

ENGLISH: Final = {
    "generic": "Which events in your life can you put a date to?",
    "invite": "Has there been {topic}? If so, when?",
    "invite_after_yes": "You said that there was {topic}. When exactly, and at what other times?",
    "invite_again": "Apart from what I asked earlier, has there been {topic}? If so, when?",
    "anchor": "You mentioned {topic}. When was that?",
    "targeted": "One more date could tell {first} from {second}. Was there {topic}, and when?",
    "targeted_again": (
        "One more date could tell {first} from {second}. "
        "Apart from what we have covered, was there {topic}, and when?"
    ),
    "occupation": "What work do you do, or did you do for longest?",
    "topic:education": "a start or an end of your studies",
    "topic:relocation": "a move to a new home",
    "topic:relationship": "a marriage, or a start or an end of a relationship",
    "topic:career": "a change in your work",
    "topic:finance": "a marked gain in your income or property",
    "topic:health": "an illness, injury or operation of your own",
    "topic:family": "a birth, a death or an upheaval in your family",
    "topic:other": "another turning point",
}

CHINESE: Final = {
    "generic": "你人生中有哪些记得大致时间的大事？",
    "invite": "你有没有经历过{topic}？如果有，是什么时候？",
    "invite_after_yes": "你说过经历过{topic}。具体是什么时候？别的时候还有吗？",
    "invite_again": "除了刚才问到的，你还经历过{topic}吗？如果有，是什么时候？",
    "anchor": "你提到了{topic}，那是什么时候的事？",
    "targeted": "再有一个日期，就可能区分 {first} 和 {second}。你经历过{topic}吗？是什么时候？",
    "targeted_again": (
        "再有一个日期，就可能区分 {first} 和 {second}。"
        "除了已经谈到的，你还经历过{topic}吗？是什么时候？"
    ),
    "occupation": "你现在做什么工作，或者做得最久的是什么工作？",
    "topic:education": "入学或毕业",
    "topic:relocation": "搬家或迁居",
    "topic:relationship": "结婚，或一段感情的开始或结束",
    "topic:career": "工作上的变动",
    "topic:finance": "收入或资产的明显增加",
    "topic:health": "自己生病、受伤或做手术",
    "topic:family": "家中添丁、亲人离世或其他变故",
    "topic:other": "其他人生转折",
}

SHIPPED: Final = {"en": ENGLISH, "zh": CHINESE}
