"""Classes of words that play one part in a message, in English, Chinese and Japanese.

A class lets what was learned of "wrong" count for "inaccurate" too. Words are in lower case and
have no apostrophes. Where there are no spaces, the longest listed word is taken.
"""

from typing import Final

SPELLINGS: Final = str.maketrans(
    "\u2018\u2019對錯過時廢棄糾誤記這樣說沒嗎麼為個條經換別來請幫寫覺應該實確準現們講於從舊認憶給謝資問還點",
    "''对错过时废弃纠误记这样说没吗么为个条经换别来请帮写觉应该实确准现们讲于从旧认忆给谢资问还点",
    "\ufeff\u200b",
)
"""Curly apostrophes and traditional characters. Japanese is folded too, and its words alike."""

_CLASSES: Final = {
    # What conflicts with something.
    "WRONG": """wrong incorrect incorrectly inaccurate untrue false mistaken mistake backwards off
        nonsense rubbish misread misheard misunderstood misremembering misspelled miscounted mixed
        mixing confusing confused swapped invented hallucinated fabricated disagree correction
        opposite different 错 不对 不太对 有误 不准 不正确 不成立 不符 混 岔 串
        反了 颠倒 瞎说 胡说 乱说 胡扯 编 误会 误解 偏差 相反 纠正 更正 不同意
        間違 違 ちが 誤 逆 訂正""",
    "OLD": """outdated obsolete deprecated stale superseded old previous former anymore longer ago
        date before 过时 失效 作废 废弃 弃用 别再 旧 老黄历 年前 以前 之前 早就 去年
        古い 廃止 非推奨 もう 昔""",
    "CHANGED": """changed moved switched renamed closed cancelled canceled quit stopped dropped sold
        retired replaced discontinued removed left graduated migrated scrapped shut
        换 搬 改成 改了 取消 辞 离职 戒 卖 停 分手 毕业 关门 倒闭 下线 退休 已经""",
    "NO": "no nope nah noo nooo いや いいえ いえ",
    "NOT": """not isnt arent wasnt werent dont doesnt didnt never havent hasnt cant
        不是 并非 不 没有 没 哪有 哪还有 哪是 哪来 ません ない なく""",
    "BUT": """but though however except despite actually instead still only rather again stop since
        already contrary
        不过 但 可是 其实 明明 根本 压根 只是 应该 还 又 でも""",
    # Whom it is about.
    "YOU": "you your youre youve u ur 你 您 あなた",
    "I": "i im ive my me we our weve 我 咱 人家 私 僕",
    "THEY": """he she they his her their hes shes theyre someone people boss teacher mum mom dad
        wife husband friend coworker customer
        他 她 同事 老板 领导 老师 客户 商家 朋友 妈 爸 房东 彼 上司""",
    "THAT": "that thats those 那 それ その",
    "SAID": """said say saying told wrote written gave mentioned listed put quoted suggested
        recommended assumed assuming called calling meant asked think
        说 写 记 给 讲 算 推荐 问 告诉 觉得 以为 当成 言""",
    # What else a message may be doing.
    "THANKS": """thanks thank thx ty cheers great perfect awesome brilliant nice good lovely love
        fixed worked works helped helpful clear 谢 不错 好了 搞定 解决 原来 果然 厉害 多亏 管用
        ありがとう 助か""",
    "YES": """yes yep yeah exactly ok okay 没错 没记错 没说错 没搞错 没算错 对的 是的 确实
        好的 得对 没问题 はい 通り""",
    "RIGHT": "right correct true accurate 对 正确 准确 正し",
    "FINE": """fine enough plenty need necessary bother later yet maybe worries
        不用 不了 不必 不需要 不要 算了 没事 先 大丈夫 結構""",
    "SORRY": "sorry oops whoops bad typo fault 抱歉 不好意思 对不起 すみません ごめん",
    "DO": """please help can could write make fix add explain tell give show list find remove use
        flag mark play note remember save lets 帮 请 一下 记住 ください""",
    "ASK": """how what whats why which where who 怎么 什么 啥 谁 哪 吗 如何 是不是 对不对 有没有
        为什么 ですか ますか""",
    "IF": "if unless whether suppose whenever translate 如果 要是 要不是 假如 万一 翻译成 もし",
    "ERROR": """error err warning warn fatal exception traceback failed hint
        错误 报错 警告 提示 显示 异常 失败 エラー""",
    "SAYS": "says goes insists claims",
    "BE": "is are was were its am 是",
    "VALUE": """0 two three four five six seven eight nine ten monday tuesday wednesday thursday
        friday saturday sunday january february march april june july august september october
        november december 二 两 三 四 五 六 七 八 九 十""",
    # These only contain a word of correction.
    "OTHER": "不对称 不对劲 不对外 违反 错过 错别字 错峰 错觉 纠错 通过 经过 間違いな",
}

CLASS_OF: Final = {
    word: name for name, words in _CLASSES.items() for word in words.translate(SPELLINGS).split()
}
