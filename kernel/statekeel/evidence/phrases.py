"""The words that `detection` looks for, in English, Chinese and Japanese.

They are verbose regular expressions, in which `_` stands for a space. Text reaches them in NFKC
and lower case, a clause at a time, with § for each quotation, piece of code and memory id. Messages
mix languages, so all three apply to every clause.
"""

import re
from functools import cache
from typing import Final

from attrs import fields_dict, frozen

SPELLINGS: Final = str.maketrans(
    "\u2018\u2019對錯過時廢棄糾誤記這樣說沒嗎麼為個條經換別來請幫寫覺應該實確準現們講於從舊認憶給",
    "''对错过时废弃纠误记这样说没吗么为个条经换别来请帮写觉应该实确准现们讲于从旧认忆给",
    "\ufeff\u200b",
)
"""Curly apostrophes and traditional characters. Japanese is folded too, and its patterns alike."""


@frozen
class Grammar:
    filler: re.Pattern[str]
    """Opens a clause, and adds nothing to it."""
    question: re.Pattern[str]
    """Makes a clause a question, even with no question mark."""
    reproach: re.Pattern[str]
    """Makes a question an accusation."""
    frame: re.Pattern[str]
    """Makes the rest of the sentence a supposition, or somebody else's words."""
    denial: re.Pattern[str]
    """A correction only when it is the whole clause."""
    contrast: re.Pattern[str]
    """A correction that takes two clauses, which are joined by a comma."""
    verdict: re.Pattern[str]
    """Calls something wrong or out of date."""
    excuse: re.Pattern[str]
    """Cancels its clause's verdict: a negation, an instruction, or the user's own mistake."""
    advice: re.Pattern[str]
    """Anywhere in a message, asks what to do."""
    pointer: re.Pattern[str]
    """Refers to the agent, or to what it said."""


_WRONG: Final = r"""(?:wrong|incorrect|inaccurate|untrue|mistaken|outdated|out.of.date|obsolete
    |deprecated|superseded|backwards?|stale|the_(?:wrong|other)_way_a?round)(?![\w-])"""
_RIGHT: Final = r"(?:right|correct|true|accurate|the_case|valid|current)(?!_now|[\w-])"
_VERY: Final = r"""(?:(?:all|also|just|still|now|so|very|quite|really|simply|actually|already|plain
    |dead|way|long|been|a_bit|kind_of|flat.out|entirely|[a-z]{4,10}ly)_){0,3}"""
_IS: Final = r"(?:\b(?:is|are|was|were|has|have|seems?|looks?|sounds?|thats|its|youre)|'s|'re)"

_ENGLISH: Final = {
    "filler": r"(?:oh|um+|uh+|hm+|well|wait|sorry|but|and|ok|okay|please|also|then|now|so)_",
    "question": r"""
        ^(?:what|why|how|when|where|which|who)(?:'s|_(?:is|are|was|do|does|did|c[ao]n|[a-z]+ould))\b
        | ^(?:is|are|was|were|am|does|did|can|could|would|should|will|has)(?:n't)?_
        | ^(?:do|have)_(?:you|we|i)\b""",
    "reproach": r"\bwhy_(?:do|did|are)_you_(?:keep|still)\b|\b(?:didn't|haven't)_i_(?:say|tell)\b",
    "frame": r"""
        \b(?:if|unless|whether|whenever|in_case|suppose|assuming|imagine)\b
        | ^(?:when|once|because)\b
        | \b(?!(?:i|we|you|never|just|already|clearly|not|don't|t|to|keep|that|this|notes?|memory)_)
          [a-z]{1,20}_(?:says?|said|thinks?|claim(?:s|ed)|insists?|complain\w{0,3}|told
            |keeps_saying)\b
        | ^in_(?:the|this|my)_(?:novel|story|film|movie|book|scene|game|dream)
        | ^(?:translate|rephrase|proofread|[a-z]{0,20}(?:error|warning|exception)$)""",
    "denial": rf"""
        (?:no_|nope_)?{_VERY}(?:{_WRONG}|not_{_VERY}{_RIGHT})(?:_again|_answer)?
        | wrong_[a-z]+(?:_again)? | not_(?:quite|exactly) | actually_no(?:pe)? | no_no(?:_no)*
        | disagree | (?:small_|quick_|one_|a_)?correction | (?:that's|that_is)_(?:not_it|false)
        | (?:scratch|strike)_that_(?:memory|note)""",
    "contrast": r"""
        actually,no(?:pe)?$
        | (?:no|nope|nah),(?:i_(?:said|meant|told)|we_(?:use|moved|switched|said|agreed)
            |it_should_be|the_other)\b
        | (?:(?:actually_)?(?:it's|it_is|it_was|its|i_said|i_meant|my_\w+_is)_)[^,]{1,60},not_
            (?!bad|sure|too|that|a_|an_|just|only|really|much|yet|urgent)
        | [^,]{0,60}\b(?:is|are|was)_[^,]{0,20}\d[^,]{0,20},not_(?:\w+_)?\d
        | (?:it's|it_is)_not_[^,]{1,40},(?:it's|it_is)_(?!just|fine|ok)""",
    "verdict": rf"""
        {_IS}_{_VERY}{_WRONG}
        | {_IS}(?:n'?t|_{_VERY}not|_no_longer)_{_VERY}{_RIGHT}
        | \b(?:can't_be|doesn't_(?:look|sound|seem))_{_RIGHT}
        | \bnot_(?:what|how)_(?:i|we)_(?:said|meant|asked|told|agreed|decided|do)
        | \byou(?:'ve|'re|_have|_are)?_(?:\w+_)?(?:mis(?:remember|underst|read|quot|heard)
            |mix(?:ed|ing)_|confus(?:ed|ing)_(?!me$)|made_(?:that|it|this)_up|made_a_mistake
            |hallucinat|thinking_of_(?:the_other|another|a_different|someone)|keep_(?:say|call)ing)
        | \byou(?:'ve|'re|_are)?_{_VERY}(?:got|have|had|gave|picked|read|cited|quoted|looking|wrote
            |(?:remember|recall|us)(?:ed|ing)?|spelled)_(?:[\w'§]+_){{0,4}}{_WRONG}
        | (?<!and_)\bi_{_VERY}(?:have_to_|must_)?disagree | \bi_(?:don't|do_not)_agree
        | ^actually_no_(?:that|it|we|i)\b
        | \bi_never_(?:said|told_you|asked) | \bi_(?:already|clearly|just)_(?:said|told_you)
        | \bi_(?:don't|do_not)_think_(?:that|this|it)(?:'s|_is)_{_RIGHT}
        | \bno_longer_(?:appl|holds|use|live|work_(?:at|for|there))
        | \bnot_any_?more | \b(?:we|i)_(?:don't|do_not)_(?:use|live|work)_.{{1,40}}any_?more
        | ^(?:stop_using|forget|disregard)_(?:that|this|the_old)_(?:memory|note|old)""",
    "excuse": r"""
        \b(?:nothing|none|neither|nobody|something|anything|whatever|what's|what_is|whichever)\b
        | (?:n't|\bnot|\bnever)_(?:\w+_){0,3}(?:wrong|incorrect|mistaken|outdated|obsolete|stale
            |deprecated|out_of_date)
        | \b(?:don't|do_not)_think_(?!(?:that|this|it)(?:'s|_is)_(?:right|correct|true))
        | \bi(?:'m(?!_afraid)|_am|_was|_thought|_had|_got|_guess_i)\b
        | ^my_(?:earlier|last|previous|own)
        | ^(?:my|our)_.{1,30}(?:outdated|obsolete|stale)
        | \b(?:he|she|they)(?:'s|'re|_is|_was|_are)
        | \b(?:i|we)_(?:gave|sent|pasted|typed|wrote)\b
        | \b(?:might|may|could|maybe|perhaps|sometimes|often|usually|hardly|rarely|until|when)\b
        | \b(?:that|who)_are\b | \bwhich\b | \w_that_(?:the|an?)_
        | ^(?:add|write|list|find|show|explain|make|create|check|mark|remove|delete|flag|tell|give
            |return|print|log|throw|raise|handle|detect|filter|generate|draft|help|let|run|say
            |warn|ensure|verify|test|describe|summari[sz]e|prove|argue|reply|i_(?:need|want))\b""",
    "advice": r"""
        \b(?:(?:what|how|where)_(?:can|do|should)_(?:i|we)|how_to|any_(?:ideas?|tips|advice)
            |recommend_an?|help_me)\b""",
    "pointer": r"\b(?:that|this|those|you|your)\b|^it\b|§",
}

_CHINESE: Final = {
    "filler": r"哎呀?|唉|呃|额|嗯|啊|哦|喂|但是|不过|可是|其实|等等",
    "question": r"""
        [吗呢么]$ | 是否|有没有|(?<!不)(?P<asked>[^不])不(?P=asked)
        | 为什么|为啥|怎么|怎样|如何|哪里|哪儿|哪些|哪个|哪条|多久|什么时候|还是不""",
    "reproach": r"""
        你怎么(?:又|还) | 我(?:不是|什么时候|哪有?)(?:跟你|和你)?(?:说|告诉) | 谁(?:说|告诉你)""",
    "frame": r"""
        如果|假如|要是|万一|假设|一旦|倘若|若是|^若|即使|就算|哪怕|无论|不管|除非|的话$|的时候$
        | (?:他|她|他们|同事|老板|客户|用户|老师|朋友|有人|别人)(?:都|总|一直|老)?
          (?:说|觉得|认为|反馈)
        | 提示|报错|翻译""",
    "denial": r"""
        (?:不对|不是|错了?|不(?=不)|(?<=不)不)++的?(?:[啊呀哦啦哈]|(?<!不是)吧)? | 大错特错
        | 不是_?[a-z0-9][ -~]* | (?:我[要得来想])?(?:更正|纠正)你?(?:一?下|一点)?
        | 恰恰相反 | 失效 | 作废 | 胡说(?:八道)? | 瞎说 | 乱说 | (?:没有?|哪有)这回?事""",
    "contrast": r"""
        (?:[^,]{0,10}(?<![要莫岂这]))?不是(?!说|很|太|所有|每|因为|我|你的)
          [^,]{1,30},(?:而?是|应该是)
        | (?:应该|我说的|我要的)?是[^,]{1,30},而?不是
        | [^,]{0,40},(?:现在|早就)(?:已经|都)?(?:改|换)(?:了|成)""",
    "verdict": r"""
        不(?:太|大|完全|怎么)?(?:对|正确|准确|属实)(?:的|了)?[啊呀吧哦啦]?$
        | (?<![没不出报认犯])错(?:了|啦) | (?:是|全是)错误?的 | 有误(?![差解会的]) | 记[岔混串]
        | [搞弄]混了 | (?<![违相造谋策穿戴])反了
        | 你(?:误会|误解|又忘了|[搞弄记看认说]错|.{0,6}(?:有偏差|太旧了))
        | 不是(?:这样|那样|这么|这个意思|这个$|那个$|我(?:要|说|想要)的) | 并非如此 | 不是事实
        | (?<![通经超路错难不])过时(?:了|啦|的$|$|很久)
        | (?:失效|作废|废弃|弃用|不适用)(?:了|啦)
        | (?:已经?|早就|早已)(?:过时|失效|作废|废弃|弃用|不用|不再|不是)
        | (?:这|那)[条个].{0,8}作废$
        | 别再用|不要再用 | 我不(?:同意|认同) | 我(?:可|从来|从|根本)?没(?:这么|这样)?说过
        | 我(?:不是|什么时候)(?:跟你|和你)?(?:说|告诉)[过了你]""",
    "excuse": r"""
        (?:没有?|并未|未|不算|不会|不是|并不|并非|不觉得|不认为)(?:什么|啥|说你?)?.?
          (?:不对|错|过时|失效|作废|反了|有误)
        | (?:(?<![把给跟对和])我(?![的们]|觉得|看|想)|自己|他|她|孩子)[^你]{0,12}(?:错|反|混)了
        | ^我的.{1,8}(?:失效|作废|过时)
        | 我(?:刚才?|之前)(?:说|写|发|给)[的得] | 可能|也许|容易|经常|以免|避免|防止|以为
        | (?:错|反|失效|过时|作废)了(?:就|会|要|也|的|之?后|以后|怎|再|才|[一两三几\d])
        | ^(?:请|麻烦)?(?:帮我|帮忙|写(?!错|反|得|的)|加|给(?!错|的)|列|找(?!错)|检查|解释
            |生成|统计|删|判断|看看)""",
    "advice": r"怎么(?!又|还)|怎样|如何|需要什么|什么原因|有什么(?:办法|建议)|帮我",
    "pointer": r"你|您|这|那|上面|刚才|^不",
}

_JAPANESE: Final = {
    "filler": r"あの|えっと|ええと|でも|いやいや|いや|いえ|いいえ",
    "question": r"(?:か|かな|かね|かしら|っけ|の)$",
    "reproach": r"言(?:った|いました)(?:よね|でしょ|じゃん)",
    "frame": r"""
        もし(?!もし)|場合|(?:たら|れば|なら|ときは?|[るたのい]時は?)$|仮に|翻訳
        | (?:彼女?|さん|上司|同僚|先生|友達|客様?)(?:が|は|に|から).{0,30}(?:言|指摘)""",
    "denial": r"""
        (?:違う|ちがう)+ | 訂正(?:です|します|させて(?:ください)?)?
        | (?:順番が|それ)?逆(?:です|だ)よ?""",
    "contrast": r"[^,]{1,30}(?<!だけ)(?:ではなく|じゃなく)て?,[^,]{1,30}(?:です|だ)よ?$",
    "verdict": r"""
        (?:(?:違|ちが)(?:います|う|いました|って(?:い?ます|い?る))
          |(?:間違|まちが)(?:い|えて(?:い?ます|い?る))
          |誤り|誤って(?:い?ます|い?る)|(?:記憶|勘)違い(?:して(?:い?ます|い?る))?|不正確|[がは]逆
          |(?:誤り|間違い)があ(?:る|ります)|合って(?:い?ません|い?ない)
          |事実と異な(?:る|ります)
          |正しく(?:ない|ありません)|そう(?:いう(?:意味|こと))?(?:じゃ|では)(?:ない|ありません|なくて)
          |(?:情報|メモ|記憶|それ|内容|手順|データ)[はが]?(?:もう)?古い|時代遅れ
          |(?:廃止|非推奨)(?:され(?:ました|た|ています)|になりました|済み)?
          |もう.{0,12}(?:使って(?:い?ません|い?ない)|使わないで(?:ください)?|無効|deprecated)
          |(?:そんなこと|そうは|とは)言って(?:い?ません|い?ない))
        (?:んです|んだ|です|だ|と思います|と思う)?(?:よ|ね|よね|って|けど|が|ぞ)?$
        | って(?:前に|さっき)?言(?:った|いました)(?:よ|でしょ|じゃん) | ^正しくは
        | (?:ではなく|じゃなく)て?.{1,30}(?:です|だ)よ?$""",
    "excuse": r"""
        (?:私|僕|俺|自分|こちら)(?:の|が)(?:勘|記憶|間)?違
        | (?:私|僕|俺|自分|こちら)の(?:誤り|理解|ミス)
        | (?:によって|ごとに|とは|では|と少し|と全然|それぞれ|やっぱり|さすが|だいぶ|かなり)
          .{0,10}違[いう]
        | だけ(?:ではなく|じゃなく)""",
    "advice": r"どうすれば|どうしたら|方法|おすすめ|原因|対処",
    "pointer": r"それ|その|そう|あなた|さっき|^(?:違|ちが)",
}


@cache
def grammar() -> Grammar:
    """Compiled on first use, since that takes longer than importing all the rest."""
    return Grammar(**{part: _compile(part) for part in fields_dict(Grammar)})


def _compile(part: str) -> re.Pattern[str]:
    source = "|".join(language[part] for language in (_ENGLISH, _CHINESE, _JAPANESE))
    if part == "filler":
        source = f"^(?:{source}){{1,3}}"
    # ASCII, so that an English word has a boundary where it touches Chinese or Japanese.
    return re.compile(source.replace("_", "[ ]").translate(SPELLINGS), re.VERBOSE | re.ASCII)
