"""Short answers and requests, as people put them. Apostrophes are gone from the text."""

import re
from typing import Final

from statekeel.drivers.rectification.conversation.reading.text import Lexicon

_I: Final = "((i|we) )?((really|honestly|just|simply) )?"
_LET_US: Final = (
    "(lets|let me|(i )?(want|need|have|wish) to|(i )?wanna|id (like|prefer) to|i would like to"
    "|(can|could|shall|may) (we|i|you)|id rather|ill|i will|time to|we can|you can|just)"
    "( just| please)? "
)
_TO: Final = f"({_LET_US})?"
_RESULT: Final = (
    "(the |my |your |a )?(current |final )?(results?|range|answer|card|best guess|estimate"
    "|(birth )?time|what (you|we)(ve| have)?( got| have)?)"
)
_RECALL: Final = "(remember|recall|know|say|tell|be sure|think of( any(thing)?)?)"
_IT: Final = "(it|that|you|for sure|exactly|when|anymore|(the|which|what) (date|year|time)s?)"
_DISCUSS: Final = "(say|answer|share|discuss|talk about|go into|get into)( it| that| this)?"
_HAN_DISCUSS: Final = "(说|讲|谈|聊|提|回答|透露|告诉你)"
_LAST: Final = "(my |the |that )?(last|previous)( one| answer| step| question| reply)?"
_LATER: Final = "(later|tomorrow|another time)"
_HAN_RESULT: Final = "(当前|现在|目前|最终)?的?(结果|范围|结论|答案)"
_HAN_FORGOT: Final = (
    "(记不[太大]?(清楚?|得|住|起来?|准)|不[太大]?(记得|清楚|确定|知道|晓得|肯定)|想不[太大]?起来?)"
)

_PATTERNS: Final = {
    # Requests.
    "stop": f"""
        {_TO}(stop|finish|wrap (it |this |things )?up|end (it|this)|be done)( asking)?( questions)?
        {_TO}(show|give|tell|see|get|have|skip to|go to|jump to|get to|look at)( me)? {_RESULT}
        (whats|what is) {_RESULT}|results?|{_TO}(call it a day|leave it (there|at that))
        (thats |that is |ive had )?enough( questions)?|no (more|further) questions
        (im|i am|were) (done|finished)
        我?(想|要)?先?(停止|停下来?|停一下|停|结束|打住)|先?到(这里?|这儿|此)(为止)?|就到这[里儿]?
        先这样|够了|(别|不要|不用)再?问了?|不想再?(回答|答|继续)了|问得?够多了
        我?(想|要)?先?(直接)?(给我|让我|告诉我)?(看看?|看一?下|出|给|说|显示|查看)?{_HAN_RESULT}
        {_TO}(cut to the chase|get on with it|get to the point|stop here|end here)|im good
        (算了)?不(答|问|做)了|就(到此|先这样)|差不多(了|得了|就行了)|可以了
    """,
    "go_on": f"""
        {_TO}(continue|carry on|go on|keep (going|asking)|resume|narrow it( down)?( more| further)?)
        {_TO}(ask|answer|try|do)( me)? (some |a few |a couple )?more( questions)?|more questions
        我?还?(想|要|可以)?(继续|接着)(问|回答|答|来)?|再多?问我?(几个?|一些|几道|点)?(问题|题)?
        还?(能不能|能|可以|我?还?想)?再(缩小|精确)(一点|一些|一下|点|范围)*吗?
        ask away|(lets )?(do|have) (a few|some) more|(i have|ive got) time for more|hit me
        多问(几个?|一些|点)(问题|题)?|再来(几[个道题]|一些|点)(问题|题)?|还有(别的)?问题吗
        more|(lets )?narrow (it|the range) down( a bit)?( more| further)?
    """,
    "undo": f"""
        {_TO}(undo|go back|back up|take (that|it) back|scratch that|cancel that|revert)( that| it)?
        {_TO}(undo|take back|cancel|go back to) {_LAST}|{_TO}go back (one|a)( step| question)?|back
        i take (that|it) back|(ignore|forget) (that|what i just said)
        我?(想|要)?(撤销|撤回|回退|退回|返回|回到|取消)(一下)?((上一?|刚才的?那?)(步|题|个|条|句)?(问题|回答)?)?
        上一[步题]|(刚才|上一?)的?那?[个条题句]?不算
        previous question
        (刚才|上一?)的?那?[个条题句]?(撤回|撤销|作废|重来)|重新?[答来]上一?[题个]
    """,
    "help": """
        help( me)?|what (do you mean|does that mean|can i (say|type|do)|should i (say|type|do))|huh
        i dont (understand|get it)|how does this work
        帮助|什么意思|啥意思|怎么(用|回答|填)|[看没][不看]?懂|不明白
    """,
    "events": f"""
        {_TO}((show|list|see)( me)? )?(my |the |all )?events|what have i told you
        (查看|看看|列出)?(我的)?事件(列表)?
    """,
    "answers": f"""
        {_TO}((show|list|see)( me)? )?(my |the |all )?answers
        (查看|看看|列出)?(我的)?回答(列表)?
    """,
    "quit": f"""
        q|{_TO}(quit|exit|leave|go now)|(good ?)?bye( bye)?|good ?night|ttyl
        (i )?(gotta|have to|need to|got to) (go|run)|see you
        (thats |that is )?(enough|all) for today
        今天先?就?(到这[里儿]?|这样)
        {_TO}(come back|continue|finish|do|pick)( to)?( this| it)?( up)? {_LATER}
        我?(想|要)?先?(退出|走了|下了|离开)|再见|拜拜
        (下次|改天|明天|回头|以后|晚点|晚上|待会儿?|一会儿?)再?(接着)?(说|聊|来|弄|答|做|搞|继续)
        我?有点?事
        {_TO}save (it |this |my progress )?(for later|and (quit|exit|leave))
        {_TO}leave it for (today|now)
        先?保存(一下)?(进度)?|我?先?(去忙|睡了|撤了)|晚安
        88
        (i )?(gotta|have to|need to|got to) (go|run|dash|leave|head)( and| to| off| out)? [a-z ]+
    """,
    "wait": r"""
        wait|(hold|hang) on|(just |give me |wait )?(a|one) (sec|second|moment|minute|min)|brb
        let me (think|check|see|look|ask( my)? (mom|mum|mother|dad|parents))( about (it|that))?
        等等|等一?下|稍等(一下)?
        (让|等)?我(想想|想一?下|查查|查一?下|去?问(问|一?下)?(我?妈妈?|家里人?)?)
        let me think for a (bit|while|moment|minute|sec|second)
        bear with me|(one|1|two|2) (secs?|mins?|ticks?)|(im |just )?(checking|thinking|looking)
        let me (go )?(and )?(ask|call|text|find|get|grab|dig out|check|look (up|at|for)) [a-z ]+
        (让|等)?我(去|先)?(找|翻|查|问|看)(找|翻|查|问|看|一?下)\w*|马上(回来)?|等我一?[下会]儿?
        (让|等)?我(去|先)?(打个?电话|发个?消息)\w*
    """,
    "oops": """
        (wh)?oo+ps|my (bad|mistake)|(that was a )?(typo|mistake)
        i (mistyped|misspoke|made a mistake)|i (got (that|it) wrong|was wrong)
        wrong (answer|button|key)|correction
        (the |my |that )?(last|previous) (answer|one) (was|is) (wrong|a mistake)
        我?(刚才|刚刚|上一?[题个])?我?[打说按点选答记写输搞弄填]错了?|手滑了?|更正(一下)?|纠正一下
        i (gave|told) you the wrong (time|date|year|place)
    """,
    # Answers. A "done" is a no to a collecting question, and a request to stop anywhere else.
    "declined": f"""
        d|declined?|(i|id|i would)? ?(rather|prefer) not( to)?( {_DISCUSS})?
        {_I}(dont|do not) (want to|wanna|wish to) {_DISCUSS}
        (thats|that is|its|this is)? ?(a bit |too |kind of )?(private|personal)
        none of your business|no comment
        (im )?not comfortable( (sharing|answering|discussing|with|talking about))?( (that|this|it))?
        (这个?)?我?不太?(想|愿意?|方便|便){_HAN_DISCUSS}(这个)?|不方便|保密
        [就先]不{_HAN_DISCUSS}了|不{_HAN_DISCUSS}这个
        无可奉告|拒绝回答|(这是?|涉及)?(个人)?(隐私|私事)
        {_TO}(not go there|keep that (private|to myself))|(id rather|lets) not|not telling
        (可以|能不能|能)不(说|答|回答)吗?|不(说|答|提)(行|可以)吗|别问这个|不告诉你
        不想(回忆|提起)
    """,
    "unsure": f"""
        u|unsure|unknown|idk|dunno
        (im |i am )?(really )?(not|un) ?(really |too |quite |entirely )?(sure|certain)
        {_I}(cant|cannot|can not|dont|do not|couldnt)( really| quite| even)? {_RECALL}( {_IT})*
        {_I}(cant|dont) (remember|recall|know) (if|whether) [a-z0-9 ]+
        (im )?not sure (if|whether|when) ?[a-z0-9 ]*
        {_I}(have |ve |got )?no (idea|clue|memory)( when)?|not a clue
        {_I}(have )?forg[eo]t(ten)?( when)?|hard to say|maybe|perhaps|possibly|could be
        (who|nobody|no one) (knows|remembers)|beats me|(doesnt|didnt) (know|remember|recall)
        too (long ago|far back|young) to {_RECALL}
        {_TO}(skip|pass)( (it|this|that)( one| question)?)?|next( question| one)?
        {_HAN_FORGOT}了?(有没有|是不是|是否)\\w*
        (具体)?(时间|哪年|哪一年|几点)?{_HAN_FORGOT}了?(具体)?(是?(时间|哪年|哪一年|什么时候|几点))?
        忘记?了|忘光了|说不[好准清上]来?|不好说|不一定|不详|未知|没什么印象|没有?印象
        跳过(这[个题]|这一题)?|下一[个题]|过|也许|可能|或许|没人(知道|记得)
        {_I}(cant|couldnt|dont) (say|tell|know|remember) how [a-z ]+|(its )?(all )?a blur
        (my )?memory(s| is) (hazy|fuzzy|bad|terrible)|drawing a blank|god knows|cant be sure
        (有没有|是不是)我?(还真|真的?|也|都|已经)?{_HAN_FORGOT}|[唔]记得|唔知|谁知道|天知道
        bu ?zhi ?dao
        (这个|这题)?(跳过|略过)|问(点)?别的|换一?[个道]?(问题|题)
        (差多少|几点|哪一?年|什么时候|具体时间)我?(还真|真的?|也|都)?{_HAN_FORGOT}
    """,
    "done": f"""
        (thats|that is) (about |pretty much )?(all|it|everything)( i (can )?{_RECALL}| i have)?|done
        nothing (more|else|further)( (to add|comes to mind))?|no (more|others?)( events)?
        (i )?cant think of any(thing)? (else|more|others)
        没有?了|没有?(别的|其他的?|更多的?)了?|就这些|就这样|就这么多
        (别的|其他的?)(没有?|想不起来?)了?|想不[起到]来?(别的|其他的?)了?
        (thats|that is) the lot|(those|these) are (all|the (main|big) ones)|all done|thats me
        (大概|基本|差不多|暂时|能?(想得?[起到]来?|记得)的)?就这(些|么多|几[件个]事?)|(暂时)?(只|就)?能?想(到|起)这(些|么多)
        说完了
        (i )?(dont have|havent got) any(thing)? (else|more)
    """,
    "no": f"""
        n|no+|nope|nah|naw|negative|none|never|nothing|false|wrong|incorrect|no way|uh[ -]uh|n/a
        (definitely|certainly|absolutely|of course|afraid|im afraid|probably|(im )?pretty sure) not
        not (really|at all|yet|then|me|quite|right|correct|so far|once)
        (thats|that is|its) (wrong|not right|not correct|incorrect)
        {_I}(dont|do not) (think|believe) so
        not (that|as far as) i (can )?(remember|recall|know|think|am aware)( of)?
        (doesnt|does not) ring a bell
        (i|we|it|there) (didnt|did not|havent|have not|wasnt|was not|hasnt|never did|never have)
        (that |it )?(didnt|did not|never) happen(ed)?
        (nothing|none) (like that|of (that|those|the (sort|kind))|happened|comes to mind)
        nothing (major|much|special|big|serious|significant)
        否|不|不是|不对|错了?|无|没|没有过?|木有|并?没有?(发生|经历)过?|从来?(都)?没有?过?|从未
        还没有?|未曾|不曾|(应该|肯定|绝对|完全|真的?|确实|并|都|一直)(没有?|不是)
        没有?(这回?事儿?|这种事|什么(特别的?|变化|变动|大事)?|啥)
        not (a chance|in the (least|slightest)|even close|a thing|that year)|far from it|i wish
        hell no|(i|we) (dont|do not) (think|believe) (i|we) (did|have|was)|no such luck
        nothing there
        冇|唔系
        mei ?you|bu ?shi
        怎么可能|不可能|哪有|才没有?|压根儿?没有?|根本没有?|不存在
        no chance|(i )?cant say (that )?(i|we) (did|have)
        (啥|什么)[也都]没有?|母胎单身
    """,
    "yes": """
        y|ye+s+|ye+a+h*|ye+p+|yu+p+|ya+h?|aye|uh[ -]huh|mhm|affirmative|true|correct|exactly|indeed
        confirm(ed)?|definitely|certainly|absolutely|of course|for sure|you bet|spot on
        (i )?(think|believe) so|(im )?pretty sure
        (thats|that is|its|it is|all|looks|sounds) (right|correct|true|good|fine)
        (i|we|it|there) (sure |certainly )?(did|have|was|has)|(that|it) (happened|did happen)
        sure did|i (think|believe) (i|we) did
        是|是的|对|对的|有|有的|有过|没错儿?|正确|确认|确实(有|是|如此)?|的确(有|是)?|当然(有|是)?
        (肯定|应该|真)有|经历过|发生过|有这回?事
        no doubt( about it)?|without (a )?(doubt|question)|big time|very much so|you got it|bingo
        hell yes|(oh )?(god|boy|man) yes|(i|we) did indeed|(im )?afraid so|100 ?percent|totally
        guilty
        可不是?|那可不|可不咋的|必须的|还真(是|有)|真是|是有|对头|系
        dui|shi ?de|you ?de
        被你说中|就是?这个(时间)?|(太|很|好|非常)[准对]|无误|就(这么|这样)?定[了啦]
        thats (the one|it exactly)|(that )?(sounds|seems) (about )?right|i (guess|suppose) so
        (that )?rings a bell|lock it in
        必须有
        i confirm|thats (my|the) (birth )?time
    """,
    # These agree to what was said back, but don't say that something happened.
    "okay": "ok(ay)?|k|alright|all right|fine|good|great|perfect|right|好的?|行|可以|没问题|没毛病",
    "nod": "sure|嗯+|恩+",
    "filler": """
        [,;.!?:]|u+m+|u+h+|e+r+m*|h+m+|o+h+|a+h+|well|so|please|pls|thanks?( you)?|thx|sorry
        honestly|tbh|lol|(ha)+h?|actually|really|now|for now|then|here|and|but|just|i think|i guess
        im afraid|at all|though|for me|so far|thankfully|luckily|fortunately|unfortunately|sadly
        thank god|touch wood|knock on wood|(it was |thats |its )?(too|so) long ago
        im (tired|bored)( of this)?|(this is )?too many questions
        (i )?(cant|dont|do not) (remember|recall|know) (the|which|what) (exact )?(month|day)
        not sure (of |about )?(the|which|what) (exact )?(month|day)
        啊|呀|吧|呢|哦|噢|喔|额|呃|唉|哎|哎呀|哈|啦|嘛|咯|了|的|诶|那就?|这个|我|请|麻烦|谢谢|抱歉
        不好意思|对不起|其实|真的?|实在|完全|也|都|就|先|暂时|但是?|不过|说实话|(时间)?太久(远|了)?
        我?累了|(具体)?(几月份?|月份|哪个月|哪天|日子)(记不清|不记得|忘记?|不确定)了?
        (dont|do not) (remind me|get me started)|how did you know|wow|omg|oh god|mate|btw|by the way
        yet|(its |that was )?(a long|such a long) time ago|it was ages ago|long story|i suppose
        funnily enough
        对了|补充一下|哎哟|哇|天哪|别提了|还真|真准|你怎么知道|算了|喔|哟|啰|呗|捏|滴|噻|哒
        yeah no
    """,
}
PHRASES: Final = Lexicon(_PATTERNS)

_CLAUSE: Final = re.compile(r"((?:[,;!?]|(?<![0-9])\.|\.(?![0-9])| - )+ ?)")
# These can't begin any other sentence, so they need no comma after them.
_OPENER: Final = re.compile(
    r"(?:(?:oh god|oh|ok|okay|um|hmm|well|ah|lol|haha|god|sorry|oops|whoops|wait|actually"
    r"|yes|yeah|yep|yup|nope|nah)\b"
    r"|no(?= (?:i|we|it|that|thats|its|not|but|nothing|never|wait)\b)"
    r"|(?:有的|是的|对的|有啊|对啊|是啊|嗯+|哦|哎呀)(?!时候)|(?:有过?|没有)(?= )|有(?=[0-9])) ?"
)
_CLOSER: Final = re.compile(r"(?: (?:tbh|lol|haha|honestly|thanks|mate|btw|iirc)|哈哈+)$")
_QUESTION: Final = re.compile(
    r"^(?:(?:so|and|but|wait|sorry|um),? )?(?:what|whats|why|how|where|which|who)\b"
    r"|(?:^|, )(?:do|does|did|is|are|can|could|should|would|will|shall)\b.*\?"
    r"|(?:啥|什么|哪些).*\?"
    r"|^(?:啥|什么)[叫是]|[吗么]\W*$|为什么|为啥|干嘛|什么意思|[指是算]啥|[指是算]什么|怎么[算看办查]|(.)不\1|还是.*[?啊呢]"
)


def kinds_of(text: str) -> list[str] | None:
    """The kinds of phrase that plain text is made of, less fillers. None if it has other words."""
    kinds = []
    for kind, _ in PHRASES.phrases(text):
        if kind == "unknown":
            return None
        kinds.append(kind)
    said = [kind for kind in kinds if kind != "filler"]
    # Without a pause, a no changes what follows it: "no stop", "不是没有", "不继续".
    negates = said[:1] == ["no"] and len(said) > 1 and not re.fullmatch(r"(\w+?) ?(\1 ?)+\w?", text)
    if negates and not (text.isascii() and {*said} <= {"no", "done", "wait", "unsure", "declined"}):
        return None
    return said


def peeled(text: str) -> tuple[list[str], str, list[str]]:
    """The kinds of phrase that open plain text, the rest of it, and those that close it."""
    clauses, opening, closing = _CLAUSE.split(text), list[str](), list[str]()
    if not text.isascii() and all(kinds_of(each) is not None for each in text.split()):
        clauses = _CLAUSE.split(text.replace(" ", ","))  # Chinese may pause with a space.
    while clauses and (kinds := kinds_of(clauses[0])) is not None:
        opening, clauses = opening + kinds, clauses[2:]
    while clauses and (kinds := kinds_of(clauses[-1])) is not None:
        closing, clauses = kinds + closing, clauses[:-2]
    rest = _CLOSER.sub("", "".join(clauses).strip())
    while found := _OPENER.match(rest):
        opening, rest = opening + (kinds_of(found[0].strip()) or []), rest[found.end() :]
    return opening, rest, closing


def is_question(text: str) -> bool:
    """Whether plain text asks something back."""
    return bool(_QUESTION.search(text))
